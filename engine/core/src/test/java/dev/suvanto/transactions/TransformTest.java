package dev.suvanto.transactions;

import static dev.suvanto.transactions.Books.DISK;
import static dev.suvanto.transactions.Books.MEMORY;
import static dev.suvanto.transactions.Books.to;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.CommitMode;
import dev.suvanto.Entry;
import dev.suvanto.Group;
import dev.suvanto.OnError;
import dev.suvanto.Subscription;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.Transform;
import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Consume, transform and produce with a handler, from the disk topic to the memory one. */
class TransformTest {
  private static final TopicSpec<String, String> DEAD =
      TopicSpec.of("dead", Codec.utf8(), Codec.utf8());

  private Books books = new Books(1);

  private void fill(String... values) {
    books.await(books.disk().sendAll(Stream.of(values).map(value -> to(0, value)).toList()));
  }

  private Group<String, String> group() {
    return books.disk().group("copy");
  }

  /** Sends each value twice, and fails between the two for "bad". */
  private Transform<Entry<String, String>> twice() {
    var target = books.memory();
    return (entry, out) -> {
      out.send(target, to(entry.partition(), entry.value() + "1"));
      if ("bad".equals(entry.value())) {
        throw new IllegalStateException("no good");
      }
      out.send(target, to(entry.partition(), entry.value() + "2"));
    };
  }

  @Test
  void recordsAndPositionsAreCommittedTogether() {
    fill("a", "b");
    books.await(group().stopAtEnd().transform(twice()).done());
    fill("c");
    books.await(group().stopAtEnd().transform(twice()).done());

    assertThat(books.read(MEMORY)).containsExactly("a1", "a2", "b1", "b2", "c1", "c2");
    assertThat(books.positions("copy")).containsEntry("disk-0", 3L);
    assertThat(books.open()).isEmpty();
  }

  @Test
  void itStopsAfterExactlySoManyEntries() {
    fill("a", "b", "c");
    books.await(group().stopAfter(2).transform(twice()).done());

    assertThat(books.read(MEMORY)).containsExactly("a1", "a2", "b1", "b2");
    assertThat(books.positions("copy")).containsEntry("disk-0", 2L);
  }

  @Test
  void aFailedCallLeavesNoRecordAndStopsItsPartition() {
    fill("a", "bad", "c");
    var member = group().transform(twice());

    assertThat(books.await(member.whenStopped())).hasMessageContaining("after 6 attempts");
    assertThat(books.read(MEMORY)).containsExactly("a1", "a2");
    assertThat(books.positions("copy")).containsEntry("disk-0", 1L);
  }

  @Test
  void aRetriedCallCountsOnce() {
    fill("a", "b", "c");
    var target = books.memory();
    var calls = new AtomicInteger();
    books.await(
        group()
            .stopAtEnd()
            .transform(
                (entry, out) -> {
                  out.send(target, to(0, requireNonNull(entry.value())));
                  if (calls.incrementAndGet() == 2) {
                    throw new IOException("once");
                  }
                })
            .done());

    assertThat(calls).hasValue(4);
    assertThat(books.read(MEMORY)).containsExactly("a", "b", "c");
  }

  @Test
  void thePositionPassesASkippedLastEntryWhileTheMemberRuns() {
    fill("a", "bad");
    group().onError(OnError.skip().retries(0)).transform(twice());
    books.sim.advance(Duration.ofSeconds(1));

    assertThat(books.read(MEMORY)).containsExactly("a1", "a2");
    assertThat(books.positions("copy")).containsEntry("disk-0", 2L);
  }

