package dev.suvanto.reading;

import static dev.suvanto.reading.Shop.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.CommitMode;
import dev.suvanto.Durability;
import dev.suvanto.Entry;
import dev.suvanto.Handler;
import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.Subscription;
import dev.suvanto.TopicPartition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Partitions moving between members, with the faults that other systems have shipped there. */
class HandOverTest {
  private final Shop shop = new Shop(2);
  private final Gate gate = new Gate(shop);
  private final List<Integer> seen = new ArrayList<>();
  private final Handler<Entry<String, Integer>> note = entry -> seen.add(entry.value());

  /** Finds the partition that a first member has to give to a second. */
  private int partitionThatMoves() {
    var probe = shop.topic().group("probe");
    shop.await(probe.forEach(entry -> {}).whenAssigned(held -> held.size() == 2));
    return shop.await(probe.forEach(entry -> {}).whenAssigned()).iterator().next().partition();
  }

  @Test
  void bufferedEntriesOfAPartitionThatLeavesAndReturnsAreHandledOnce() {
    int moving = partitionThatMoves();
    shop.send(moving, 0, 5);
    var x = shop.group().forEachAsync(gate);
    gate.finish(0);
    var y = shop.group().forEach(note);
    y.pause();
    shop.pass();
    assertThat(y.assignment()).as("while an entry is in flight").isEmpty();

    gate.finish(1);
    assertThat(y.assignment()).containsExactly(new TopicPartition("orders", moving));
    assertThat(shop.committed(moving)).isEqualTo(2);
    assertThat(gate.inFlight()).isEmpty();

    gate.open();
    shop.await(y.drain());
    shop.await(x.whenAssigned(held -> held.size() == 2));
    shop.pass();
    assertThat(gate.started).isEqualTo(range(0, 5));
    assertThat(seen).isEmpty();
  }

