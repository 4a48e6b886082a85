package dev.suvanto.actors.catalog;

import static dev.suvanto.actors.catalog.SimulatedCatalog.MAIN;
import static dev.suvanto.actors.catalog.SimulatedCatalog.MIRROR;
import static dev.suvanto.actors.fault.Fault.Kind.DAMAGED;
import static dev.suvanto.actors.fault.Fault.Kind.DISK_FULL;
import static dev.suvanto.actors.fault.Fault.Kind.OUTCOME_UNKNOWN;
import static dev.suvanto.actors.fault.Fault.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The catalog on a disk that stops, fails, fills and rots. */
class CatalogDiskTest {
  private static final int FIRST_FRAME = 512;

  /** What callers have been promised, over any number of lives. */
  private static final class Promises {
    final Set<String> present = new TreeSet<>();
    final Set<String> absent = new TreeSet<>();
    final Set<Long> producerIds = new TreeSet<>();
    int epoch = -1;
    int made;

    /** Starts, checks the promises, and makes more. Says whether the disk let it finish. */
    boolean live(SimulatedCatalog node) {
      try {
        node.start();
        check(node);
        work(node);
        node.scheduler.settle();
        return true;
      } catch (Fault fault) {
        assertThat(fault.kind()).as(fault.getMessage()).isIn(OUTCOME_UNKNOWN, UNAVAILABLE);
        return false;
      }
    }

    private void check(SimulatedCatalog node) {
      assertThat(node.names()).containsAll(present).noneMatch(absent::contains);
      int now = node.topic("__own").partitions().get(0).leaderEpoch();
      assertThat(now).isGreaterThan(epoch);
      epoch = now;
      assertThat(producerIds.add(node.await(node.catalog.newProducerId()))).isTrue();
    }

