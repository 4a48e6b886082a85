package dev.suvanto.reading;

import static dev.suvanto.reading.Shop.range;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.OnError;
import dev.suvanto.Outgoing;
import org.junit.jupiter.api.Test;

class ParallelismTest {
  private final Shop shop = new Shop(1, "suvanto.consumer.look-ahead = 4", Shop.orders(1));
  private final Gate gate = new Gate(shop);

  private void send(String... keys) {
    shop.await(
        shop.topic()
            .sendAll(range(0, keys.length).stream().map(i -> Outgoing.of(keys[i], i)).toList()));
  }

  @Test
  void keysGoSideBySideAndEachInOrder() {
    send("a", "a", "b", "c", "d");
    shop.group().parallelism(3).forEachAsync(gate);

    assertThat(gate.inFlight()).containsExactlyInAnyOrder(0, 2, 3);
    gate.finish(2);
    assertThat(gate.inFlight()).containsExactlyInAnyOrder(0, 3, 4);
    gate.finish(0);
    assertThat(gate.inFlight()).containsExactlyInAnyOrder(1, 3, 4);
  }

  @Test
  void onlyTheFinishedPrefixIsCommitted() {
    send("a", "b", "c", "d");
    shop.group().parallelism(4).forEachAsync(gate);
    gate.finish(0, 2, 3);
    shop.pass();
    assertThat(shop.committed(0)).isEqualTo(1);

    gate.finish(1);
    shop.pass();
    assertThat(shop.committed(0)).isEqualTo(4);
  }

  @Test
  void getsOnlySoFarAheadOfASlowEntry() {
    shop.send(0, 0, 100);
    shop.group()
        .parallelism(2)
        .forEachAsync(
            entry -> {
              var held = gate.apply(entry);
              return entry.value() == 0 ? held : completedFuture(null);
            });
    shop.pass();
    assertThat(gate.started).hasSize(8);

    gate.finish(0);
    assertThat(gate.started).containsExactlyInAnyOrderElementsOf(range(0, 100));
  }

  @Test
  void aDrainClosesTheGapsSoThatNothingRepeats() {
    send("a", "a", "b", "b", "a");
    var member = shop.group().parallelism(2).forEachAsync(gate);
    assertThat(gate.inFlight()).containsExactlyInAnyOrder(0, 2);
    var drained = member.drain();
    gate.open();
    shop.await(drained);

    assertThat(gate.started).containsExactlyInAnyOrder(0, 1, 2);
    assertThat(shop.readToEnd(shop.group())).containsExactly(3, 4);
  }

  @Test
  void aKeyWaitsForItsRetryAndIsNeverOvertakenAfterAStop() {
    send("a", "a", "b");
    var member =
        shop.group().parallelism(2).onError(OnError.stopPartition().retries(1)).forEachAsync(gate);
    gate.fail(0);
    gate.finish(2);
    assertThat(gate.inFlight()).isEmpty();
    shop.pass();
    gate.fail(0);
    shop.await(member.whenStopped());
    shop.pass();

    assertThat(gate.started).containsExactlyInAnyOrder(0, 2, 0);
    assertThat(shop.committed(0)).isZero();
    gate.open();
    member.resume();
    shop.pass();
    assertThat(shop.committed(0)).isEqualTo(3);
  }

  @Test
  void aDrainDoesNotWaitForABackOff() {
    send("a", "b");
    var forever = OnError.stopPartition().retries(Integer.MAX_VALUE);
    var member = shop.group().parallelism(2).onError(forever).forEachAsync(gate);
    gate.finish(0);
    gate.fail(1);
    shop.await(member.drain());

    assertThat(shop.committed(0)).isEqualTo(1);
  }
}
