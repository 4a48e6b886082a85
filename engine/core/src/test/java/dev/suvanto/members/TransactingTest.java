package dev.suvanto.members;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Durability;
import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.TopicSpec;
import dev.suvanto.Transactor;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Transactions in a cluster whose members fail at the worst moments. */
class TransactingTest {
  private static final TopicSpec<String, String> IN =
      TopicSpec.of("in", Codec.utf8(), Codec.utf8()).partitions(3);
  private static final TopicSpec<String, String> OUT =
      TopicSpec.of("out", Codec.utf8(), Codec.utf8()).partitions(3).durability(Durability.MEMORY);

  enum Blow {
    CRASH,
    ISOLATION,
    PAUSE
  }

  private final Members members = new Members(1);

  @BeforeEach
  void createTopics() {
    members.await(members.on(0).topic(IN).ready());
    members.await(members.on(0).topic(OUT).ready());
    members.await(members.on(0).transactor("writer").close());
    members.awaitInSync();
  }

  private CompletableFuture<Void> write(int member, Transactor writer, int number, boolean moves) {
    var out = members.on(member).topic(OUT);
    return writer
        .transact(
            tx -> {
              for (int partition = 0; partition < 3; partition++) {
                tx.send(out, Outgoing.of("k", "v" + number).toPartition(partition));
              }
              if (moves) {
                tx.consumed("group", new Position("in", 0, number));
              }
            })
        .toCompletableFuture();
  }

  /** Takes so many steps, and says whether the stage was still incomplete after them. */
  private boolean isCutShortAfter(int steps, CompletableFuture<?> stage) {
    for (int taken = 0; taken < steps && !stage.isDone(); taken++) {
      if (!members.scheduler.step()) {
        members.scheduler.clock().fireNext(Long.MAX_VALUE);
      }
    }
    return !stage.isDone();
  }

  private void assertShown(int number, boolean moves, List<Integer> allowed) {
    members.until(() -> members.await(members.on(0).admin().listTransactions()).isEmpty());
    int shown = Collections.frequency(members.read(0, OUT), "v" + number);
    assertThat(shown).as("records of transaction %d", number).isIn(allowed);
    if (moves) {
      var positions = members.await(members.node(0).groups().positions("group"));
      assertThat(positions.undecided()).isEmpty();
      assertThat(
              positions.committed().values().stream()
                  .anyMatch(at -> at.position().offset() == number + 1))
          .isEqualTo(shown > 0);
    }
  }

  private void strike(Blow blow, int victim) {
    switch (blow) {
      case CRASH -> members.crash(victim);
      case ISOLATION -> members.isolate(victim);
      case PAUSE -> members.pause(victim, Duration.ofSeconds(6));
    }
    members.advanceMs(6_000);
    members.network.heal();
    if (blow == Blow.CRASH) {
      members.start(victim);
    }
    members.awaitInSync();
  }

  @ParameterizedTest
  @CsvSource({"CRASH, true", "CRASH, false", "ISOLATION, true", "PAUSE, false"})
  void aCommitOutlastsTheFailoverOfAnyParticipantAtAnyStep(Blow blow, boolean moves) {
    var writer = members.on(Members.GUEST).transactor("writer");
    int number = 0;
    boolean cutShort = true;
    for (int steps = 0; cutShort; steps += 5) {
      members.await(write(Members.GUEST, writer, number++, moves));
      var committed = write(Members.GUEST, writer, number, moves);
      cutShort = isCutShortAfter(steps, committed);
      int coordinator = members.leaderOf("__transactions", Math.floorMod("writer".hashCode(), 8));
      strike(blow, number % 4 == 1 ? coordinator : (coordinator + 1 + number / 4 % 2) % 3);

      members.await(committed);
      assertShown(number++, moves, List.of(3));
    }
    assertThat(number).isGreaterThan(20);
  }

