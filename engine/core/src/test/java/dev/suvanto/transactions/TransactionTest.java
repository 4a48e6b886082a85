package dev.suvanto.transactions;

import static dev.suvanto.transactions.Books.DISK;
import static dev.suvanto.transactions.Books.MEMORY;
import static dev.suvanto.transactions.Books.to;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.CommitMode;
import dev.suvanto.Entry;
import dev.suvanto.Position;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Start;
import dev.suvanto.Topic;
import dev.suvanto.TopicPartition;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.TransactionDescription;
import dev.suvanto.codec.Codec;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Transactions through the public API, on an engine to which nothing else happens. */
class TransactionTest {
  private final Books books = new Books(1);
  private final Topic<String, String> disk = books.disk();
  private final Topic<String, String> memory = books.memory();

  @Test
  void recordsAppearTogetherAtTheCommit() {
    var transaction = books.engine().transactor("writer").begin();
    var first = transaction.send(disk, to(0, "a"));
    books.await(transaction.send(memory, to(1, "b")));

    assertThat(books.await(first)).isEqualTo(new Position("disk", 0, 0));
    assertThat(books.read(DISK)).isEmpty();
    assertThat(books.read(MEMORY)).isEmpty();
    books.await(transaction.commit());
    assertThat(books.read(DISK)).containsExactly("a");
    assertThat(books.read(MEMORY)).containsExactly("b");
  }

  @Test
  void anAbortedTransactionIsNeverSeen() {
    var writer = books.engine().transactor("writer");
    var aborted = writer.begin();
    books.await(aborted.send(disk, to(0, "aborted")));
    books.await(disk.send(to(0, "plain")));
    books.await(aborted.abort());
    books.await(writer.transact(tx -> tx.send(disk, to(0, "committed"))));

    assertThat(books.read(DISK)).containsExactly("plain", "committed");
    books.assertRefused(aborted.commit(), Reason.CONFLICT, "was aborted");
    books.assertRefused(aborted.send(disk, to(0, "late")), Reason.CONFLICT, "was aborted");
  }

  @Test
  void workThatThrowsIsAborted() {
    var failure = new IllegalStateException("out of stock");
    var done =
        books
            .engine()
            .transact(
                tx -> {
                  tx.send(disk, to(0, "a"));
                  throw failure;
                });

    assertThatThrownBy(() -> books.await(done)).isSameAs(failure);
    assertThat(books.read(DISK)).isEmpty();
    assertThat(books.open()).isEmpty();
  }

  @Test
  void oneRefusedRecordRefusesThemAll() {
    var done =
        books
            .engine()
            .transact(
                tx -> {
                  tx.send(disk, to(0, "a"));
                  tx.send(memory, to(7, "b"));
                });

    books.assertRefused(done, Reason.NOT_FOUND, "has no partition 7");
    assertThat(books.read(DISK)).isEmpty();
  }

  @Test
  void aSendAfterTheCommitIsRefusedAndSpoilsNothing() {
    var transaction = books.engine().transactor("writer").begin();
    transaction.send(disk, to(0, "a"));
    var committed = transaction.commit();

    books.assertRefused(transaction.send(disk, to(0, "b")), Reason.CONFLICT, "told to commit");
    books.await(transaction.abort());
    books.await(committed);
    books.await(transaction.commit());
    assertThat(books.read(DISK)).containsExactly("a");
  }

  @Test
  void aTransactionWaitsForATopicThatIsStillBeingCreated() {
    var spec = TopicSpec.of("new", Codec.utf8(), Codec.utf8());
    books.await(books.engine().transact(tx -> tx.send(books.engine().topic(spec), "k", "v")));

    assertThat(books.read(spec)).containsExactly("v");
  }