  @Test
  void aMemberThatLeavesMidRoundDelaysNobody() {
    var x = shop.group().forEach(note);
    shop.await(x.whenAssigned());
    var y = shop.group().forEach(note);
    shop.await(y.ready());
    var z = shop.group().forEach(note);
    y.drain();
    shop.sim.settle();

    assertThat(x.assignment()).hasSize(1);
    assertThat(z.assignment()).hasSize(1).doesNotContainAnyElementsOf(x.assignment());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aHungMemberLosesItsPartitionsAndItsLateCommitDoesNotCount(int parallelism) {
    int staying = 1 - partitionThatMoves();
    for (int value = 0; value < 9; value++) {
      shop.await(shop.topic().send(Outgoing.of("k", value).toPartition(staying)));
    }
    var hung =
        shop.group().parallelism(parallelism).deadline(Duration.ofSeconds(30)).forEachAsync(gate);
    gate.finish(0, 1, 2, 3);
    var other = shop.group().forEach(note);
    shop.sim.advance(Duration.ofSeconds(25));
    assertThat(other.assignment()).as("the idle partition moves at once").hasSize(1);
    assertThat(seen).isEmpty();

    shop.sim.advance(Duration.ofSeconds(15));
    assertThat(seen).isEqualTo(range(4, 9));
    assertThat(hung.assignment()).isEmpty();
    assertThat(shop.describe().evictions().get(0).why()).contains("orders-" + staying, "4");

    gate.finish(4);
    shop.await(hung.whenAssigned());
    shop.pass();
    assertThat(gate.started).isEqualTo(range(0, 5));
    assertThat(shop.committed(staying)).isEqualTo(9);
  }

  @Test
  void aSlowMemberThatGetsOnIsNotHung() {
    shop.send(0, 0, 10);
    shop.group().deadline(Duration.ofSeconds(30)).forEachAsync(gate);
    for (int value = 0; value < 10; value++) {
      shop.sim.advance(Duration.ofSeconds(20));
      gate.finish(value);
    }
    shop.sim.advance(Duration.ofMinutes(2));

    assertThat(shop.describe().evictions()).isEmpty();
  }

  @Test
  void readingToTheEndWaitsForADeadMembersPartitions() {
    shop.send(0, 0, 3);
    shop.send(1, 3, 6);
    var dead = shop.group().forEach(entry -> {});
    dead.pause();
    shop.await(dead.ready());
    dead.abandon();

    assertThat(shop.readToEnd(shop.group())).containsExactlyInAnyOrderElementsOf(range(0, 6));
    assertThatThrownBy(() -> shop.await(dead.done())).hasMessageContaining("abandoned");
  }

  @Test
  void membersThatReadToTheEndTogetherAllEnd() {
    shop.send(0, 0, 3);
    shop.send(1, 3, 6);
    range(0, 3).stream()
        .map(i -> shop.group().stopAtEnd().forEach(note))
        .toList()
        .forEach(member -> shop.await(member.done()));

    assertThat(seen).containsExactlyInAnyOrderElementsOf(range(0, 6));
  }

  @ParameterizedTest
  @ValueSource(strings = {"AFTER", "BEFORE", "BY_HAND"})
  void aGroupThatWasAheadOfAPowerCutReadsTheNewRecords(CommitMode mode) {
    var spec = Shop.orders(1).durability(Durability.MEMORY).setting("flush.ms", "3600000");
    int cuts = 0;
    for (long seed = 0; seed < 6; seed++) {
      var frail = new Shop(seed, "", spec);
      frail.send(0, 0, 6);
      frail.sim.restart();
      range(6, 9).forEach(value -> frail.send(0, value, value + 1));
      var member = frail.group().commit(mode).forEach(entry -> {});
      frail.pass();
      if (mode == CommitMode.BY_HAND) {
        frail.await(member.commit(new Position("orders", 0, 8)));
      }
      assertThat(frail.committed(0)).isEqualTo(9);

      frail.sim.powerCut();
      int lost = 9 - frail.readToEnd(frail.reader()).size();
      frail.send(0, 100, 103);
      assertThat(frail.readToEnd(frail.group())).containsExactly(100, 101, 102);
      assertThat(frail.committed(0)).isEqualTo(12 - lost);
      cuts += Math.min(lost, 1);
    }
    assertThat(cuts).isPositive();
  }

  /** However members come, go and pause, each key's entries are handled once and in order. */
  @Property(tries = 40, seed = "7")
  void churnNeitherRepeatsNorSkipsNorReorders(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    var busy =
        new Shop(seed, "suvanto.consumer { fetch-size = 200, buffer-size = 500 }", Shop.orders(4));
    var sent = new TreeMap<String, List<Integer>>();
    var handled = new TreeMap<String, List<Integer>>();
    Handler<Entry<String, Integer>> handler =
        entry -> handled.computeIfAbsent(entry.key(), key -> new ArrayList<>()).add(entry.value());
    var members = new ArrayList<Subscription>();
    for (int value = 0; value < 400; value++) {
      String key = "k" + random.nextInt(12);
      sent.computeIfAbsent(key, first -> new ArrayList<>()).add(value);
      busy.topic().send(key, value);
      int move = random.nextInt(30);
      if (move == 0 || members.isEmpty()) {
        members.add(busy.group().parallelism(random.nextBoolean() ? 1 : 3).forEach(handler));
      } else if (move == 1) {
        members.remove(random.nextInt(members.size())).drain();
      } else if (move == 2) {
        members.get(random.nextInt(members.size())).pause();
      } else if (move < 5) {
        members.get(random.nextInt(members.size())).resume();
      }
      for (int steps = random.nextInt(20); steps > 0; steps--) {
        busy.sim.scheduler().step();
      }
    }
    members.forEach(Subscription::resume);
    busy.group().forEach(handler);
    busy.pass();

    assertThat(handled).isEqualTo(sent);
    assertThat(busy.describe().lag()).isZero();
  }
}
