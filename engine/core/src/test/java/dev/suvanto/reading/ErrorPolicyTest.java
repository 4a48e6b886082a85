package dev.suvanto.reading;

import static dev.suvanto.reading.Shop.FIRST;
import static dev.suvanto.reading.Shop.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Entry;
import dev.suvanto.Header;
import dev.suvanto.OnError;
import dev.suvanto.Outgoing;
import dev.suvanto.PartitionProgress;
import dev.suvanto.ReadFailedException;
import dev.suvanto.Start;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorPolicyTest {
  private static final TopicSpec<byte[], byte[]> DEAD =
      TopicSpec.of("dead", Codec.bytes(), Codec.bytes());

  private final Shop shop = new Shop(2);
  private final List<Integer> seen = new ArrayList<>();
  private final List<Long> failedAtMs = new ArrayList<>();
  private int poison = 1;

  private void handle(Entry<String, Integer> entry) {
    if (entry.value() == poison) {
      failedAtMs.add(shop.sim.scheduler().clock().nowMs());
      throw new IllegalStateException("card declined");
    }
    seen.add(entry.value());
  }

  private void sendUndecodable() {
    var raw = shop.sim.topic(TopicSpec.of("orders", Codec.utf8(), Codec.bytes()).partitions(2));
    shop.await(
        raw.send(
            Outgoing.of("bad", new byte[] {1, 2, 3})
                .toPartition(0)
                .at(Instant.ofEpochMilli(77))
                .header("trace", "x")));
  }

  private List<Entry<byte[], byte[]>> deadLetters() {
    var letters = new ArrayList<Entry<byte[], byte[]>>();
    shop.await(shop.sim.topic(DEAD).reader().stopAtEnd().forEach(letters::add).done());
    return letters;
  }

  @Test
  void retriesWithBackOffThenStopsThatPartitionAndSaysWhy() {
    shop.send(0, 0, 3);
    var member = shop.group().forEach(this::handle);
    shop.pass();
    assertThat(member.status().get(0).state()).isEqualTo(PartitionProgress.State.RETRYING);
    shop.send(1, 10, 12);
    var why = shop.await(member.whenStopped());
    shop.pass();

    assertThat(failedAtMs).containsExactly(0L, 100L, 300L, 700L, 1500L, 3100L);
    assertThat(seen).containsExactly(0, 10, 11);
    assertThat(why)
        .hasMessageContainingAll(
            "Group 'billing'", "orders-0 at offset 1", "6 attempts", "card declined")
        .hasCauseInstanceOf(IllegalStateException.class);
    assertThat(member.status().get(0).failure()).containsSame(why);
    assertThat(shop.describe().partitions().get(0).waitingOn()).contains("card declined");
    assertThat(shop.committed(0)).isEqualTo(1);

    poison = -1;
    member.resume(FIRST);
    shop.await(shop.sim.context().stage().idle());
    assertThat(seen).containsExactly(0, 10, 11, 1, 2);
    shop.await(member.drain());
  }

  @Test
  void aRetryThatSucceedsKeepsTheOrder() {
    shop.send(0, 0, 3);
    var member = shop.group().stopAtEnd().forEach(this::handle);
    shop.sim.advance(Duration.ofMillis(150));
    poison = -1;
    shop.await(member.done());

    assertThat(failedAtMs).hasSize(2);
    assertThat(seen).containsExactly(0, 1, 2);
  }

  @Test
  void aDecodeFailureIsNotRetriedAndASeekGetsPastIt() {
    sendUndecodable();
    shop.send(0, 5, 7);
    var member = shop.group().forEach(this::handle);
    shop.sim.settle();

    assertThat(member.status().get(0).failure().orElseThrow().reason())
        .isEqualTo(ReadFailedException.Reason.DECODING);
    shop.await(member.seek(FIRST, Start.offset(1)));
    shop.pass();
    assertThat(seen).containsExactly(5, 6);
  }

  @Test
  void aBatchEndsBeforeAnEntryThatCannotBeDecoded() {
    shop.send(0, 2, 4);
    sendUndecodable();
    shop.send(0, 4, 6);
    shop.await(
        shop.group()
            .onError(OnError.skip())
            .stopAtEnd()
            .forEachBatch(batch -> batch.forEach(this::handle))
            .done());

    assertThat(seen).isEqualTo(range(2, 6));
  }

  @Test
  void readingToTheEndFailsIfAPartitionStopped() {
    shop.send(0, 0, 3);
    shop.send(1, 10, 12);
    var member = shop.group().stopAtEnd().forEach(this::handle);

    assertThatThrownBy(() -> shop.await(member.done())).hasMessageContaining("card declined");
    assertThat(seen).containsExactlyInAnyOrder(0, 10, 11);
  }

  @Test
  void failEndsTheSubscriptionAfterCommitting() {
    shop.send(0, 0, 3);
    var member = shop.group().onError(OnError.fail().retries(0)).forEach(this::handle);

    assertThatThrownBy(() -> shop.await(member.done())).hasRootCauseMessage("card declined");
    assertThat(shop.committed(0)).isEqualTo(1);
    assertThat(shop.describe().members()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void skipGoesOn(int parallelism) {
    shop.send(0, 0, 3);
    sendUndecodable();
    var group = shop.group().parallelism(parallelism).onError(OnError.skip().retries(1));
    shop.await(group.stopAtEnd().forEach(this::handle).done());

    assertThat(seen).containsExactlyInAnyOrder(0, 2);
    assertThat(failedAtMs).hasSize(2);
    assertThat(shop.committed(0)).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aDeadLetterHasTheOriginalBytesThePositionAndTheCause(int parallelism) {
    sendUndecodable();
    shop.send(0, 0, 3);
    var group = shop.group().parallelism(parallelism).onError(OnError.deadLetter("dead"));
    shop.await(group.stopAtEnd().forEach(this::handle).done());
    var letters = deadLetters();

    assertThat(seen).containsExactlyInAnyOrder(0, 2);
    assertThat(shop.committed(0)).isEqualTo(4);
    assertThat(letters).hasSize(2);
    assertThat(letters.get(0).value()).containsExactly(1, 2, 3);
    assertThat(letters.get(0).timestampMs()).isEqualTo(77);
    assertThat(letters.get(0).headers()).contains(Header.of("trace", "x"));
    assertThat(letters.get(1).headers())
        .containsExactlyInAnyOrder(
            Header.of("suvanto.dead.topic", "orders"),
            Header.of("suvanto.dead.partition", "0"),
            Header.of("suvanto.dead.offset", "2"),
            Header.of("suvanto.dead.group", "billing"),
            Header.of("suvanto.dead.cause", "java.lang.IllegalStateException: card declined"));
  }

  @Test
  void aFailedBatchIsDeadLetteredWhole() {
    shop.send(0, 0, 3);
    var group = shop.group().onError(OnError.deadLetter("dead").retries(0)).stopAtEnd();
    shop.await(group.forEachBatch(batch -> batch.forEach(this::handle)).done());

    assertThat(deadLetters())
        .extracting(letter -> letter.header("suvanto.dead.offset").orElseThrow().text())
        .containsExactly("0", "1", "2");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void anEntryWhoseDeadLetterIsRefusedIsNotCommitted(int parallelism) {
    shop.await(shop.sim.topic(DEAD.compacted()).ready());
    shop.send(0, 0, 1);
    shop.await(shop.topic().send(Outgoing.<String, Integer>of(null, 1).toPartition(0)));
    var member =
        shop.group()
            .parallelism(parallelism)
            .onError(OnError.deadLetter("dead"))
            .forEach(this::handle);

    assertThat(shop.await(member.whenStopped())).hasMessageContaining("dead letter was not stored");
    shop.pass();
    assertThat(shop.committed(0)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void errorsAreFailuresLikeAnyOther(int parallelism) {
    shop.send(0, 0, 1);
    var errors =
        List.of(new AssertionError(), new StackOverflowError(), new NoClassDefFoundError());
    for (var error : errors) {
      var reader =
          shop.reader()
              .parallelism(parallelism)
              .forEach(
                  entry -> {
                    throw error;
                  });

      assertThat(shop.await(reader.whenStopped()).getCause()).isSameAs(error);
    }
  }
}
