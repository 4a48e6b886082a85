package dev.suvanto.transactions;

import static dev.suvanto.transactions.Books.DISK;
import static dev.suvanto.transactions.Books.MEMORY;
import static dev.suvanto.transactions.Books.to;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Transactor;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.Claim;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.transaction.Participants;
import dev.suvanto.actors.transaction.ProducerEpoch;
import dev.suvanto.actors.transaction.Work;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions on one node that crashes, loses its power or has trouble with its disk. */
class TransactionFaultsTest {
  /** What a transaction takes in, beside both partitions of the memory topic. */
  enum Mix {
    MEMORY_ONLY,
    WITH_DISK,
    WITH_GROUP
  }

  enum Blow {
    CRASH,
    POWER_CUT,
    TOTAL_POWER_CUT;

    void strike(Books books) {
      if (this == CRASH) {
        books.sim.crash();
        return;
      }
      if (this == TOTAL_POWER_CUT) {
        books.await(books.sim.context().stage().stop());
        books.sim.storage().powerCutLosingAll();
      }
      books.sim.powerCut();
    }
  }

  private static CompletableFuture<Void> write(
      Books books, Transactor writer, Mix mix, String value, long offset) {
    return writer
        .transact(
            tx -> {
              tx.send(books.memory(), to(0, value));
              tx.send(books.memory(), to(1, value));
              if (mix == Mix.WITH_DISK) {
                tx.send(books.disk(), to(0, value));
              } else if (mix == Mix.WITH_GROUP) {
                tx.consumed("group", new Position("disk", 0, offset - 1));
              }
            })
        .toCompletableFuture();
  }

  /** How many of the second transaction's parts show, once the engine has come to rest. */
  private static int partsShown(Books books, Mix mix) {
    books.sim.settle();
    assertThat(books.open()).isEmpty();
    var values = new ArrayList<>(books.read(MEMORY));
    values.addAll(books.read(DISK));
    boolean moved = mix == Mix.WITH_GROUP && books.positions("group").get("disk-0") == 2;
    return Collections.frequency(values, "second") + (moved ? 1 : 0);
  }

