package dev.suvanto.persistence.compaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.log.LogSettings;
import dev.suvanto.persistence.log.SegmentCache;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A real log on a disk in memory, written and read as text. */
final class SimulatedLog {
  final MemoryStorage disk;
  private final LogSettings settings;
  Log log;
  long nowMs = 10_000;
  int leaderEpoch;

  SimulatedLog(long seed, long segmentBytes) throws IOException {
    disk = new MemoryStorage(new SplittableRandom(seed));
    settings = new LogSettings(segmentBytes, Long.MAX_VALUE, Long.MAX_VALUE);
    log = open();
  }

  private Log open() throws IOException {
    return Log.open(disk.folder("log"), settings, new SegmentCache(1 << 20), nowMs);
  }

  void powerCut() throws IOException {
    disk.powerCut();
    log.abandon();
    log = open();
    leaderEpoch++;
  }

  static BatchBuilder add(
      BatchBuilder builder, long timestampMs, @Nullable String key, @Nullable String value) {
    builder.append(timestampMs, bytes(key), bytes(value), List.of());
    return builder;
  }

  void write(@Nullable String key, @Nullable String value) throws IOException {
    append(add(new BatchBuilder(0), nowMs, key, value).build(Origin.NONE, Compression.NONE));
  }

  /** Appends durably. */
  void append(Batch batch) throws IOException {
    batch.assign(log.endOffset(), leaderEpoch);
    log.append(batch, nowMs);
    var flush = log.beginFlush();
    flush.force();
    log.endFlush(flush);
  }

  /** Compacts the whole log, and returns the bytes that this read and wrote. */
  long compact(MergeRules rules, int keyMemoryBytes) throws IOException {
    return compact(rules, keyMemoryBytes, log.endOffset());
  }

  long compact(MergeRules rules, int keyMemoryBytes, long upToOffset) throws IOException {
    long bytes = 0;
    try (var rewrite = log.beginRewrite(upToOffset);
        var merge = new Merge(rewrite, rules, keyMemoryBytes, 1)) {
      while (!merge.isDone()) {
        bytes += merge.step();
      }
      if (merge.hasRewritten()) {
        log.swap(rewrite);
      }
    }
    return bytes;
  }

  List<Batch> batches() throws IOException {
    var batches = new ArrayList<Batch>();
    for (long offset = log.startOffset(); offset < log.endOffset(); ) {
      var loaded = log.read(offset, log.endOffset(), 1 << 20).load();
      batches.addAll(loaded.batches());
      offset = loaded.nextOffset();
    }
    return batches;
  }

  List<Stored> records() throws IOException {
    var records = new ArrayList<Stored>();
    for (var batch : batches()) {
      for (var record = batch.records(); record.next(); ) {
        if (record.offset() >= log.startOffset()) {
          records.add(
              new Stored(
                  record.offset(),
                  batch.leaderEpoch(),
                  record.timestampMs(),
                  text(record.copyKey()),
                  text(record.copyValue())));
        }
      }
    }
    return records;
  }

  private static byte @Nullable [] bytes(@Nullable String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }

  private static @Nullable String text(byte @Nullable [] bytes) {
    return bytes == null ? null : new String(bytes, UTF_8);
  }
}