  @Test
  void transactionsKeepTheirOrderAndTheirOwnFates() {
    var writer = books.engine().transactor("writer");
    var first = writer.begin();
    var second = writer.begin();
    var third = writer.begin();
    third.send(disk, to(0, "3"));
    var last = third.commit();
    second.send(disk, to(0, "2"));
    second.abort();
    first.send(disk, to(0, "1"));
    books.sim.settle();

    assertThat(last.toCompletableFuture()).isNotDone();
    first.commit();
    books.await(last);
    assertThat(books.read(DISK)).containsExactly("1", "3");
  }

  @Test
  void manyTransactionsWithoutAnIdRunAtOnce() {
    var all =
        IntStream.range(0, 200)
            .mapToObj(i -> books.engine().transact(tx -> tx.send(memory, to(i % 2, "v" + i))))
            .toList();
    all.forEach(books::await);

    assertThat(books.read(MEMORY)).hasSize(200).doesNotHaveDuplicates();
  }

  @Test
  void aLargeTransactionStreamsThroughASmallBuffer() {
    var small = new Books(2, "suvanto.producer.buffer-size = 2m");
    var topic = small.memory();
    var transaction = small.engine().transactor("writer").begin();
    for (int i = 0; i < 1_000; i++) {
      transaction.send(topic, to(i % 2, "x".repeat(10_000)));
      small.await(topic.whenWritable());
    }
    small.await(transaction.commit());

    assertThat(small.read(MEMORY)).hasSize(1_000);
  }

  @Test
  void aSuccessorFencesItsPredecessorAndAbortsWhatWasOpen() {
    var zombie = books.engine().transactor("writer");
    var open = zombie.begin();
    books.await(open.send(disk, to(0, "zombie")));
    var successor = books.engine().transactor("writer");
    books.await(successor.ready());

    assertThat(books.open()).isEmpty();
    open.send(disk, to(0, "again"));
    open.send(disk, to(1, "elsewhere"));
    books.assertRefused(open.commit(), Reason.FENCED, "taken over by another producer");
    books.assertRefused(zombie.transact(tx -> tx.send(disk, "k", "v")), Reason.FENCED, "'writer'");
    books.await(successor.transact(tx -> tx.send(disk, to(0, "successor"))));
    assertThat(books.read(DISK)).containsExactly("successor");
  }

  @Test
  void aClosedSuccessorStillFences() {
    var zombie = books.engine().transactor("writer");
    books.await(zombie.ready());
    var successor = books.engine().transactor("writer");
    books.await(successor.close());

    books.assertRefused(zombie.transact(tx -> tx.send(disk, "k", "v")), Reason.FENCED, "'writer'");
    books.assertRefused(successor.begin().commit(), Reason.CLOSED, "is closed");
  }

  @Test
  void anAbandonedTransactionTimesOutAndItsProducerGoesOn() {
    var writer = books.engine().transactor("writer", Duration.ofSeconds(2));
    var abandoned = writer.begin();
    books.await(abandoned.send(disk, to(0, "abandoned")));
    books.await(disk.send(to(0, "plain")));
    books.sim.advance(Duration.ofMillis(1_999));
    assertThat(books.read(DISK)).isEmpty();
    books.sim.advance(Duration.ofMillis(2));

    assertThat(books.read(DISK)).containsExactly("plain");
    books.assertRefused(abandoned.commit(), Reason.CONFLICT, "2,000 ms");
    books.await(writer.transact(tx -> tx.send(disk, to(0, "next"))));
    assertThat(books.read(DISK)).containsExactly("plain", "next");
  }

  @Test
  void anIdleIdExpiresAndItsProducerGoesOn() {
    var few = new Books(3, "suvanto.transactions.max-ids = 1");
    // These two ids have one coordinator.
    var idle = few.engine().transactor("a");
    few.await(idle.transact(tx -> tx.send(few.disk(), to(0, "before"))));
    few.assertRefused(few.engine().transactor("i").ready(), Reason.TOO_LARGE, "max-ids");
    few.sim.advance(Duration.ofDays(7).plusSeconds(1));
    few.await(few.engine().transactor("i").ready());
    few.sim.advance(Duration.ofDays(7).plusSeconds(1));

    few.await(idle.transact(tx -> tx.send(few.disk(), to(0, "after"))));
    assertThat(few.read(DISK)).containsExactly("before", "after");
  }

