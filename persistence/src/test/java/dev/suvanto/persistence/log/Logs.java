package dev.suvanto.persistence.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.LongPredicate;

/** Drives a log with records that are short texts. */
public final class Logs {
  public static final LogSettings SETTINGS = new LogSettings(1 << 30, 1_000_000, 1_000_000);

  private Logs() {}

  public static Log open(Folder folder) throws IOException {
    return open(folder, SETTINGS);
  }

  public static Log open(Folder folder, LogSettings settings) throws IOException {
    return Log.open(folder, settings, new SegmentCache(1 << 20), 0);
  }

  public static Batch batch(Origin origin, long timestampMs, String... values) {
    var builder = new BatchBuilder(64);
    for (String value : values) {
      builder.append(timestampMs, null, value.getBytes(UTF_8), List.of());
    }
    return builder.build(origin, Compression.NONE);
  }

  /** The first batch of a producer's epoch, in a transaction. */
  public static Batch transactional(long producerId, int epoch, String value) {
    var builder = new BatchBuilder(64).transactional();
    builder.append(0, null, value.getBytes(UTF_8), List.of());
    return builder.build(new Origin(producerId, (short) epoch, 0), Compression.NONE);
  }

  /** Appends each value as a batch, at time 0. */
  public static void append(Log log, String... values) throws IOException {
    for (String value : values) {
      append(log, batch(Origin.NONE, 0, value), 0);
    }
  }

  public static void append(Log log, Batch batch, long nowMs) throws IOException {
    batch.assign(log.endOffset(), 1);
    log.append(batch, nowMs);
  }

  public static void flush(Log log) throws IOException {
    var flush = log.beginFlush();
    flush.force();
    log.endFlush(flush);
  }

  public static NavigableMap<Long, String> records(List<Batch> batches) {
    var records = new TreeMap<Long, String>();
    for (var batch : batches) {
      for (var record = batch.records(); !batch.isControl() && record.next(); ) {
        assertThat(records.ceilingKey(record.offset())).as("an offset out of order").isNull();
        records.put(record.offset(), new String(record.copyValue(), UTF_8));
      }
    }
    return records;
  }

  public static NavigableMap<Long, String> records(Log log) throws IOException {
    var batches = new ArrayList<Batch>();
    for (long offset = log.startOffset(); offset < log.endOffset(); ) {
      var loaded = log.read(offset, log.endOffset(), 5_000).load();
      assertThat(loaded.nextOffset()).isGreaterThan(offset);
      batches.addAll(loaded.batches());
      offset = loaded.nextOffset();
    }
    return records(batches).tailMap(log.startOffset(), true);
  }

  public static List<String> values(Log log) throws IOException {
    return List.copyOf(records(log).values());
  }

  /** A finished rewrite that keeps the records at the chosen offsets. */
  static Rewrite rewrite(Log log, long upToOffset, LongPredicate keep) throws IOException {
    var rewrite = log.beginRewrite(upToOffset);
    try (var scan = rewrite.scan(0, upToOffset)) {
      for (Batch batch = scan.next(); batch != null; batch = scan.next()) {
        var kept = new BatchBuilder(64);
        for (var record = batch.records(); record.next(); ) {
          if (keep.test(record.offset())) {
            kept.copy(record);
          }
        }
        if (kept.recordCount() > 0) {
          rewrite.write(
              kept.build(Origin.NONE, Compression.NONE), scan.appendMs(), scan.appendMs());
        }
      }
    }
    rewrite.finish(0, OptionalLong.empty(), 0);
    return rewrite;
  }

  public static void compact(Log log, long upToOffset, LongPredicate keep) throws IOException {
    assertThat(log.swap(rewrite(log, upToOffset, keep))).isTrue();
  }
}
