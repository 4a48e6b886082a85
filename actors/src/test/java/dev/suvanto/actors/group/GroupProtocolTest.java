package dev.suvanto.actors.group;

import static dev.suvanto.actors.group.SeededNode.GROUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.PartitionActivity.Kind;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Random members on a real node, whose disk and power fail at any step. */
class GroupProtocolTest {
  @Property(tries = 50, seed = "31", shrinking = ShrinkingMode.OFF)
  void neverTwoOwnersNoCommitGoesBackAndEverythingEndsUpOwned(@ForAll long seed) {
    new Run(seed).play();
  }

  @Property(tries = 3, seed = "32", shrinking = ShrinkingMode.OFF)
  void equalSeedsGiveEqualRuns(@ForAll long seed) {
    assertThat(new Run(seed).play()).isEqualTo(new Run(seed).play());
  }

  private static final class Run {
    private static final String[][] SUBSCRIPTIONS = {{"a"}, {"b"}, {"a", "b"}};

    private final SeededNode node;
    private final SplittableRandom random;
    private final List<PartitionId> partitions = new ArrayList<>();
    private final List<Probe> members = new ArrayList<>();
    private final List<CompletableFuture<Void>> requests = new ArrayList<>();

    /** The highest offset that was acknowledged, or that an owner was started from. */
    private final Map<PartitionId, Long> floors = new HashMap<>();

    private long nextOffset = 1;

    Run(long seed) {
      node = new SeededNode(seed);
      random = new SplittableRandom(seed);
      partitions.addAll(node.topic("a", 5));
      partitions.addAll(node.topic("b", 3));
    }

    GroupStatus play() {
      for (int move = 0; move < 250; move++) {
        move();
        for (int steps = random.nextInt(40); steps > 0; steps--) {
          node.scheduler.step();
        }
      }
      return healAndCheck();
    }

    private void move() {
      int dice = random.nextInt(100);
      if (dice < 40) {
        anyMember(this::commit);
      } else if (dice < 52) {
        join(SUBSCRIPTIONS[random.nextInt(SUBSCRIPTIONS.length)]).slow = random.nextBoolean();
      } else if (dice < 64) {
        anyMember(Probe::release);
      } else if (dice < 68) {
        anyMember(member -> requests.add(retire(member).leave()));
      } else if (dice < 70) {
        anyMember(member -> retire(member).die());
      } else if (dice < 73) {
        anyMember(this::hang);
      } else if (dice < 87) {
        node.scheduler.advance(Duration.ofMillis(random.nextInt(dice < 85 ? 3_000 : 90_000)));
      } else if (dice < 90) {
        node.storage.failForces(1);
      } else if (dice < 91) {
        node.storage.capacity(0);
      } else if (dice < 92) {
        node.stage.stallDisk();
      } else if (dice < 98) {
        heal();
      } else {
        crash();
      }
      // A node that fails to start stays down, until someone starts it again.
      if (node.node.started().toCompletableFuture().isCompletedExceptionally()) {
        crash();
      }
    }

    private void crash() {
      List.copyOf(members).forEach(this::retire);
      requests.clear();
      node.storage.failForces(0);
      node.crash(random.nextBoolean() ? MemoryStorage::crash : MemoryStorage::powerCut);
    }

    private void heal() {
      node.storage.failForces(0);
      node.storage.capacity(Long.MAX_VALUE);
      node.stage.resumeDisk();
    }

    private Probe join(String... topics) {
      var member = new Probe(node.groups(), GROUP, "member", topics);
      member.beforeAssigned = this::checkAssigned;
      members.add(member);
      return member;
    }

    private Probe retire(Probe member) {
      members.remove(member);
      member.beforeAssigned = assigned -> {};
      return member;
    }

    private void checkAssigned(MemberEvent.Assigned assigned) {
      assigned
          .partitions()
          .forEach(
              (partition, position) -> {
                assertThat(members)
                    .as("owners of %s", partition)
                    .noneMatch(other -> other.owned.containsKey(partition));
                long offset = position.map(LogPosition::offset).orElse(0L);
                assertThat(offset)
                    .as("start of %s", partition)
                    .isGreaterThanOrEqualTo(floors.getOrDefault(partition, 0L));
                floors.put(partition, offset);
              });
    }

    /** Offsets only rise, so a stale commit that got through would show as a step back. */
    private void commit(Probe member) {
      for (var partition : List.copyOf(member.owned.keySet())) {
        if (random.nextBoolean()) {
          long offset = nextOffset++;
          requests.add(
              member
                  .commit(partition, offset)
                  .thenRun(() -> floors.merge(partition, offset, Math::max)));
        }
      }
    }

    private void hang(Probe member) {
      member.owned.keySet().stream()
          .limit(1)
          .forEach(own -> member.membership.report(own, new PartitionActivity(Kind.HANDLER, 0, 0)));
    }

    private void anyMember(Consumer<Probe> action) {
      if (!members.isEmpty()) {
        action.accept(members.get(random.nextInt(members.size())));
      }
    }

    private GroupStatus healAndCheck() {
      heal();
      node.advanceSeconds(30);
      if (node.node.started().toCompletableFuture().isCompletedExceptionally()) {
        crash();
      }
      join("a", "b");
      for (var member : members) {
        member.slow = false;
        member.release();
        partitions.forEach(
            partition -> member.membership.report(partition, PartitionActivity.IDLE));
      }
      node.advanceSeconds(30);
      assertThat(members.stream().flatMap(member -> member.failure.stream()).map(Fault::kind))
          .as("why members ended")
          .allMatch(Fault.Kind.DISK_FULL::equals);
      members.removeIf(member -> member.failure.isPresent());

      assertThat(requests).allMatch(CompletableFuture::isDone);
      assertThat(members.stream().flatMap(member -> member.owned.keySet().stream()))
          .containsExactlyInAnyOrderElementsOf(partitions);
      for (var giver : members) {
        for (var taker : members) {
          if (giver.owned.size() > taker.owned.size() + 1) {
            assertThat(giver.owned.keySet()).noneMatch(own -> taker.topics.contains(own.topic()));
          }
        }
      }
      var status = node.describe();
      assertThat(status.members()).hasSameSizeAs(members);

      node.powerCut();
      floors.forEach(
          (partition, floor) ->
              assertThat(node.committed(partition).orElse(0L)).isGreaterThanOrEqualTo(floor));
      return status;
    }
  }
}