  @Test
  void anOperatorSeesAnOpenTransactionAndAbortsIt() {
    assertThat(books.open()).isEmpty();
    var writer = books.engine().transactor("writer", Duration.ofMinutes(5));
    books.await(writer.transact(tx -> tx.send(memory, to(0, "earlier"))));
    books.sim.advance(Duration.ofSeconds(3));
    var stuck = writer.begin();
    books.await(stuck.send(disk, to(1, "stuck")));

    assertThat(books.open())
        .singleElement()
        .satisfies(
            open -> {
              assertThat(open.id()).isEqualTo("writer");
              assertThat(open.state()).isEqualTo(TransactionDescription.State.OPEN);
              assertThat(open.started()).isEqualTo(Instant.ofEpochSecond(3));
              assertThat(open.timeout()).hasMinutes(5);
              assertThat(open.partitions()).containsExactly(new TopicPartition("disk", 1));
            });
    books.await(books.engine().admin().abortTransaction("writer"));
    assertThat(books.open()).isEmpty();
    books.assertRefused(stuck.commit(), Reason.CONFLICT, "an operator ended it");
    books.assertRefused(
        books.engine().admin().abortTransaction("writer"), Reason.NOT_FOUND, "no open transaction");
    books.await(writer.transact(tx -> tx.send(disk, to(1, "next"))));
    assertThat(books.read(DISK)).containsExactly("next");
  }

  @Test
  void aTransactionOnTheHeelsOfAnotherIsListedAndTimedFromItsOwnStart() {
    var writer = books.engine().transactor("writer");
    books.await(writer.transact(tx -> tx.send(disk, to(0, "first"))));
    books.sim.advance(Duration.ofMillis(300));
    books.await(writer.begin().send(disk, to(0, "stuck")));
    books.sim.advance(Duration.ofMillis(300));

    assertThat(books.open())
        .extracting(TransactionDescription::started)
        .containsExactly(Instant.ofEpochMilli(300));
    books.await(books.engine().admin().abortTransaction("writer"));
    assertThat(books.open()).isEmpty();
  }

  @Test
  void badIdsAndTimeOutsAreRefused() {
    for (var id : List.of("", "a\nb", "x".repeat(513), "half\ud800")) {
      books.assertRefused(books.engine().transactor(id).ready(), Reason.INVALID, "1 to 512");
    }
    for (var timeout : List.of(Duration.ZERO, Duration.ofHours(1), Duration.ofDays(1L << 40))) {
      var writer = books.engine().transactor("writer", timeout);
      books.assertRefused(writer.ready(), Reason.INVALID, "max-timeout");
    }
    var foreign = new Books(4).disk();
    assertThatThrownBy(() -> books.engine().transactor("writer").begin().send(foreign, "k", "v"))
        .hasMessageContaining("not a topic of this engine");
  }

  @Test
  void aDeletedTopicAbortsItsTransactionAndHoldsNothingUp() {
    var writer = books.engine().transactor("writer");
    var transaction = writer.begin();
    transaction.send(disk, to(0, "a"));
    books.await(transaction.send(memory, to(0, "b")));
    books.await(books.engine().admin().deleteTopic("memory"));

    books.assertRefused(transaction.commit(), Reason.CONFLICT, "not committed");
    books.await(writer.transact(tx -> tx.send(disk, to(0, "c"))));
    assertThat(books.read(DISK)).containsExactly("c");
  }

