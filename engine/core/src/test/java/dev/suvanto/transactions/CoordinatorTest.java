package dev.suvanto.transactions;

import static dev.suvanto.transactions.Books.DISK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.Claim;
import dev.suvanto.actors.group.Transactor;
import dev.suvanto.actors.partition.AppendListener;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.transaction.Participants;
import dev.suvanto.actors.transaction.ProducerEpoch;
import dev.suvanto.actors.transaction.Terms;
import dev.suvanto.codec.Codec;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.transactions.TransactionFaultsTest.Blow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** The coordinator as a Kafka client meets it: one epoch, and no producer of ours to tidy up. */
class CoordinatorTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final Books books = new Books(1);
  private PartitionId partition = books.partition("disk", 0);
  private Participants participants = new Participants(Set.of(partition), Set.of());
  private ProducerEpoch producer = books.registerAsKafka("client", TIMEOUT);
  private int sequence;

  private CompletionStage<Void> append(String value) {
    var records = new BatchBuilder(64).transactional();
    records.append(0, null, Codec.utf8().encode(value), List.of());
    var origin = new Origin(producer.producerId(), producer.epoch(), sequence);
    var stored = new CompletableFuture<Void>();
    var listener =
        new AppendListener() {
          @Override
          public void stored(long baseOffset, int leaderEpoch) {
            sequence++;
            stored.complete(null);
          }

          @Override
          public void failed(Fault fault) {
            stored.completeExceptionally(fault);
          }
        };
    var batch = records.build(origin, dev.suvanto.persistence.batch.Compression.NONE);
    books.sim.context().node().partitions().append(partition, batch, OptionalInt.empty(), listener);
    return stored;
  }

  private void write(String value) {
    books.await(books.coordinator().enlist("client", producer, participants));
    books.await(append(value));
  }

  private CompletionStage<Void> end(boolean commit) {
    return books.coordinator().end("client", producer, commit);
  }

  private CompletionStage<ProducerEpoch> renew() {
    var terms = new Terms(Terms.Kind.KAFKA, TIMEOUT.toMillis());
    return books.coordinator().register("client", terms, OptionalLong.of(producer.producerId()));
  }

  private void assertFails(CompletionStage<?> stage, Fault.Kind kind) {
    assertThatThrownBy(() -> books.await(stage))
        .isInstanceOfSatisfying(Fault.class, fault -> assertThat(fault.kind()).isEqualTo(kind));
  }

  @Test
  void oneEpochServesManyTransactionsAndAnEndCanBeRepeatedButNotReversed() {
    assertFails(end(true), Fault.Kind.INVALID);
    write("a");
    books.await(end(true));
    books.sim.crash();
    books.await(end(true));
    assertFails(end(false), Fault.Kind.INVALID);
    write("b");
    books.await(end(false));
    write("c");
    books.await(end(true));

    assertThat(books.read(DISK)).containsExactly("a", "c");
  }

  @Test
  void aBatchOutsideATransactionOpensNone() {
    assertFails(append("early"), Fault.Kind.FENCED);
    write("a");
    books.await(end(true));
    assertFails(append("late"), Fault.Kind.FENCED);
    books.await(books.disk().send(Books.to(0, "plain")));

    assertThat(books.read(DISK)).containsExactly("a", "plain");
  }

  @Test
  void theCoordinatorTimesOutATransactionThatItFoundAtItsStart() {
    write("abandoned");
    books.await(books.disk().send(Books.to(0, "plain")));
    books.sim.crash();
    books.sim.advance(TIMEOUT.minusMillis(1));
    assertThat(books.open()).hasSize(1);
    books.sim.advance(Duration.ofMillis(1));

    assertThat(books.read(DISK)).containsExactly("plain");
    assertFails(append("late"), Fault.Kind.FENCED);
    assertFails(end(true), Fault.Kind.CONFLICT);
    producer = books.await(renew());
    sequence = 0;
    write("next");
    books.await(end(true));
    assertThat(books.read(DISK)).containsExactly("plain", "next");
  }

  @Test
  void aLostRenewalCanBeRepeatedUntilASuccessorComes() {
    books.await(renew());
    books.await(renew());
    books.registerAsKafka("client", TIMEOUT);
    books.sim.powerCut();

    assertFails(renew(), Fault.Kind.FENCED);
    assertFails(books.coordinator().enlist("client", producer, participants), Fault.Kind.FENCED);
  }

  @Test
  void theJournalStaysSmall() {
    var small = new Books(2, "suvanto.coordinators.snapshot-after = 4k");
    var writer = small.engine().transactor("a");
    for (int i = 0; i < 300; i++) {
      small.await(writer.transact(tx -> tx.send(small.memory(), "k", "v")));
    }
    var journal = small.partition("__transactions", 1);
    var status = small.await(small.sim.context().node().partitions().describe(journal));
    small.await(small.sim.context().stage().stop());
    small.sim.storage().powerCutLosingAll();
    small.sim.powerCut();

    assertThat(status.endOffset()).isGreaterThan(300).isLessThan(status.startOffset() + 40);
    small.await(small.engine().transactor("a").ready());
  }

  @Test
  void aPowerCutDoesNotJoinAnAbortedMemoryTransactionToTheNext() {
    partition = books.partition("memory", 0);
    participants = new Participants(Set.of(partition), Set.of());
    write("aborted");
    books.await(books.sim.context().node().partitions().force(partition, Optional.empty()));
    books.await(end(false));
    books.await(books.coordinator().enlist("client", producer, participants));
    Blow.TOTAL_POWER_CUT.strike(books);

    books.await(append("committed"));
    books.await(end(true));
    assertThat(books.read(Books.MEMORY)).containsExactly("committed");
  }

  @Test
  void aDescriptionNamesTheTransactionThatKeepsAPartitionFromItsMember() {
    books.await(
        books.coordinator().enlist("client", producer, new Participants(Set.of(), Set.of("copy"))));
    var staging = new Transactor("client", producer.producerId(), producer.epoch());
    books.await(
        books
            .sim
            .context()
            .node()
            .groups()
            .stage(Claim.none("copy"), staging, Map.of(partition, LogPosition.at(0))));
    books.disk().group("copy").forEach(entry -> {});
    books.sim.settle();
    assertThat(waitingOn()).contains("open transaction of 'client'", "transaction abort client");

    books.await(end(false));
    books.sim.settle();
    assertThat(waitingOn()).isEqualTo("It is waiting for new records.");
  }

  private String waitingOn() {
    return books
        .await(books.engine().admin().describeGroup("copy"))
        .partitions()
        .get(0)
        .waitingOn();
  }
}
