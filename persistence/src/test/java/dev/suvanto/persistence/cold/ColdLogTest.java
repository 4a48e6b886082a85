package dev.suvanto.persistence.cold;

import static dev.suvanto.persistence.cold.Tiers.LOG;
import static dev.suvanto.persistence.cold.Tiers.begin;
import static dev.suvanto.persistence.cold.Tiers.finish;
import static dev.suvanto.persistence.cold.Tiers.moveAll;
import static dev.suvanto.persistence.cold.Tiers.seal;
import static dev.suvanto.persistence.cold.Tiers.sweepAll;
import static dev.suvanto.persistence.log.Logs.append;
import static dev.suvanto.persistence.log.Logs.compact;
import static dev.suvanto.persistence.log.Logs.flush;
import static dev.suvanto.persistence.log.Logs.open;
import static dev.suvanto.persistence.log.Logs.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.persistence.log.Damage;
import dev.suvanto.persistence.log.DamagedLogException;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.log.LogVerifier;
import dev.suvanto.persistence.storage.ColdUnavailableException;
import dev.suvanto.persistence.storage.DiskFullException;
import dev.suvanto.persistence.storage.MemoryColdStore;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A log whose old segments lie on a second simulated disk. */
class ColdLogTest {
  private static final String FIRST = "tail-0000000000";
  private static final String LEDGER = LOG + Ledger.SUFFIX;

  private final MemoryStorage hot = new MemoryStorage(new SplittableRandom(1));
  private final MemoryStorage coldDisk = new MemoryStorage(new SplittableRandom(2));
  private final MemoryColdStore cold = new MemoryColdStore(coldDisk);
  private TieredStorage storage = new TieredStorage(hot, cold);
  private Log log;

  @BeforeEach
  void write() throws IOException {
    log = open(storage.folder(LOG));
    seal(log, "a", "b", "c");
    append(log, "hot");
    flush(log);
  }

  private void restart() throws IOException {
    log.close();
    storage = new TieredStorage(hot, cold);
    log = open(storage.folder(LOG));
  }

  @Test
  void readersInMidReadGoOn() throws IOException {
    var planned = log.read(0, 4, 1000);
    var search = log.offsetAt(0, 4);
    try (var rewrite = log.beginRewrite(3);
        var scan = rewrite.scan(0, 3);
        var trail = log.trailFrom(0)) {
      assertThat(scan.next().baseOffset()).isZero();

      moveAll(storage, log);

      assertThat(scan.next().baseOffset()).isEqualTo(1);
      assertThat(trail.isCold()).isTrue();
      assertThat(trail.read(1000).load().batches()).hasSize(1);
    }
    assertThat(planned.load().batches()).hasSize(4);
    assertThat(search.load()).hasValue(0);
    assertThat(hot.openFiles() + coldDisk.openFiles()).as("the growing segment").isOne();
  }

  @Test
  void aSegmentThatIsDeletedInMidMoveIsSwept() throws IOException {
    var move = begin(storage, log);
    move.step();
    move.step();
    log.deleteBefore(1);
    finish(move);
    sweepAll(storage);

    assertThat(values(log)).containsExactly("b", "c", "hot");
    assertThat(log.coldBytes()).isZero();
    assertThat(coldDisk.usedBytes()).isZero();
  }

  @Test
  void aMoveOfAClosedLogTouchesNothingOfItsSuccessor() throws IOException {
    var move = begin(storage, log);
    move.step();
    move.step();
    log.abandon();
    storage.delete(LOG);
    log = open(storage.folder(LOG));
    seal(log, "another");

    assertThatThrownBy(() -> finish(move)).hasMessageContaining("is closed");

    assertThat(values(log)).containsExactly("another");
    moveAll(storage, log);
    sweepAll(storage);
    assertThat(values(log)).containsExactly("another");
  }

  @Test
  void truncationReachesIntoColdSegments() throws IOException {
    append(log, "cut");
    seal(log, "too");
    moveAll(storage, log);

    log.truncateTo(4);
    append(log, "new");
    restart();

    assertThat(values(log)).containsExactly("a", "b", "c", "hot", "new");
    assertThat(LogVerifier.verify(storage.folder(LOG)).damages()).isEmpty();
    log.truncateTo(1);
    sweepAll(storage);
    assertThat(cold.list(LOG)).containsExactly(FIRST);
  }

  @Test
  void compactionRemovesAValueFromColdStorageToo() throws IOException {
    seal(log, "secret");
    moveAll(storage, log);
    assertThat(coldDisk.contains("secret".getBytes(StandardCharsets.UTF_8))).isTrue();

    compact(log, 5, offset -> offset < 4);
    sweepAll(storage);
    moveAll(storage, log);

    assertThat(coldDisk.contains("secret".getBytes(StandardCharsets.UTF_8))).isFalse();
    assertThat(log.coldBytes()).isEqualTo(log.sizeBytes());
    assertThat(values(log)).containsExactly("a", "b", "c", "hot");
  }

