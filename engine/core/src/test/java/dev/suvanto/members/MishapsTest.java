package dev.suvanto.members;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.Subscription;
import dev.suvanto.Table;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/**
 * Every member writes, reads in one group and keeps a table, while nodes and links fail at random.
 */
class MishapsTest {
  private static final int PARTITIONS = 4;
  private static final TopicSpec<Long, Long> ORDERS =
      TopicSpec.of("orders", Codec.int64(), Codec.int64()).partitions(PARTITIONS);

  @Property(tries = 10, seed = "1", shrinking = ShrinkingMode.OFF)
  void noPartitionHasTwoOwnersAndEveryOutcomeIsTrue(@ForAll long seed) {
    new Run(seed).play();
  }

  @Test
  void equalSeedsGiveEqualRuns() {
    assertThat(new Run(5).play()).isEqualTo(new Run(5).play());
  }

  private static final class Run {
    private final Members cluster;
    private final SplittableRandom random;
    private final Map<Integer, Subscription> members = new TreeMap<>();
    private final Map<Integer, Table<Long, Long>> tables = new TreeMap<>();
    private final List<CompletableFuture<Position>> sends = new ArrayList<>();
    private final List<Long> handled = new ArrayList<>();

    Run(long seed) {
      cluster = new Members(seed);
      random = new SplittableRandom(seed);
      Members.ALL.forEach(this::open);
      cluster.until(() -> tables.values().stream().allMatch(Table::isReady));
      heal();
    }

    List<Long> play() {
      for (int mishap = 0; mishap < 6; mishap++) {
        suffer(random.nextInt(Members.ALL.size()), random.nextInt(15_000));
        work(random.nextInt(4_000), -1);
      }
      cluster.until(() -> sends.stream().allMatch(CompletableFuture::isDone));
      cluster.awaitInSync();
      var log = cluster.read(Members.GUEST, ORDERS);
      assertThat(log).doesNotHaveDuplicates();
      assertOutcomesFit(new HashSet<>(log));
      cluster.until(() -> new HashSet<>(handled).equals(new HashSet<>(log)));
      cluster.until(
          () ->
              tables.values().stream()
                  .allMatch(table -> table.isReady() && table.size() == log.size()));
      cluster.until(
          () -> members.values().stream().allMatch(member -> member.assignment().size() == 1));
      return handled;
    }

    private void suffer(int victim, long forMs) {
      int other = random.nextInt(Members.ALL.size());
      int kind = random.nextInt(7);
      switch (kind) {
        case 0 -> cluster.crash(victim);
        case 1 -> cluster.stop(victim);
        case 2 -> cluster.pause(victim, Duration.ofMillis(forMs));
        case 3 -> cluster.isolate(victim, other);
        case 4 -> cluster.cut(victim, other);
        case 5 -> Members.ALL.forEach(each -> cluster.cut(each, victim));
        default -> cluster.network.lose(0.1);
      }
      if (kind < 2) {
        members.remove(victim);
      }
      // A paused member cannot have let go yet, and does so before it handles anything more.
      work(forMs, kind == 2 ? victim : -1);
      heal();
      if (kind < 2) {
        cluster.start(victim);
        open(victim);
      }
    }

    private void heal() {
      cluster.network.heal();
      cluster.network.delay(Duration.ofMillis(1), Duration.ofMillis(10));
    }

    private void open(int member) {
      tables.put(member, cluster.on(member).table(ORDERS));
      var group = cluster.on(member).topic(ORDERS).group("billing");
      members.put(member, group.forEach(entry -> handled.add(entry.value())));
    }

    private void work(long forMs, int paused) {
      for (long end = cluster.nowMs() + forMs; cluster.nowMs() < end; cluster.advanceMs(250)) {
        var awake = members.keySet().stream().filter(member -> member != paused).toList();
        for (int member : awake) {
          long number = sends.size();
          sends.add(cluster.on(member).topic(ORDERS).send(number, number).toCompletableFuture());
        }
        assertThat(awake.stream().map(members::get).flatMap(member -> member.assignment().stream()))
            .doesNotHaveDuplicates();
      }
    }

    private void assertOutcomesFit(Set<Long> log) {
      for (int number = 0; number < sends.size(); number++) {
        var failure =
            sends
                .get(number)
                .handle((stored, why) -> Optional.ofNullable(why))
                .join()
                .map(Fault::unwrap);
        if (failure.isEmpty() || failure.get() instanceof RefusedException) {
          assertThat(log.contains((long) number))
              .as("whether the log holds %d, whose failure was %s", number, failure)
              .isEqualTo(failure.isEmpty());
        }
      }
    }
  }
}
