package dev.suvanto.persistence.log;

import static dev.suvanto.persistence.log.Logs.SETTINGS;
import static dev.suvanto.persistence.log.Logs.append;
import static dev.suvanto.persistence.log.Logs.batch;
import static dev.suvanto.persistence.log.Logs.compact;
import static dev.suvanto.persistence.log.Logs.flush;
import static dev.suvanto.persistence.log.Logs.open;
import static dev.suvanto.persistence.log.Logs.records;
import static dev.suvanto.persistence.log.Logs.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.storage.DiskFullException;
import dev.suvanto.persistence.storage.MemoryFolder;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LogTest {
  private static final String KILOBYTE = "k".repeat(1_000);

  private final MemoryStorage storage = new MemoryStorage(new Random(1));
  private final MemoryFolder folder = storage.folder("log");
  private Log log;

  @BeforeEach
  void start() throws IOException {
    log = open(folder);
  }

  private void restart() throws IOException {
    log.close();
    log = open(folder);
  }

  private boolean isStored(String text) throws IOException {
    return storage.contains(text.getBytes(UTF_8));
  }

  @Test
  void anEmptyLogAndACleanRestartWriteNothing() throws IOException {
    flush(log);
    log.retain(0, 0, 0, 5);
    restart();
    assertThat(storage.folders()).isEmpty();

    append(log, "a");
    log.close();
    long steps = storage.steps();
    open(folder).close();
    assertThat(storage.steps()).as("only the force of the folder").isEqualTo(steps + 1);
  }

  @Test
  void aGroupCommitIsOneForce() throws IOException {
    append(log, "first");
    flush(log);
    long forces = storage.forces();

    append(log, "a", "b", "c");
    assertThat(log.durableOffset()).isEqualTo(1);
    flush(log);

    assertThat(log.durableOffset()).isEqualTo(4);
    assertThat(log.needsFlush()).isFalse();
    assertThat(storage.forces()).isEqualTo(forces + 1);
  }

  @Test
  void rollingForcesNothingAndTheNextFlushCoversEverySegment() throws IOException {
    append(log, "a");
    flush(log);
    long forces = storage.forces();
    for (String value : List.of("b", "c", "d")) {
      append(log, value);
      log.roll();
    }
    assertThat(storage.forces()).isEqualTo(forces);

    flush(log);
    assertThat(storage.openFiles()).isZero();
    storage.powerCut();
    assertThat(values(open(folder))).containsExactly("a", "b", "c", "d");
  }

  @Test
  void aLogThatIsNeverFlushedKeepsFewFilesOpen() throws IOException {
    for (int i = 0; i < 300; i++) {
      append(log, "a");
      log.roll();
      assertThat(storage.openFiles()).isLessThanOrEqualTo(64);
    }
    assertThat(values(log)).hasSize(300);
  }

  @Test
  void aFailedForceIsNeverRetried() throws IOException {
    append(log, "a");
    flush(log);
    append(log, KILOBYTE);
    storage.failForces(1);
    assertThatThrownBy(() -> flush(log)).isInstanceOf(IOException.class);

    assertThatThrownBy(() -> flush(log)).hasMessageContaining("until it is reopened");
    assertThatThrownBy(() -> append(log, "c")).hasMessageContaining("until it is reopened");
    assertThat(log.durableOffset()).isEqualTo(1);

    restart();
    storage.powerCut();
    assertThat(values(open(folder))).containsExactly("a", KILOBYTE);
  }

  @Test
  void aFlushOrRewriteThatOutlivesItsLogWritesNothing() throws IOException {
    append(log, "a");
    var rewrite = log.beginRewrite(1);
    var flush = log.beginFlush();
    log.abandon();
    long steps = storage.steps();

    assertThatThrownBy(flush::force).hasMessageContaining("closed");
    assertThatThrownBy(() -> rewrite.write(batch(Origin.NONE, 0, "a"), 0, 0))
        .hasMessageContaining("closed");
    assertThat(storage.steps()).isEqualTo(steps);
    assertThat(storage.openFiles()).isZero();
  }

  @Test
  void rollsBySizeAndByAge() throws IOException {
    log.configure(new LogSettings(2_500, 100, 1_000));
    append(log, KILOBYTE, KILOBYTE, KILOBYTE);
    append(log, batch(Origin.NONE, 0, "young"), 99);
    append(log, batch(Origin.NONE, 0, "old"), 100);

    assertThat(log.tail()).extracting(SegmentInfo::baseOffset).containsExactly(0L, 2L, 4L);
    assertThat(log.tail()).extracting(SegmentInfo::sealed).containsExactly(true, true, false);
    assertThat(log.tail()).extracting(SegmentInfo::lastAppendMs).containsExactly(0L, 99L, 100L);
  }

  @Test
  void refusesABatchOutOfPlace() throws IOException {
    append(log, "a");
    var batch = batch(Origin.NONE, 0, "b");
    batch.assign(2, 1);
    assertThatThrownBy(() -> log.append(batch, 0)).isInstanceOf(IllegalArgumentException.class);
    batch.assign(1, 0);
    assertThatThrownBy(() -> log.append(batch, 0)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> append(log, "x".repeat(Batch.MAX_BYTES)))
        .hasMessageContaining("over the limit");

    assertThat(values(log)).containsExactly("a");
  }

  @Test
  void aReadKeepsToItsLimitsButAlwaysReturnsABatch() throws IOException {
    append(log, KILOBYTE, "b", "c", KILOBYTE, "e");

    assertThat(log.read(0, 5, 1).load().nextOffset()).isEqualTo(1);
    assertThat(records(log.read(1, 5, 500).load().batches())).containsOnlyKeys(1L, 2L);
    assertThat(records(log.read(1, 2, 9_000).load().batches())).containsOnlyKeys(1L);
    assertThat(log.read(5, 5, 9_000).load()).isEqualTo(new Loaded(List.of(), 5));
    assertThatThrownBy(() -> log.read(6, 9, 1)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void findsEveryOffsetAndTimeThroughIndexesHeldStoredAndRebuilt() throws IOException {
    log.configure(new LogSettings(400_000, 1_000, 1_000));
    var random = new Random(3);
    var timestamps = new ArrayList<Long>();
    for (int i = 0; i < 300; i++) {
      var builder = new BatchBuilder(64);
      for (int record = 0; record < 2; record++) {
        timestamps.add(10L * i + random.nextInt(200));
        var value = new byte[random.nextInt(i % 50 == 0 ? 40_000 : 3_000)];
        builder.append(timestamps.get(timestamps.size() - 1), null, value, List.of());
      }
      append(log, builder.build(Origin.NONE, Compression.NONE), 0);
    }
    log.deleteBefore(5);
    checkSeeks(timestamps);
    restart();
    checkSeeks(timestamps);
    folder.delete("tail-0000000000.index");
    folder.flipBit("tail-0000000001.index", 40, 1);
    restart();
    checkSeeks(timestamps);

    assertThat(folder.list()).contains("tail-0000000000.index");
    assertThat(LogVerifier.verify(folder).damages()).isEmpty();
    log.truncateTo(100);
    checkSeeks(timestamps.subList(0, 100));
  }

  private void checkSeeks(List<Long> timestamps) throws IOException {
    int end = timestamps.size();
    for (long offset = 5; offset < end; offset++) {
      assertThat(log.read(offset, end, 1).load().nextOffset()).isEqualTo(offset / 2 * 2 + 2);
    }
    for (long timeMs = -7; timeMs < 3_300; timeMs += 7) {
      long wantedMs = timeMs;
      assertThat(log.offsetAt(timeMs, end - 3).load())
          .isEqualTo(
              LongStream.range(5, end - 3)
                  .filter(at -> timestamps.get((int) at) >= wantedMs)
                  .findFirst());
    }
  }

  @Test
  void theIndexCacheKeepsToItsLimit() throws IOException {
    for (int i = 0; i < 40; i++) {
      append(log, "a", "b");
      log.roll();
    }
    log.close();
    var cache = new SegmentCache(1_000);
    log = Log.open(folder, SETTINGS, cache, 0);
    for (long offset = 1; offset < 80; offset += 2) {
      assertThat(records(log.read(offset, 80, 1).load().batches())).isEqualTo(Map.of(offset, "b"));
      assertThat(cache.sizeBytes()).isBetween(1L, 1_000L);
    }
    log.close();
    assertThat(cache.sizeBytes()).isZero();
  }

  @Test
  void retentionGoesByTheClockAndNotByARecordFromTheYear2200() throws IOException {
    append(log, batch(Origin.NONE, 7_258_118_400_000L, "secret"), 5_000);
    assertThat(log.nextRetentionMs(1_000)).hasValue(6_000);
    assertThat(log.nextRetentionMs(-1)).isEmpty();
    assertThat(log.nextRetentionMs(Long.MAX_VALUE)).isEmpty();

    log.retain(1_000, -1, 1, 5_999);
    log.retain(1_000, -1, 0, 6_000);
    log.retain(-1, -1, 1, 6_000);
    assertThat(values(log)).containsExactly("secret");
    assertThat(log.historyStartMs()).isEqualTo(Long.MIN_VALUE);

    log.retain(1_000, -1, 1, 6_000);
    assertThat(isStored("secret")).isFalse();
    assertThat(log.nextRetentionMs(1_000)).isEmpty();
    storage.powerCut();
    log = open(folder);
    assertThat(List.of(log.startOffset(), log.endOffset(), log.sizeBytes()))
        .containsExactly(1L, 1L, 0L);
    assertThat(log.historyStartMs()).isEqualTo(5_000);
    assertThat(folder.list()).containsExactly("manifest");
  }

  @Test
  void retentionBySizeLeavesAtLeastThatMuchAndForcesNoNewData() throws IOException {
    log.configure(new LogSettings(1, 1_000, 1_000));
    append(log, KILOBYTE, KILOBYTE, KILOBYTE, KILOBYTE);
    flush(log);
    append(log, KILOBYTE);

    log.retain(-1, 2_500, 5, 0);

    assertThat(records(log)).containsOnlyKeys(2L, 3L, 4L);
    assertThat(log.durableOffset()).isEqualTo(4);
  }

  @Test
  void aPlannedReadOutlivesDeletionAndThenTheFileGoes() throws IOException {
    append(log, "secret");
    var read = log.read(0, 1, 100);
    var dropped = log.offsetAt(0, 1);
    log.deleteBefore(1);

    assertThat(records(read.load().batches())).isEqualTo(Map.of(0L, "secret"));
    assertThat(isStored("secret")).isTrue();
    dropped.close();
    assertThat(isStored("secret")).isFalse();
  }

  @Test
  void truncationRemovesAWholeBatchFromItsFile() throws IOException {
    append(log, "a");
    append(log, batch(Origin.NONE, 0, "secret", "c"), 0);

    log.truncateTo(2);

    assertThat(log.endOffset()).isEqualTo(1);
    assertThat(isStored("secret")).isFalse();
  }

  @Test
  void truncationNeverEndsBeforeTheStart() throws IOException {
    append(log, batch(Origin.NONE, 0, "a", "b", "c"), 0);
    log.deleteBefore(1);
    assertThatThrownBy(() -> log.truncateTo(0)).isInstanceOf(IllegalArgumentException.class);

    log.truncateTo(2);
    append(log, "d");
    restart();

    assertThat(records(log)).isEqualTo(Map.of(1L, "d"));
  }

  @Test
  void aSwapInsideASegmentLeavesDroppedRecordsInNoFile() throws IOException {
    append(log, "secret", "b", "c", "d");
    var rewrite = log.beginRewrite(2);
    rewrite.scratch().write(0, "secret".getBytes(UTF_8));
    rewrite.finish(1, OptionalLong.of(77), 55);
    append(log, "e");

    assertThat(log.swap(rewrite)).isTrue();

    assertThat(isStored("secret")).isFalse();
    storage.powerCut();
    log = open(folder);
    assertThat(records(log)).isEqualTo(Map.of(2L, "c", 3L, "d", 4L, "e"));
    assertThat(log.snapshot()).isEqualTo(new SnapshotInfo(2, 0, 1, OptionalLong.empty()));
    assertThat(log.historyStartMs()).isEqualTo(55);
  }

  @Test
  void anAbandonedRewriteLeavesNothingEvenAfterACrash() throws IOException {
    append(log, "a");
    restart();
    var before = folder.list();

    Logs.rewrite(log, 1, offset -> true).close();
    assertThat(folder.list()).isEqualTo(before);

    var rewrite = log.beginRewrite(1);
    rewrite.scratch().write(0, new byte[1]);
    rewrite.write(batch(Origin.NONE, 0, "a"), 0, 0);
    storage.crash();
    assertThat(values(open(folder))).containsExactly("a");
    assertThat(folder.list()).isEqualTo(before);
  }

  @Test
  void aSnapshotAgesByWhenItsRecordsWereAppended() throws IOException {
    append(log, batch(Origin.NONE, 0, "a"), 100);
    compact(log, 1, offset -> true);
    assertThat(log.nextRetentionMs(50)).hasValue(150);

    log.retain(50, -1, 1, 150);

    assertThat(folder.list()).containsExactly("manifest");
  }

  @Test
  void aFullDiskRefusesCleanlyAndCanBeRestartedClearedAndWritten() throws IOException {
    log.configure(new LogSettings(5_000, 1_000, 1_000));
    storage.capacity(30_000);
    assertThatThrownBy(
            () -> append(log, Stream.generate(() -> KILOBYTE).limit(99).toArray(String[]::new)))
        .isInstanceOf(DiskFullException.class);
    int stored = (int) log.endOffset();
    assertThat(values(log)).hasSize(stored).isNotEmpty();

    storage.crash();
    log = open(folder);
    assertThat(values(log)).hasSize(stored);
    assertThatThrownBy(() -> append(log, KILOBYTE)).isInstanceOf(DiskFullException.class);
    assertThatThrownBy(() -> Logs.rewrite(log, stored, offset -> true))
        .isInstanceOf(DiskFullException.class);
    restart();

    log.retain(-1, 5_000, stored, 0);
    append(log, "again");
    flush(log);
    assertThat(records(log).lastEntry()).isEqualTo(Map.entry((long) stored, "again"));
  }
}