  @Test
  void aFullOrFailingColdDiskLeavesTheLogWholeAndWritable() throws IOException {
    coldDisk.capacity(100);
    assertThatThrownBy(() -> moveAll(storage, log)).isInstanceOf(DiskFullException.class);
    coldDisk.capacity(Long.MAX_VALUE);
    coldDisk.failForces(1);
    assertThatThrownBy(() -> moveAll(storage, log)).hasMessageContaining("failed to force");

    seal(log, "more");
    assertThat(log.coldBytes()).isZero();
    moveAll(storage, log);
    coldDisk.powerCutLosingAll();
    assertThat(values(log)).containsExactly("a", "b", "c", "hot", "more");
  }

  @Test
  void aCopyThatReadsBackOtherwiseIsNotTrusted() throws IOException {
    var move = begin(storage, log);
    move.step();
    move.step();
    cold.folder(LOG).flipBit(FIRST, 2060, 0);

    assertThatThrownBy(() -> finish(move)).hasMessageContaining("does not read back");
    assertThat(log.coldBytes()).isZero();
    assertThat(values(log)).startsWith("a");
  }

  @Test
  void withoutTheMountItOpensAndWritesButNeitherReadsColdNorRepairs() throws IOException {
    moveAll(storage, log);
    cold.mounted(false);
    restart();

    assertThat(List.of(log.startOffset(), log.endOffset())).containsExactly(0L, 4L);
    assertThat(storage.outage()).as("opening has not even looked").isEmpty();
    seal(log, "more");
    assertThat(log.read(3, 5, 1000).load().batches()).hasSize(2);
    for (ThrowingCallable call :
        List.<ThrowingCallable>of(
            () -> values(log),
            () -> log.offsetAt(0, 5).load(),
            () -> compact(log, 3, offset -> true),
            () -> moveAll(storage, log),
            () -> LogVerifier.verify(storage.folder(LOG)),
            () -> LogVerifier.repair(storage.folder(LOG)))) {
      assertThatThrownBy(call)
          .isInstanceOf(ColdUnavailableException.class)
          .hasMessageContaining("not mounted");
    }
    assertThat(storage.outage()).isPresent();

    cold.mounted(true);
    storage.check();
    assertThat(storage.outage()).isEmpty();
    assertThat(values(log)).containsExactly("a", "b", "c", "hot", "more");
  }

  @Test
  void aFolderDeletedWithoutTheMountIsSweptInALaterLife() throws IOException {
    moveAll(storage, log);
    cold.mounted(false);
    log.abandon();
    storage.delete(LOG);
    assertThat(storage.folders()).isEmpty();
    hot.powerCutLosingAll();
    storage = new TieredStorage(hot, cold);
    log = open(storage.folder(LOG));
    assertThat(log.endOffset()).isZero();

    cold.mounted(true);
    sweepAll(storage);

    assertThat(coldDisk.usedBytes()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLostOrDamagedLedgerCostsNoRecord(boolean lost) throws IOException {
    moveAll(storage, log);
    if (lost) {
      hot.folder(TieredStorage.FOLDER).delete(LEDGER);
    } else {
      hot.folder(TieredStorage.FOLDER).flipBit(LEDGER, 12, 0);
    }
    cold.mounted(false);
    assertThatThrownBy(this::restart).isInstanceOf(ColdUnavailableException.class);

    cold.mounted(true);
    restart();
    sweepAll(storage);
    assertThat(values(log)).containsExactly("a", "b", "c", "hot");

    cold.mounted(false);
    restart();
    assertThat(log.coldBytes()).as("from a ledger that is whole again").isPositive();
  }

  @Test
  void aLostHotFolderIsDamageAndItsColdSegmentsAreRepairedIntoALog() throws IOException {
    moveAll(storage, log);
    log.close();
    hot.delete(LOG);

    assertThatThrownBy(this::restart).isInstanceOf(DamagedLogException.class);
    LogVerifier.repair(storage.folder(LOG));
    restart();

    assertThat(values(log)).containsExactly("a", "b", "c");
  }

  @Test
  void damageInColdStorageIsNamedAndRepaired() throws IOException {
    moveAll(storage, log);
    log.close();
    cold.folder(LOG).flipBit(FIRST, 2100, 0);
    cold.delete(LOG, List.of("tail-0000000002"));

    assertThat(LogVerifier.verify(storage.folder(LOG)).damages())
        .extracting(Damage::file)
        .containsExactly(cold.locate(LOG, FIRST), cold.locate(LOG, "tail-0000000002"));
    LogVerifier.repair(storage.folder(LOG));
    restart();
    sweepAll(storage);

    assertThat(values(log)).containsExactly("b", "hot");
    assertThat(cold.list(LOG)).containsExactly("tail-0000000001");
  }
}
