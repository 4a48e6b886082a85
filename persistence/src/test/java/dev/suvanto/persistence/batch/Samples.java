package dev.suvanto.persistence.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Takes model records into and out of our own codec. */
final class Samples {
  private Samples() {}

  static List<RawHeader> rawHeaders(Sample sample) {
    return sample.headers().stream()
        .map(header -> new RawHeader(header.name().getBytes(UTF_8), Sample.bytes(header.value())))
        .toList();
  }

  /** Appends at consecutive offsets from zero, whatever the samples' own. */
  static BatchBuilder append(BatchBuilder builder, List<Sample> samples) {
    for (var sample : samples) {
      builder.append(
          sample.timestampMs(),
          Sample.bytes(sample.key()),
          Sample.bytes(sample.value()),
          rawHeaders(sample));
    }
    return builder;
  }

  /** Copies each sample in at its own offset. */
  static BatchBuilder copy(BatchBuilder builder, List<Sample> samples) {
    for (var sample : samples) {
      var single =
          append(new BatchBuilder(0), List.of(sample)).build(Origin.NONE, Compression.NONE);
      single.assign(sample.offset(), 0);
      var cursor = single.records();
      cursor.next();
      builder.copy(cursor);
    }
    return builder;
  }

  static List<Sample> read(Batch batch) {
    var samples = new ArrayList<Sample>();
    for (var cursor = batch.records(); cursor.next(); ) {
      var headers = new ArrayList<Sample.Header>();
      if (cursor.hasHeaders()) {
        for (var header : cursor.headers()) {
          headers.add(
              new Sample.Header(new String(header.name(), UTF_8), Sample.hex(header.value())));
        }
      }
      samples.add(
          new Sample(
              cursor.offset(),
              cursor.timestampMs(),
              cursor.hasKey() ? Sample.hex(cursor.copyKey()) : null,
              cursor.hasValue() ? Sample.hex(cursor.copyValue()) : null,
              headers));
    }
    return samples;
  }

  static byte[] stored(Batch batch) {
    return Arrays.copyOfRange(batch.array(), batch.start(), batch.start() + batch.sizeBytes());
  }

  static Batch checked(byte[] bytes) {
    return Batch.checked(bytes, 0, bytes.length);
  }
}