  private static void assertGoesOn(Books books, Mix mix) {
    books.await(books.memory().send(to(0, "plain")));
    assertThat(books.read(MEMORY)).contains("plain");
    books.await(write(books, books.engine().transactor("writer"), mix, "third", 3));
    assertThat(Collections.frequency(books.read(MEMORY), "third")).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "MEMORY_ONLY, CRASH",
    "WITH_DISK, CRASH",
    "WITH_GROUP, CRASH",
    "WITH_DISK, POWER_CUT",
    "WITH_GROUP, POWER_CUT",
    "WITH_DISK, TOTAL_POWER_CUT",
    "WITH_GROUP, TOTAL_POWER_CUT"
  })
  void allOrNothingWithABlowBetweenAnyTwoSteps(Mix mix, Blow blow) {
    var seen = new HashSet<Integer>();
    int whole = mix == Mix.MEMORY_ONLY ? 2 : 3;
    boolean acknowledged = false;
    for (int steps = 0; !acknowledged; steps++) {
      var books = new Books(steps);
      var writer = books.engine().transactor("writer");
      books.await(write(books, writer, mix, "first", 1));
      // Every other run makes the second transaction register and enlist too.
      var second = steps % 2 == 0 ? writer : books.engine().transactor("writer");
      var committed = write(books, second, mix, "second", 2);
      books.steps(steps);
      acknowledged = steps % 2 == 1 && committed.isDone();
      blow.strike(books);

      int shown = partsShown(books, mix);
      seen.add(shown);
      assertThat(committed).isDone();
      assertThat(shown)
          .as("after %d steps", steps)
          .isIn(committed.isCompletedExceptionally() ? List.of(0, whole) : List.of(whole));
      if (shown > 0 && committed.isCompletedExceptionally()) {
        assertThatThrownBy(committed::join).hasCauseInstanceOf(OutcomeUnknownException.class);
      }
      assertThat(Collections.frequency(books.read(MEMORY), "first")).isEqualTo(2);
      assertGoesOn(books, mix);
    }
    assertThat(seen).containsExactlyInAnyOrder(0, whole);
  }

  @Test
  void offsetsAndAMemoryTopicAreBothOrNeitherWithThePowerCutInAnyWrite() {
    boolean acknowledged = false;
    for (int writes = 0; !acknowledged; writes++) {
      var books = new Books(writes);
      var writer = books.engine().transactor("writer");
      books.await(write(books, writer, Mix.WITH_GROUP, "first", 1));
      var halted = new AtomicBoolean();
      books.sim.storage().haltAfter(writes, () -> halted.set(true));
      var committed = write(books, writer, Mix.WITH_GROUP, "second", 2);
      while (!halted.get() && !committed.isDone()) {
        assertThat(books.steps(1)).isOne();
      }
      acknowledged = committed.isDone();
      books.sim.powerCut();

      assertThat(partsShown(books, Mix.WITH_GROUP))
          .as("after %d writes", writes)
          .isIn(acknowledged ? List.of(3) : List.of(0, 3));
    }
  }

  @Test
  void aPowerCutMayTakeMemoryTransactionsButShowsNoAbortedOneAndLeavesNoneOpen() {
    for (long seed = 0; seed < 40; seed++) {
      var books = new Books(seed);
      var dice = new Random(seed);
      var writer = books.engine().transactor("writer");
      for (int i = 0; i < 10; i++) {
        var transaction = writer.begin();
        boolean commits = dice.nextBoolean();
        transaction.send(books.memory(), to(0, commits ? "committed" : "aborted"));
        books.await(transaction.send(books.memory(), to(1, commits ? "committed" : "aborted")));
        if (dice.nextInt(3) == 0) {
          var partition = books.partition("memory", dice.nextInt(2));
          books.await(books.sim.context().node().partitions().force(partition, Optional.empty()));
        }
        books.await(commits ? transaction.commit() : transaction.abort());
      }
      books.sim.powerCut();
      books.sim.settle();

      assertGoesOn(books, Mix.MEMORY_ONLY);
      assertThat(books.read(MEMORY)).doesNotContain("aborted");
    }
  }

  @Test
  void memoryTransactionsForceNothingOnceTheirProducerIsEnlisted() {
    var books = new Books(1);
    var writer = books.engine().transactor("writer");
    books.await(write(books, writer, Mix.MEMORY_ONLY, "first", 1));
    long before = books.sim.storage().forces();
    for (int i = 0; i < 100; i++) {
      books.await(write(books, writer, Mix.MEMORY_ONLY, "more", 1));
    }

    assertThat(books.sim.storage().forces()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailedForceOrAFullDiskGivesTheTrueOutcome(boolean full) {
    boolean reached = false;
    for (int steps = 0; !reached; steps += 2) {
      var books = new Books(steps);
      var writer = books.engine().transactor("writer");
      books.await(write(books, writer, Mix.WITH_DISK, "first", 1));
      var committed = write(books, writer, Mix.WITH_DISK, "second", 2);
      books.steps(steps);
      reached = committed.isDone();
      if (full) {
        books.sim.storage().capacity(0);
      } else {
        books.sim.storage().failForces(1);
      }
      books.sim.advance(Duration.ofSeconds(3));
      books.sim.storage().capacity(Long.MAX_VALUE);
      books.sim.storage().failForces(0);
      var failure = books.await(committed.handle((done, why) -> Optional.ofNullable(why)));
      books.await(write(books, writer, Mix.WITH_DISK, "third", 3));

      failure.ifPresent(why -> assertThat(Fault.unwrap(why)).isInstanceOf(RefusedException.class));
      assertThat(partsShown(books, Mix.WITH_DISK))
          .as("after %d steps", steps)
          .isEqualTo(failure.isEmpty() ? 3 : 0);
    }
  }

  @Test
  void aDelayedCommitCannotEndTheNextTransaction() {
    var books = new Books(1);
    var writer = books.engine().transactor("writer");
    var first = writer.begin();
    books.await(first.send(books.disk(), to(0, "a")));
    var stamp = new ProducerEpoch(books.open().get(0).producerId(), (short) 0);
    var partitions = new Participants(Set.of(books.partition("disk", 0)), Set.of());
    Supplier<CompletionStage<Void>> delayed =
        () -> books.coordinator().end("writer", stamp, true, new Work(partitions, Map.of()), false);
    books.await(first.commit());
    var second = writer.begin();
    books.await(second.send(books.disk(), to(0, "b")));
    books.await(delayed.get());
    books.await(second.send(books.disk(), to(0, "c")));
    books.await(second.abort());
    var third = writer.begin();
    books.await(third.send(books.disk(), to(0, "d")));

    assertThatThrownBy(() -> books.await(delayed.get()))
        .hasMessageContaining("earlier transaction");
    books.await(third.abort());
    assertThat(books.read(DISK)).containsExactly("a");
  }

  @Test
  void oneProducerRunsOutOfEpochsThreeTimesAndItsPredecessorStaysFenced() {
    var books = new Books(1);
    var memory = books.memory();
    var predecessor = books.engine().transactor("writer");
    books.await(predecessor.transact(tx -> tx.send(memory, to(1, "predecessor"))));
    var writer = books.engine().transactor("writer");
    for (int i = 0; i < 100_000; i++) {
      books.await(writer.transact(tx -> tx.send(memory, to(0, "v"))));
    }

    books.assertRefused(
        predecessor.transact(tx -> tx.send(memory, to(1, "zombie"))), Reason.FENCED, "taken over");
    assertThat(books.read(MEMORY)).hasSize(100_001);
    books.sim.powerCut();
    assertGoesOn(books, Mix.MEMORY_ONLY);
  }

  /** The producer is a Kafka client's, since a native one would end with the node. */
  @Test
  void aStagedOffsetOutlastsARestartOfTheCoordinators() {
    var books = new Books(1);
    var producer = books.registerAsKafka("client", Duration.ofMinutes(1));
    var group = new Participants(Set.of(), Set.of("group"));
    books.await(books.coordinator().enlist("client", producer, group));
    var staging =
        new dev.suvanto.actors.group.Transactor("client", producer.producerId(), producer.epoch());
    var seven = Map.of(books.partition("disk", 0), LogPosition.at(7));
    books.await(books.sim.context().node().groups().stage(Claim.none("group"), staging, seven));
    books.sim.powerCut();
    books.sim.advance(Duration.ofSeconds(20));

    assertThat(books.positions("group")).isEmpty();
    books.await(books.coordinator().end("client", producer, true));
    assertThat(books.positions("group")).containsEntry("disk-0", 7L);
  }
}