  @Test
  void aRecordThatItsTopicRefusesMeetsThePolicyEvenIfTheTopicIsNew() {
    fill("a", "x".repeat(2_000), "c");
    var small = TopicSpec.of("small", Codec.utf8(), Codec.utf8());
    var target = new AtomicReference<Topic<String, String>>();
    Transform<Entry<String, String>> copy =
        (entry, out) -> {
          target.set(books.engine().topic(small.setting("max.message.bytes", "1024")));
          out.send(target.get(), "k", entry.value());
        };
    books.await(
        group().onError(OnError.deadLetter("dead").retries(0)).stopAtEnd().transform(copy).done());

    assertThat(books.read(small)).containsExactly("a", "c");
    assertThat(books.read(DEAD)).containsExactly("x".repeat(2_000));
  }

  @Test
  void oneInputCannotOutgrowTheBufferButManyPassThroughIt() {
    books = new Books(2, "suvanto.producer.buffer-size = 1m");
    fill(Collections.nCopies(300, "small").toArray(String[]::new));
    fill("huge");
    var target = books.memory();
    var member =
        group()
            .onError(OnError.fail().retries(0))
            .transform(
                (entry, out) -> {
                  for (int i = "huge".equals(entry.value()) ? 1_000 : 1; i > 0; i--) {
                    out.send(target, to(0, "x".repeat(10_000)));
                  }
                });

    assertThatThrownBy(() -> books.await(member.done())).hasMessageContaining("buffer-size");
    assertThat(books.read(MEMORY)).hasSize(300);
  }

  @Test
  void itOutlastsAFullDisk() {
    var calls = new AtomicInteger();
    var copy = twice();
    var member =
        group()
            .transform(
                (entry, out) -> {
                  if (calls.incrementAndGet() == 2) {
                    books.sim.storage().capacity(0);
                  }
                  copy.apply(entry, out);
                });
    fill("a");
    books.sim.settle();
    fill("b");
    books.sim.advance(Duration.ofSeconds(10));
    assertThat(books.read(MEMORY)).containsExactly("a1", "a2");
    books.sim.storage().capacity(Long.MAX_VALUE);
    books.sim.advance(Duration.ofSeconds(10));
    books.await(member.drain());

    assertThat(books.read(MEMORY)).containsExactly("a1", "a2", "b1", "b2");
    assertThat(calls).hasValue(2);
  }

  @Test
  void otherWaysToCommitAreRefused() {
    assertThatThrownBy(() -> group().commit(CommitMode.BEFORE).transform(twice()))
        .hasMessageContaining("commits in its transactions");
    assertThatThrownBy(() -> group().parallelism(2).transform(twice()))
        .hasMessageContaining("one thing at a time");
  }

  @Test
  void everyEntryCountsOnceThroughRebalancesCrashesAndPowerCuts() {
    for (long seed = 0; seed < 40; seed++) {
      books = new Books(seed);
      var dice = new Random(seed);
      var expected = new ArrayList<String>();
      int bad = 0;
      for (int life = 0; life < 4; life++) {
        var members = new ArrayList<Subscription>();
        for (int round = 0; round < 5; round++) {
          members.add(group().onError(OnError.deadLetter("dead").retries(0)).transform(twice()));
          var value = dice.nextInt(5) == 0 ? "bad" : life + "." + round + ".";
          books.await(books.disk().send(to(dice.nextInt(2), value)));
          bad += value.equals("bad") ? 1 : 0;
          expected.addAll(value.equals("bad") ? List.of() : List.of(value + "1", value + "2"));
          books.steps(dice.nextInt(150));
          if (dice.nextInt(3) == 0) {
            var member = members.remove(dice.nextInt(members.size()));
            if (dice.nextBoolean()) {
              member.abandon();
            } else {
              member.drain();
            }
          }
        }
        if (dice.nextBoolean()) {
          books.sim.crash();
        } else {
          books.sim.powerCut();
        }
      }
      var last = group().onError(OnError.deadLetter("dead").retries(0)).stopAtEnd();
      books.await(last.transform(twice()).done());

      assertThat(books.read(MEMORY))
          .as("seed %d", seed)
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(books.read(DEAD)).as("seed %d", seed).hasSize(bad);
      assertThat(books.read(DISK)).hasSize(20);
    }
  }
}