  @Test
  void aMemberCommitsItsPositionWithItsOutput() {
    books.await(disk.sendAll(List.of(to(0, "a"), to(0, "b"))));
    var seen = new ArrayList<Entry<String, String>>();
    var member = disk.group("copy").commit(CommitMode.BY_HAND).forEach(seen::add);
    books.sim.settle();
    var writer = books.engine().transactor("writer");
    var aborted = writer.begin();
    aborted.consumed(member, seen.get(1).position());
    books.await(aborted.abort());
    books.await(
        writer.transact(
            tx -> {
              tx.send(memory, to(0, "A"));
              tx.consumed(member, seen.get(0).position());
            }));

    assertThat(books.positions("copy")).containsEntry("disk-0", 1L);
    var late = writer.begin();
    late.send(memory, to(0, "B"));
    late.consumed(member, seen.get(1).position());
    books.await(member.drain());
    books.assertRefused(late.commit(), Reason.CONFLICT, "was aborted");
    assertThat(books.positions("copy")).containsEntry("disk-0", 1L);
    assertThat(books.read(MEMORY)).containsExactly("A");
  }

  @Test
  void closingTheEngineFinishesCommitsAndAbortsTheRest() {
    var open = books.engine().transactor("open").begin();
    books.await(open.send(disk, to(0, "open")));
    var committed = books.engine().transact(tx -> tx.send(disk, to(0, "committed")));
    var last = books.engine();
    books.sim.restart();

    books.await(committed);
    assertThat(books.read(DISK)).containsExactly("committed");
    books.assertRefused(last.transact(tx -> tx.send(disk, "k", "v")), Reason.CLOSED, "closed");
  }

  @Test
  void anEngineWithoutTransactionsHasNoJournalForThem() {
    books.await(disk.send("k", "v"));
    assertThat(books.open()).isEmpty();

    books.assertRefused(
        books.engine().admin().describeTopic("__transactions"), Reason.NOT_FOUND, "__transactions");
  }

  @Test
  void markersAndAbortedRecordsAfterAGroupsPositionAreNoLag() {
    var disk = books.disk();
    var writer = books.engine().transactor("writer");
    books.await(writer.transact(tx -> tx.send(disk, to(0, "a"))));
    assertThat(books.await(books.engine().admin().resetGroup("copy", "disk", Start.oldest())).lag())
        .isEqualTo(2);
    books.await(writer.transact(tx -> tx.consumed("copy", new Position("disk", 0, 0))));
    for (int i = 0; i < 100; i++) {
      var aborted = writer.begin();
      books.await(aborted.send(disk, to(0, "aborted")));
      books.await(aborted.abort());
    }
    assertThat(books.await(books.engine().admin().describeGroup("copy")).lag()).isZero();

    books.await(disk.send(to(0, "b")));
    assertThat(books.await(books.engine().admin().describeGroup("copy")).lag()).isEqualTo(202);
  }

  @Test
  void aCommitThatOvertakesASuccessorIsToldTheTruth() {
    var outcomes = new HashSet<Boolean>();
    for (int steps = 0; steps < 200; steps += 5) {
      String value = "v" + steps;
      var committed =
          books.engine().transactor("writer").transact(tx -> tx.send(books.memory(), to(0, value)));
      books.steps(steps);
      books.await(books.engine().transactor("writer").ready());

      boolean acknowledged = books.await(committed.handle((done, why) -> why == null));
      assertThat(books.read(MEMORY).contains(value)).isEqualTo(acknowledged);
      outcomes.add(acknowledged);
    }
    assertThat(outcomes).hasSize(2);
  }

  @Test
  void theEngineLetsGoOfATransactorThatHasASuccessor() {
    var earlier = new WeakReference<>(books.engine().transactor("writer"));
    books.await(books.engine().transactor("writer").ready());
    books.sim.advance(Duration.ofMinutes(1));

    System.gc();
    assertThat(earlier.get()).isNull();
  }

  @Test
  void aPositionThatWasStagedBeforeAnotherWasRefusedIsNotCommitted() {
    books.await(books.disk().group("taken").forEach(entry -> {}).ready());
    var refused =
        books
            .engine()
            .transact(
                tx -> {
                  tx.consumed("free", new Position("disk", 0, 6));
                  tx.consumed("taken", new Position("disk", 0, 6));
                });

    books.assertRefused(refused, Reason.CONFLICT, "has members");
    books.sim.settle();
    assertThat(books.positions("free")).isEmpty();
  }
}
