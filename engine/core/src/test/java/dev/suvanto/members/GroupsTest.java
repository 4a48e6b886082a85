package dev.suvanto.members;

import static dev.suvanto.members.Members.GUEST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Entry;
import dev.suvanto.Outgoing;
import dev.suvanto.Start;
import dev.suvanto.Subscription;
import dev.suvanto.TopicPartition;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** Groups whose members and coordinators are on different nodes. */
class GroupsTest {
  private static final String GROUP = "billing";
  private static final int PARTITIONS = 4;
  private static final TopicSpec<String, Long> ORDERS =
      TopicSpec.of("orders", Codec.utf8(), Codec.int64()).partitions(PARTITIONS);

  private static final class Run {
    final Members cluster;
    final Map<Integer, Subscription> members = new TreeMap<>();
    final List<Long> handled = new ArrayList<>();

    /** For each partition, the members that handled its records, with repeats left out. */
    final Map<Integer, List<Integer>> handlers = new TreeMap<>();

    long sent;

    Run(long seed) {
      cluster = new Members(seed);
      cluster.await(cluster.on(GUEST).topic(ORDERS).ready());
      cluster.awaitInSync();
      cluster.network.delay(Duration.ofMillis(1), Duration.ofMillis(4));
    }

    Subscription join(int member) {
      var subscription =
          cluster
              .on(member)
              .topic(ORDERS)
              .group(GROUP)
              .member("on-" + member)
              .forEach(entry -> note(member, entry));
      members.put(member, subscription);
      cluster.await(subscription.ready());
      awaitBalance();
      return subscription;
    }

    private void note(int member, Entry<String, Long> entry) {
      handled.add(entry.value());
      var turns = handlers.computeIfAbsent(entry.partition(), first -> new ArrayList<>());
      if (turns.isEmpty() || turns.get(turns.size() - 1) != member) {
        turns.add(member);
      }
    }

    void send(int from) {
      for (int partition = 0; partition < PARTITIONS; partition++) {
        cluster.on(from).topic(ORDERS).send(Outgoing.of("k", sent++).toPartition(partition));
      }
    }

    /** Sends all the while, and checks at each step that no partition has two owners. */
    void work(int from, long forMs) {
      for (long end = cluster.nowMs() + forMs; cluster.nowMs() < end; cluster.advanceMs(200)) {
        send(from);
        assertThat(owned()).doesNotHaveDuplicates();
      }
    }

    List<TopicPartition> owned() {
      return members.values().stream().flatMap(member -> member.assignment().stream()).toList();
    }

    void awaitBalance() {
      cluster.until(
          () ->
              owned().size() == PARTITIONS
                  && members.values().stream()
                      .allMatch(
                          member -> member.assignment().size() >= PARTITIONS / members.size()));
    }

    void awaitAllHandled() {
      cluster.until(() -> new HashSet<>(handled).size() == sent);
    }

    GroupDescription describe(int member) {
      return cluster.await(cluster.on(member).admin().describeGroup(GROUP));
    }
  }

  enum Loss {
    CRASH,
    STOP,
    PAUSE,
    CUT_OFF
  }

  @Property(tries = 16, seed = "1", shrinking = ShrinkingMode.OFF)
  void membersKeepTheirPartitionsAndPositionsThroughAFailover(
      @ForAll long seed, @ForAll Loss loss) {
    var run = new Run(seed);
    int coordinator = run.cluster.coordinatorOf(GROUP);
    run.join(GUEST);
    run.join(Members.storingBeside(coordinator));
    run.work(GUEST, 2_000);
    var before = run.describe(GUEST).members();
    switch (loss) {
      case CRASH -> run.cluster.crash(coordinator);
      case STOP -> run.cluster.stop(coordinator);
      case PAUSE -> run.cluster.pause(coordinator, Duration.ofSeconds(12));
      case CUT_OFF -> run.cluster.isolate(coordinator);
    }
    run.work(GUEST, 20_000);
    run.awaitAllHandled();
    run.cluster.advanceMs(2_000);

    var after = run.describe(GUEST);
    assertThat(after.members()).isEqualTo(before);
    assertThat(after.evictions()).isEmpty();
    assertThat(after.lag()).isZero();
    assertThat(run.handled).doesNotHaveDuplicates();
    assertThat(run.handlers.values()).allSatisfy(turns -> assertThat(turns).hasSize(1));
  }

  enum Cut {
    BOTH_WAYS,
    DEAF,
    MUTE,
    WITH_THE_COORDINATOR
  }

  @Property(tries = 12, seed = "2", shrinking = ShrinkingMode.OFF)
  void aMemberThatIsCutOffStopsBeforeItsPartitionsMove(@ForAll long seed, @ForAll Cut cut) {
    var run = new Run(seed);
    int coordinator = run.cluster.coordinatorOf(GROUP);
    int other = Members.storingBeside(coordinator);
    var guest = run.join(GUEST);
    var survivor = run.join(other);
    run.work(other, 1_000);
    switch (cut) {
      case BOTH_WAYS -> run.cluster.isolate(GUEST);
      case DEAF -> Members.STORING.forEach(member -> run.cluster.cut(member, GUEST));
      case MUTE -> Members.STORING.forEach(member -> run.cluster.cut(GUEST, member));
      case WITH_THE_COORDINATOR -> run.cluster.isolate(GUEST, coordinator);
    }
    run.work(other, 8_500);
    assertThat(guest.assignment()).isEmpty();
    assertThat(survivor.assignment()).hasSize(2);
    run.work(other, 10_000);
    assertThat(survivor.assignment()).hasSize(PARTITIONS);

    run.cluster.network.heal();
    run.work(other, 8_000);
    assertThat(guest.assignment()).hasSize(2);
    run.awaitAllHandled();
  }