  @Test
  void aProducersDeathAtAnyStepIsAllOrNothingAndHoldsNoReaderUpForItsTimeOut() {
    boolean cutShort = true;
    for (int number = 0; cutShort; number++) {
      var writer = members.on(Members.GUEST).transactor("writer", Duration.ofMinutes(10));
      members.await(writer.ready());
      cutShort = isCutShortAfter(number * 11, write(Members.GUEST, writer, number, true));
      members.crash(Members.GUEST);
      members.advanceMs(10_000);

      assertShown(number, true, cutShort ? List.of(0, 3) : List.of(3));
      members.start(Members.GUEST);
    }
  }

  @Test
  void aCommitWhoseAnswerNeverComesIsUnknownAndOneThatNeverLeftIsRefused() {
    var writer = members.on(Members.GUEST).transactor("writer", Duration.ofMinutes(10));
    var out = members.on(Members.GUEST).topic(OUT);
    var transaction = writer.begin();
    members.await(transaction.send(out, "k", "in doubt"));
    Members.STORING.forEach(member -> members.cut(member, Members.GUEST));

    assertThatThrownBy(() -> members.await(transaction.commit()))
        .isInstanceOf(OutcomeUnknownException.class);
    assertThatThrownBy(() -> members.await(writer.transact(tx -> tx.send(out, "k", "refused"))))
        .isInstanceOf(RefusedException.class);
    members.network.heal();
    members.advanceMs(10_000);
    members.await(writer.transact(tx -> tx.send(out, "k", "next")));
    assertThat(members.read(0, OUT)).containsExactly("in doubt", "next");
  }

  @Test
  void aProducerThatWasIdleThroughAFailoverGoesOn() {
    var writer = members.on(Members.GUEST).transactor("writer");
    members.await(write(Members.GUEST, writer, 0, true));
    strike(Blow.CRASH, members.leaderOf("__transactions", Math.floorMod("writer".hashCode(), 8)));
    members.advanceMs(40_000);
    members.await(write(Members.GUEST, writer, 1, true));

    assertThat(members.read(1, OUT)).hasSize(6);
  }

  @Test
  void transformsOnEveryMemberCountEachEntryOnce() {
    var dice = new Random(1);
    Consumer<Integer> transform =
        member -> {
          var out = members.on(member).topic(OUT);
          var group = members.on(member).topic(IN).group("copy");
          group.transform((entry, output) -> output.send(out, entry.key(), entry.value()));
        };
    Members.STORING.forEach(transform);
    var in = members.on(Members.GUEST).topic(IN);
    var sent = new ArrayList<String>();
    for (int round = 0; round < 24; round++) {
      for (int i = 0; i < 6; i++) {
        sent.add(round + "." + i);
        in.send("k" + i, round + "." + i);
      }
      members.await(in.flush());
      isCutShortAfter(dice.nextInt(300), new CompletableFuture<>());
      var blow = Blow.values()[round % 3];
      int victim = dice.nextInt(3);
      strike(blow, victim);
      if (blow == Blow.CRASH) {
        transform.accept(victim);
      }
    }
    members.advanceMs(60_000);

    assertThat(members.read(Members.GUEST, OUT)).containsExactlyInAnyOrderElementsOf(sent);
  }

  @Test
  void theLastTransactorToBeMadeHoldsTheIdThoughTheirRegistrationsAreRepeated() {
    int index = Math.floorMod("writer".hashCode(), 8);
    members.await(members.on(Members.GUEST).transactor("other").close());
    members.crash(members.leaderOf("__transactions", index));
    var earlier = members.on(Members.GUEST).transactor("writer");
    var catalog = members.node(Members.GUEST).catalog();
    var journal = catalog.state().existingTopic("__transactions").partition(index);
    int epoch = catalog.state().partition(journal).orElseThrow().leaderEpoch();
    while (catalog.state().partition(journal).orElseThrow().leaderEpoch() == epoch) {
      members.advanceMs(1);
    }
    var later = members.on(Members.GUEST).transactor("writer");
    members.await(earlier.ready());

    members.await(write(Members.GUEST, later, 1, false));
    assertThatThrownBy(() -> members.await(write(Members.GUEST, earlier, 2, false)))
        .hasMessageContaining("taken over");
  }
}
