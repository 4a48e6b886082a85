package dev.suvanto.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.persistence.log.CommittedFilter;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.log.LogSettings;
import dev.suvanto.persistence.log.SegmentCache;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one node's disk holds of a partition.
 *
 * @param cleanedOffset compaction or retention may have removed records before this
 */
record StoredReplica(
    String name,
    long startOffset,
    long cleanedOffset,
    long endOffset,
    NavigableMap<Long, Row> rows) {
  private static final LogSettings SETTINGS =
      new LogSettings(Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE);

  /**
   * A record, with its bytes as text.
   *
   * @param counts false for a marker and for aborted data
   */
  record Row(
      int leaderEpoch,
      long timestampMs,
      Optional<String> key,
      Optional<String> value,
      boolean counts) {}

  /** Opens a copy, since opening a log writes to it. Empty if the test's own damage is found. */
  static Optional<StoredReplica> read(ClusterNode node, PartitionId id) {
    try {
      var original = node.machine.storage().folder(id.folder());
      var copy = new MemoryStorage(new SplittableRandom(0)).folder(id.folder());
      for (String file : original.list()) {
        // On a simulated disk any file opens as a segment, and so a cold one is found too.
        try (var bytes = original.openSegment(file)) {
          copy.replace(file, bytes.read(0, Math.toIntExact(bytes.sizeBytes())));
        } catch (NoSuchFileException swept) {
          // Opening the copy finds it missing, if the log needs it.
        }
      }
      var log = Log.open(copy, SETTINGS, new SegmentCache(0), node.now().toEpochMilli());
      long cleaned = Math.max(log.startOffset(), log.snapshot().endOffset());
      return Optional.of(
          new StoredReplica(
              id + " on " + node, log.startOffset(), cleaned, log.endOffset(), rowsOf(log)));
    } catch (IOException e) {
      if (node.wasDamaged(id)) {
        return Optional.empty();
      }
      throw new AssertionError(id + " cannot be read on " + node + ": " + e, e);
    }
  }

  /** Each replica compacts and expires on its own, so what lies before that need only agree. */
  static Optional<String> difference(List<StoredReplica> replicas) {
    return replicas.stream()
        .flatMap(one -> replicas.stream().flatMap(other -> one.missedBy(other).stream()))
        .findFirst();
  }

  @Override
  public String toString() {
    return "%s (from %d, cleaned to %d, ends at %d)"
        .formatted(name, startOffset, cleanedOffset, endOffset);
  }

  private Optional<String> missedBy(StoredReplica other) {
    var lastOffsets = new HashMap<Optional<String>, Long>();
    rows.forEach(
        (offset, row) -> {
          if (row.counts()) {
            lastOffsets.put(row.key(), offset);
          }
        });
    for (var entry : rows.tailMap(other.startOffset).entrySet()) {
      long offset = entry.getKey();
      var row = entry.getValue();
      var theirs = other.rows.get(offset);
      boolean live = row.value().isPresent() && entry.getKey().equals(lastOffsets.get(row.key()));
      if (theirs == null ? live || offset >= other.cleanedOffset : !theirs.equals(row)) {
        return Optional.of(
            "The replicas differ at offset %d: %s has %s there."
                    .formatted(offset, other, theirs == null ? "nothing" : "another record")
                + " Compare "
                + this
                + ".");
      }
    }
    return Optional.empty();
  }

  private static NavigableMap<Long, Row> rowsOf(Log log) throws IOException {
    var rows = new TreeMap<Long, Row>();
    var filter = new CommittedFilter(log.transactions().aborted().overlapping(0, log.endOffset()));
    for (long offset = log.startOffset(); offset < log.endOffset(); ) {
      var loaded = log.read(offset, log.endOffset(), Integer.MAX_VALUE).load();
      for (var batch : loaded.batches()) {
        for (var records = batch.records(); records.next(); ) {
          rows.put(
              records.offset(),
              new Row(
                  batch.leaderEpoch(),
                  records.timestampMs(),
                  text(records.copyKey()),
                  text(records.copyValue()),
                  !filter.hides(batch)));
        }
      }
      offset = loaded.nextOffset();
    }
    rows.headMap(log.startOffset()).clear();
    return rows;
  }

  private static Optional<String> text(byte @Nullable [] bytes) {
    return Optional.ofNullable(bytes).map(present -> new String(present, ISO_8859_1));
  }
}