    private void work(SimulatedCatalog node) {
      for (int i = 0; i < 2; i++) {
        var name = "t" + made++;
        node.create(name, 2);
        present.add(name);
        // Large enough to grow the files, and to bring on a snapshot.
        node.await(node.catalog.registerShape(made, "x".repeat(40_000)));
      }
      var name = present.iterator().next();
      present.remove(name);
      node.await(node.catalog.deleteTopic(name));
      absent.add(name);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStopAtAnyStepOfALifeAndOfTheNextStartLosesNothing(boolean firstLife) {
    int stops = 0;
    for (boolean finished = false; !finished; stops++) {
      for (int next = 0; next < 10; next++) {
        for (int powerCuts = 0; powerCuts < 4; powerCuts++) {
          var node = new SimulatedCatalog(stops * 100L + next * 4L + powerCuts);
          var promises = new Promises();
          if (!firstLife) {
            assertThat(promises.live(node)).isTrue();
            node.kill();
          }
          finished = liveUntil(stops, node, promises, powerCuts % 2 == 1);
          liveUntil(next, node, promises, powerCuts / 2 == 1);
          assertThat(promises.live(node)).isTrue();
        }
      }
    }
    assertThat(stops).isGreaterThan(30);
  }

  private static boolean liveUntil(
      int steps, SimulatedCatalog node, Promises promises, boolean powerCut) {
    node.storage.haltAfter(steps);
    boolean finished = promises.live(node);
    node.kill();
    if (powerCut) {
      node.storage.powerCut();
    }
    return finished;
  }

  @Test
  void forcesThatFailAtRandomNeverBreakAPromise() {
    int failures = 0;
    for (long seed = 0; seed < 150; seed++) {
      var random = new SplittableRandom(seed);
      var node = SimulatedCatalog.running(seed);
      var present = new ArrayList<String>();
      for (int i = 0; i < 12; i++) {
        var created = node.catalog.createTopic("t" + i, 1, Map.of());
        var shape = node.catalog.registerShape(i, "x".repeat(random.nextInt(1, 30_000)));
        for (int steps = random.nextInt(12); steps > 0; steps--) {
          node.scheduler.step();
        }
        node.storage.failForces(random.nextInt(3));
        node.scheduler.settle();
        assertThat(shape).isDone();
        if (created.toCompletableFuture().isCompletedExceptionally()) {
          failures++;
        } else {
          present.add(node.await(created).name());
        }
      }
      node.storage.failForces(0);
      var shown = node.names();
      node.powerCut();
      assertThat(node.names()).as("seed %s", seed).containsAll(present).containsAll(shown);
    }
    assertThat(failures).isGreaterThan(100);
  }

  @Test
  void aFailedForceLeavesTheOutcomeUnknownAndTheCatalogUsable() {
    var node = SimulatedCatalog.running(1);
    node.storage.failForces(1);

    node.assertFails(
        node.catalog.createTopic("a", 1, Map.of()), OUTCOME_UNKNOWN, "failed to force");
    node.create("b", 1);
    var shown = node.names();

    assertThat(node.topic("b").partitions().get(0).leaderEpoch()).isZero();
    assertThat(node.storage.openFiles()).isEqualTo(2);
    node.powerCut();
    assertThat(node.names()).isEqualTo(shown).contains("b");
  }

  @Test
  void onAFullDiskItRestartsAndDeletesWithoutEndAndCreatesOnceThereIsRoom() {
    var node = SimulatedCatalog.running(1);
    var partition = node.create("kept", 1).partition(0);
    long used = node.storage.usedBytes();
    node.storage.capacity(used - MemoryStorage.RESERVE_BYTES);
    var names = new ArrayList<String>();
    assertThatThrownBy(
            () -> {
              while (names.size() < 10_000) {
                names.add(node.create("t" + names.size(), 20).name());
              }
            })
        .hasMessageContaining("no room");

    for (int restarts = 0; restarts < 1_000; restarts++) {
      node.powerCut();
      int epoch = node.topic("kept").partitions().get(0).leaderEpoch();
      node.await(node.catalog.raiseEpoch(partition, epoch));
    }
    node.await(node.catalog.ensureTopic("kept", 1, Map.of()));
    names.stream().map(node.catalog::deleteTopic).toList().forEach(node::await);
    node.assertFails(node.catalog.createTopic("big", 5_000, Map.of()), DISK_FULL, "no room");

    assertThat(node.storage.usedBytes()).isEqualTo(used);
    assertThat(node.topic("kept").partitions().get(0).leaderEpoch()).isEqualTo(2_000);
    node.storage.capacity(Long.MAX_VALUE);
    node.create("big", 5_000);
    node.powerCut();
    assertThat(node.names()).containsExactly("big", "kept");
  }

  @Test
  void growthLeavesTheDirectorysOwnReserveAlone() {
    var node = SimulatedCatalog.running(1);
    node.storage.capacity(node.storage.usedBytes());

    node.assertFails(node.catalog.createTopic("big", 5_000, Map.of()), DISK_FULL, "no room");
    node.assertFails(node.catalog.registerShape(1, "x".repeat(60_000)), DISK_FULL, "no room");

    assertThat(node.create("small", 1).partitions()).hasSize(1);
  }

  @Test
  void aFirstStartWithNoRoomFailsAndCanBeRepeated() {
    var node = new SimulatedCatalog(1);
    node.storage.capacity(40_000 - MemoryStorage.RESERVE_BYTES);
    node.launch();

    node.assertFails(node.catalog.createTopic("a", 1, Map.of()), DISK_FULL, "no room");
    node.assertFails(node.catalog.started(), DISK_FULL, "no room");
    assertThat(node.storage.openFiles()).isZero();

    node.storage.capacity(Long.MAX_VALUE);
    assertThat(node.restart().incarnation()).isEqualTo(1);
  }

  @Test
  void snapshotsBoundTheFilesHoweverLongTheHistory() {
    var node = SimulatedCatalog.running(1);
    for (int i = 0; i < 6_000; i++) {
      node.create("a", 1);
      node.await(node.catalog.deleteTopic("a"));
    }

    assertThat(node.storage.usedBytes()).isLessThanOrEqualTo(2 * (128 << 10));
    assertThat(node.powerCut().incarnation()).isEqualTo(2);
    assertThat(node.names()).isEmpty();
  }

  private static SimulatedCatalog stoppedWithTwoTopics() {
    var node = SimulatedCatalog.running(1);
    node.create("a", 1);
    node.create("b", 1);
    node.kill();
    return node;
  }

  private static int usedBytes(SimulatedCatalog node) throws IOException {
    var file = node.folder.read(MAIN).orElseThrow();
    int used = file.length;
    while (file[used - 1] == 0) {
      used--;
    }
    return used;
  }

  @ParameterizedTest
  @ValueSource(strings = {MAIN, MIRROR})
  void aFlippedBitAnywhereInOneFileLosesNothingAndHeals(String file) throws IOException {
    int used = usedBytes(stoppedWithTwoTopics());
    for (int position = 0; position < used; position++) {
      var node = stoppedWithTwoTopics();
      node.folder.flipBit(file, position, position % 8);

      var found = StoredCatalog.verify(node.folder, true);
      node.start();

      assertThat(found.damage().isPresent()).isEqualTo(position >= FIRST_FRAME);
      assertThat(node.names()).containsExactly("a", "b");
      assertThat(StoredCatalog.verify(node.folder, true).damage()).isEmpty();
    }
  }

  @Test
  void theSameBitFlippedInBothFilesIsNeverTakenForATornTail() throws IOException {
    int used = usedBytes(stoppedWithTwoTopics());
    for (int position = FIRST_FRAME; position < used; position++) {
      var node = stoppedWithTwoTopics();
      node.folder.flipBit(MAIN, position, 0);
      node.folder.flipBit(MIRROR, position, 0);
      long steps = node.storage.steps();

      node.launch();

      node.assertFails(node.catalog.started(), DAMAGED, MAIN + " at byte", MIRROR + " at byte");
      node.assertFails(node.catalog.deleteTopic("a"), DAMAGED, "Both copies");
      assertThat(node.storage.steps()).isEqualTo(steps);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {MAIN, MIRROR})
  void aDeletedFileIsReportedAndRepaired(String file) throws IOException {
    var node = stoppedWithTwoTopics();
    node.folder.delete(file);

    assertThat(StoredCatalog.verify(node.folder, true).damage().orElseThrow()).contains(file);
    assertThat(node.folder.list()).doesNotContain(file);
    assertThat(StoredCatalog.repair(node.folder, true).state().topic("b")).isPresent();

    node.folder.delete(file.equals(MAIN) ? MIRROR : MAIN);
    node.start();
    assertThat(node.names()).containsExactly("a", "b");
  }

  @Test
  void aCatalogThatMustExistIsNotFoundedAgain() throws IOException {
    var node = stoppedWithTwoTopics();
    for (var file : List.of(MAIN, MIRROR)) {
      node.folder.delete(file);
    }
    node.logFolders = List.of("a-log");

    node.launch();

    node.assertFails(node.catalog.started(), DAMAGED, "missing", "backup");
    assertThat(node.folder.list()).isEmpty();
  }
}
