package dev.suvanto.actors.journal;

import static dev.suvanto.actors.journal.Notebook.READ;
import static dev.suvanto.actors.journal.NotebookNode.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.MemberEvent;
import dev.suvanto.actors.group.MemberSpec;
import dev.suvanto.actors.journal.NotebookNode.Way;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.pekko.actor.DeadLetter;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.event.Logging;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Both carriers, on a host whose own journal and snapshot store fail if they are ever touched. */
class CoordinatorsTest {
  private static final ActorTestKit KIT =
      ActorTestKit.create(
          ConfigFactory.parseString(
              """
              pekko.persistence.journal.plugin = host
              pekko.persistence.snapshot-store.plugin = host
              host.class = no.such.Plugin
              """));

  private final MemoryStorage storage = newStorage();

  @AfterEach
  void noLifeIsLeftBehind() {
    assertThat(OpenJournals.of(KIT.system().classicSystem()).size()).isZero();
  }

  @AfterAll
  static void stopSystem() {
    KIT.shutdownTestKit();
  }

  @Test
  void bothCarriersWriteTheSameJournalAndSnapshotsTrimIt() {
    var notes = IntStream.range(0, 35).mapToObj(i -> "note " + i).toList();
    var journals = new ArrayList<List<String>>();
    for (var way : Way.values()) {
      var disk = newStorage();
      try (var node = start(disk, way)) {
        notes.forEach(node.newWriter()::ask);
        assertThat(node.status().startOffset()).isGreaterThan(20);
        journals.add(node.records());
      }
      disk.powerCutLosingAll();
      try (var node = start(disk, way == Way.PEKKO ? Way.DIRECT : Way.PEKKO)) {
        assertThat(node.newWriter().ask(READ)).isEqualTo(notes);
      }
    }
    assertThat(journals.get(0)).hasSizeBetween(2, 12).isEqualTo(journals.get(1));
  }

  @ParameterizedTest
  @EnumSource
  void aChangeAndASnapshotCanBeLargerThanABatch(Way way) {
    var notes = List.of("x".repeat(Batch.MAX_BYTES + 1), "with a snapshot", "after it");
    try (var node = start(storage, way)) {
      notes.forEach(node.newWriter()::ask);
      assertThat(node.status().startOffset()).isPositive();
    }
    storage.powerCutLosingAll();
    try (var node = start(storage, way)) {
      assertThat(node.newWriter().ask(READ).equals(notes)).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFailedForceLeavesTheOutcomeUnknownAndTheNextLifeKnowsIt(Way way) {
    List<String> known;
    try (var node = start(storage, way)) {
      var writer = node.newWriter();
      writer.ask("a");
      storage.failForces(1);
      assertThat(writer.refusal("b")).isEqualTo(Fault.Kind.OUTCOME_UNKNOWN);
      known = writer.ask("c");
      assertThat(known).isIn(List.of("a", "c"), List.of("a", "b", "c"));
    }
    storage.powerCutLosingAll();
    try (var node = start(storage, way)) {
      assertThat(node.newWriter().ask(READ)).isEqualTo(known);
    }
  }

  /** Pekko's circuit breaker would open after ten failures, for every engine in the system. */
  @ParameterizedTest
  @EnumSource
  void aFullDiskRefusesWritesButNeitherReadsNorAnotherEngine(Way way) {
    try (var node = start(storage, way);
        var neighbour = start(newStorage(), way)) {
      var writer = node.newWriter();
      var other = neighbour.newWriter();
      writer.ask("a");
      other.ask("b");
      storage.capacity(0);
      for (int i = 0; i < 12; i++) {
        assertThat(writer.refusal("x".repeat(10_000))).isEqualTo(Fault.Kind.DISK_FULL);
      }
      assertThat(other.ask("c")).containsExactly("b", "c");
      assertThat(writer.ask(READ)).containsExactly("a");
      storage.capacity(Long.MAX_VALUE);
      assertThat(writer.ask("d")).containsExactly("a", "d");
    }
  }

  @ParameterizedTest
  @EnumSource
  void ofTwoWritersOnlyOneExtendsTheHistory(Way way) {
    try (var node = start(storage, way)) {
      var stale = node.newWriter();
      stale.ask("a");
      node.newWriter().ask("b");
      assertThat(stale.refusal("void")).isEqualTo(Fault.Kind.UNAVAILABLE);
      assertThat(stale.ask("c")).containsExactly("a", "b", "c");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWriterIsFencedToTheLeaderEpochOfItsRecovery(Way way) {
    try (var node = start(storage, way)) {
      var stale = node.newWriter();
      stale.ask("a");
      storage.failForces(1);
      node.newWriter().refusal("b");
      long end = node.status().endOffset();
      assertThat(stale.refusal("fenced")).isEqualTo(Fault.Kind.UNAVAILABLE);
      assertThat(node.status().endOffset()).isEqualTo(end);
    }
  }

  @ParameterizedTest
  @EnumSource
  void rulesThatThrowFailOneRoundAndStoreNothing(Way way) {
    try (var node = start(storage, way)) {
      var writer = node.newWriter();
      writer.ask("a");
      assertThat(writer.refusal(Notebook.THROW)).isEqualTo(Fault.Kind.OUTCOME_UNKNOWN);
      assertThat(writer.ask("b")).containsExactly("a", "b");
    }
  }

  @Test
  void crashesInTheMiddleOfARecoveryOrAWriteLeakNoLifeAndNoPermit() {
    for (int life = 0; life < 20; life++) {
      try (var node = start(storage, Way.PEKKO)) {
        var outcomes = IntStream.range(0, 5).mapToObj(i -> node.newWriter().send(READ)).toList();
        if (life % 2 == 0) {
          outcomes.get(0).join();
        }
      }
      storage.crash();
    }
    try (var node = start(storage, Way.PEKKO)) {
      assertThat(node.newWriter().ask("a")).containsExactly("a");
    }
  }

  @Test
  void normalUseLogsNothingEvenIfItClosesInTheMiddleOfAWrite() {
    var noise = KIT.<Object>createTestProbe();
    var events = KIT.system().classicSystem().eventStream();
    List.of(DeadLetter.class, Logging.Warning.class, Logging.Error.class)
        .forEach(kind -> events.subscribe(Adapter.toClassic(noise.ref()), kind));
    for (int life = 0; life < 20; life++) {
      try (var node = start(storage, Way.PEKKO)) {
        var first = new CompletableFuture<MemberEvent>();
        var spec = new MemberSpec("x", Set.of("notes"), Duration.ofMinutes(1));
        var member = node.node.groups().join("billing", spec, first::complete);
        var committed =
            life == 0 ? Optional.<LogPosition>empty() : Optional.of(LogPosition.at(life));
        assertThat(first.join())
            .isEqualTo(new MemberEvent.Assigned(Map.of(node.partition, committed)));
        await(member.commit(Map.of(node.partition, LogPosition.at(life + 1L))));
        await(member.leave());

        var writer = node.newWriter();
        var unawaited = writer.send("note");
        writer.stop();
        assertThat(unawaited.join()).isInstanceOf(Outcome.Decided.class);
        var listing = node.node.groups().list();
        await(node.node.close());
        await(listing.handle((names, closed) -> true));
      }
    }
    noise.ref().tell("the end");
    noise.expectMessage("the end");
    events.unsubscribe(Adapter.toClassic(noise.ref()));
  }

  private static MemoryStorage newStorage() {
    return new MemoryStorage(new SplittableRandom(1));
  }

  private static NotebookNode start(MemoryStorage disk, Way way) {
    return new NotebookNode(KIT.system(), disk, way);
  }
}
