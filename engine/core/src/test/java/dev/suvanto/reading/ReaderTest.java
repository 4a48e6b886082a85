package dev.suvanto.reading;

import static dev.suvanto.reading.Shop.FIRST;
import static dev.suvanto.reading.Shop.SECOND;
import static dev.suvanto.reading.Shop.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Entry;
import dev.suvanto.Handler;
import dev.suvanto.OnError;
import dev.suvanto.Outgoing;
import dev.suvanto.PartitionProgress;
import dev.suvanto.ReadFailedException;
import dev.suvanto.RefusedException;
import dev.suvanto.Start;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ReaderTest {
  private final Shop shop = new Shop(2);
  private final List<Integer> seen = new ArrayList<>();
  private final Handler<Entry<String, Integer>> note = entry -> seen.add(entry.value());

  @Test
  void readsWhatIsStoredAndThenWhatArrives() {
    shop.send(0, 0, 3);
    shop.reader().forEach(note);
    shop.sim.settle();
    shop.send(1, 3, 5);
    shop.sim.settle();

    assertThat(seen).isEqualTo(range(0, 5));
  }

  @Test
  void anEntryCarriesAllThatWasSent() {
    var sent = Outgoing.of("ada", 7).at(Instant.ofEpochMilli(55)).header("trace", "x");
    shop.await(shop.topic().send(sent.toPartition(1)));
    var entries = new ArrayList<Entry<String, Integer>>();
    shop.await(shop.reader().stopAtEnd().forEach(entries::add).done());

    assertThat(entries).containsExactly(new Entry<>("orders", 1, 0, 55, "ada", 7, sent.headers()));
  }

  @Test
  void readsOnlyTheChosenPartitions() {
    shop.send(0, 0, 3);
    shop.send(1, 3, 5);

    assertThat(shop.readToEnd(shop.reader().partitions(1))).containsExactly(3, 4);
    assertThatThrownBy(() -> shop.readToEnd(shop.reader().partitions(2)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("has no partition 2");
  }

  @Test
  void startsAtAnOffsetATimeOrTheNewest() {
    for (int value = 0; value < 5; value++) {
      shop.await(
          shop.topic()
              .send(Outgoing.of("k", value).toPartition(0).at(Instant.ofEpochSecond(value))));
    }
    var reader = shop.reader().partitions(0);

    assertThat(shop.readToEnd(reader.startAt(Start.offset(3)))).containsExactly(3, 4);
    assertThat(shop.readToEnd(reader.startAt(Start.time(Instant.ofEpochMilli(1500)))))
        .containsExactly(2, 3, 4);
    assertThatThrownBy(() -> shop.readToEnd(reader.startAt(Start.offset(6))))
        .hasMessageContaining("the log ends at 5");

    shop.await(reader.startAt(Start.newest()).forEach(note).ready());
    shop.send(0, 5, 6);
    shop.sim.settle();
    assertThat(seen).containsExactly(5);
  }

  @Test
  void stopsWhereTheLogEndedAtItsStart() {
    shop.send(0, 0, 3);
    var gate = new Gate(shop);
    var reader = shop.reader().stopAtEnd().forEachAsync(gate);
    reader.pause();
    shop.await(reader.ready());
    shop.send(0, 3, 6);
    shop.send(1, 6, 9);
    gate.open();
    reader.resume();
    shop.await(reader.done());

    assertThat(gate.started).containsExactly(0, 1, 2);
  }

  @Test
  void followsPartitionsThatAreAddedLater() {
    var reader = shop.reader().startAt(Start.newest()).forEach(note);
    shop.await(reader.ready());
    shop.await(shop.sim.engine().admin().addPartitions("orders", 3, true));
    shop.send(2, 0, 2);
    shop.sim.settle();

    assertThat(seen).containsExactly(0, 1);
    assertThat(reader.assignment()).hasSize(3);
  }

  @Test
  void aPauseFromTheHandlerComesBeforeTheNextEntry() {
    shop.send(0, 0, 5);
    var reader =
        shop.reader()
            .forEachSteering(
                (entry, self) -> {
                  seen.add(entry.value());
                  if (entry.value() == 1) {
                    self.pause(FIRST);
                  }
                });
    shop.pass();
    shop.send(1, 10, 11);
    shop.pass();

    assertThat(seen).containsExactly(0, 1, 10);
    assertThat(reader.status())
        .containsExactly(
            new PartitionProgress(
                FIRST, PartitionProgress.State.PAUSED, OptionalLong.of(2), Optional.empty()),
            new PartitionProgress(
                SECOND, PartitionProgress.State.READING, OptionalLong.of(1), Optional.empty()));

    reader.resume(FIRST);
    shop.pass();
    assertThat(seen).containsExactly(0, 1, 10, 2, 3, 4);
  }

  @Test
  void aSeekDropsWhatWasFetchedAndABadOneChangesNothing() {
    shop.send(0, 0, 6);
    var gate = new Gate(shop);
    var reader = shop.reader().forEachAsync(gate);
    gate.finish(0);
    var moved = reader.seek(FIRST, Start.offset(4));
    gate.finish(1);
    shop.await(moved);
    var refused = reader.seek(FIRST, Start.offset(99));
    gate.open();

    assertThatThrownBy(() -> shop.await(refused)).isInstanceOf(ReadFailedException.class);
    shop.pass();
    assertThat(gate.started).containsExactly(0, 1, 4, 5);
  }

  @Test
  void batchesHoldOnePartitionEachUpToTheLimit() {
    var small = new Shop(1, "suvanto.consumer.max-batch-entries = 4", Shop.orders(2));
    small.send(0, 0, 6);
    small.send(1, 6, 7);
    var batches = new ArrayList<List<Integer>>();
    small.await(
        small
            .reader()
            .stopAtEnd()
            .forEachBatch(batch -> batches.add(batch.stream().map(Entry::value).toList()))
            .done());

    assertThat(batches).containsExactlyInAnyOrder(range(0, 4), range(4, 6), range(6, 7));
  }

  @Test
  void aSlowHandlerIsSharedAmongPartitions() {
    shop.send(0, 0, 50);
    shop.send(1, 50, 100);
    var gate = new Gate(shop);
    shop.reader().forEachAsync(gate);
    for (int i = 0; i < 4; i++) {
      shop.pass();
      gate.finish(gate.inFlight().get(0));
    }

    assertThat(gate.started).contains(0, 1, 50, 51);
  }

  @Test
  void failsWhenItsTopicIsDeleted() {
    var reader = shop.reader().forEach(note);
    shop.await(reader.ready());
    shop.await(shop.sim.engine().admin().deleteTopic("orders"));

    assertThatThrownBy(() -> shop.await(reader.done()))
        .isInstanceOf(ReadFailedException.class)
        .hasMessageContaining("cannot read orders-");
  }

  @Test
  void aReaderThatTheEngineCutsShortDoesNotClaimToHaveEnded() {
    shop.send(0, 0, 2);
    var bounded = shop.reader().stopAfter(3).forEach(note);
    var endless = shop.reader().forEach(note);
    shop.sim.settle();
    shop.sim.restart();

    shop.await(endless.done());
    assertThatThrownBy(() -> shop.await(bounded.done())).hasMessageContaining("engine closed");
  }

  @Test
  void badOptionsAreRefusedAtOnce() {
    var reader = shop.reader();
    List<Runnable> mistakes =
        List.of(
            () -> reader.parallelism(0),
            () -> reader.stopAfter(-1),
            () -> reader.partitions(),
            () -> reader.partitions(-1),
            () -> reader.parallelism(2).source(),
            () -> reader.onError(OnError.deadLetter("orders")).forEach(note),
            () -> shop.group().and(shop.spec),
            () -> shop.group().deadline(Duration.ZERO),
            () -> OnError.skip().retries(-1));

    assertThat(mistakes)
        .allSatisfy(
            mistake ->
                assertThatThrownBy(mistake::run).isInstanceOf(IllegalArgumentException.class));
  }
}