  @Property(tries = 5, seed = "3", shrinking = ShrinkingMode.OFF)
  void aMemberThatWakesFromAPauseHandlesNothingThatHasMoved(@ForAll long seed) {
    var run = new Run(seed);
    int other = run.cluster.coordinatorOf(GROUP);
    var begun = new ArrayList<Long>();
    var gate = new CompletableFuture<Void>();
    var sleeper =
        run.cluster
            .on(GUEST)
            .topic(ORDERS)
            .group(GROUP)
            .forEachAsync(
                entry -> {
                  begun.add(entry.value());
                  return gate;
                });
    run.cluster.await(sleeper.whenAssigned());
    run.work(other, 1_000);
    var inFlight = List.copyOf(begun);
    run.cluster.pause(GUEST, Duration.ofSeconds(20));
    gate.complete(null);
    var survivor = run.join(other);
    assertThat(survivor.assignment()).hasSize(PARTITIONS);
    run.awaitAllHandled();

    run.cluster.until(() -> survivor.assignment().size() == 2 && sleeper.assignment().size() == 2);
    run.cluster.advanceMs(2_000);
    assertThat(begun).isNotEmpty().isEqualTo(inFlight);
    assertThat(run.describe(GUEST).lag()).isZero();
  }

  @Test
  void aNewCoordinatorGivesADeadMemberOneSessionAndNoMore() {
    var run = new Run(4);
    int coordinator = run.cluster.coordinatorOf(GROUP);
    var guest = run.join(GUEST);
    run.join(coordinator);
    run.cluster.crash(coordinator);
    run.cluster.until(() -> !List.of(coordinator, -1).contains(run.cluster.coordinatorOf(GROUP)));
    run.cluster.advanceMs(9_000);
    assertThat(guest.assignment()).hasSize(2);
    run.cluster.advanceMs(3_000);
    assertThat(guest.assignment()).hasSize(PARTITIONS);
    assertThat(run.describe(GUEST).evictions())
        .singleElement()
        .satisfies(eviction -> assertThat(eviction.why()).contains("no heartbeat"));
  }

  @Test
  void aRestartedNodesMembersAreDroppedAtOnce() {
    var run = new Run(5);
    var survivor = run.join(0);
    run.join(GUEST);
    run.cluster.crash(GUEST);
    run.cluster.start(GUEST);
    run.cluster.advanceMs(200);
    assertThat(survivor.assignment()).hasSize(PARTITIONS);
    assertThat(run.describe(GUEST).evictions())
        .singleElement()
        .satisfies(eviction -> assertThat(eviction.why()).isEqualTo("its node was restarted"));
  }

  @Test
  void drainingDuringAFailoverStoresTheLastPosition() {
    var run = new Run(6);
    var guest = run.join(GUEST);
    run.send(GUEST);
    run.awaitAllHandled();
    run.cluster.crash(run.cluster.coordinatorOf(GROUP));
    run.cluster.await(guest.drain());
    var group = run.describe(GUEST);
    assertThat(group.members()).isEmpty();
    assertThat(group.lag()).isZero();
  }

  @Test
  void anyMemberDescribesListsResetsAndDeletes() {
    var run = new Run(7);
    var cluster = run.cluster;
    var guest = run.join(GUEST);
    run.send(GUEST);
    run.awaitAllHandled();
    guest.pause();
    cluster.advanceMs(2_000);
    for (int member : Members.ALL) {
      assertThat(run.describe(member).partitions())
          .hasSize(PARTITIONS)
          .allSatisfy(row -> assertThat(row.state()).isEqualTo(GroupDescription.State.PAUSED));
      assertThat(cluster.await(cluster.on(member).admin().listGroups())).containsExactly(GROUP);
      assertThatThrownBy(() -> cluster.await(cluster.on(member).admin().deleteGroup(GROUP)))
          .hasMessageContaining("it has members");
    }
    cluster.await(guest.drain());
    cluster.crash(cluster.coordinatorOf(GROUP));
    cluster.advanceMs(2_000);
    var admin = cluster.on(GUEST).admin();
    assertThat(cluster.await(admin.resetGroup(GROUP, Start.oldest())).lag()).isEqualTo(PARTITIONS);
    cluster.await(admin.deleteGroup(GROUP));
    assertThat(cluster.await(admin.listGroups())).isEmpty();
  }

  @Test
  void aNodeThatIsCutOffStillCloses() {
    var run = new Run(8);
    int coordinator = run.cluster.coordinatorOf(GROUP);
    run.join(coordinator);
    run.send(coordinator);
    run.awaitAllHandled();
    run.cluster.isolate(coordinator);
    run.send(coordinator);
    long startMs = run.cluster.nowMs();
    run.cluster.stop(coordinator);
    assertThat(run.cluster.nowMs() - startMs).isLessThan(45_000);
  }
}
