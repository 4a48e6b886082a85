package dev.suvanto.members;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.Bookmark;
import dev.suvanto.actors.group.Claim;
import dev.suvanto.actors.group.GroupService;
import dev.suvanto.actors.group.MemberEvent;
import dev.suvanto.actors.group.MemberSpec;
import dev.suvanto.actors.group.Membership;
import dev.suvanto.actors.group.TaskId;
import dev.suvanto.actors.group.TaskSet;
import dev.suvanto.actors.group.TaskSpec;
import dev.suvanto.actors.group.Transactor;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.ClassicCall;
import dev.suvanto.actors.group.classic.ClassicError;
import dev.suvanto.actors.group.classic.ClassicMember;
import dev.suvanto.actors.group.classic.Identity;
import dev.suvanto.actors.partition.LogPosition;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.util.ByteString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks, staged positions and Kafka's members, where several nodes make a difference. */
class CoordinatorTest {
  private static final String GROUP = "job";
  private static final TaskSpec TASKS =
      new TaskSpec(List.of(new TaskSet("join", List.of("orders", "payments"), 1)), Set.of());

  /** Runs tasks on one node, and notes those that it was given with no copy at hand. */
  private static final class Worker {
    final Set<TaskId> active = new LinkedHashSet<>();
    final Set<TaskId> cold = new LinkedHashSet<>();
    final Membership membership;
    Set<TaskId> standbys = Set.of();

    Worker(Members cluster, int member) {
      membership =
          cluster
              .node(member)
              .groups()
              .join(
                  GROUP, new MemberSpec("on-" + member, TASKS, Duration.ofMinutes(1)), this::hear);
    }

    private void hear(MemberEvent event) {
      if (event instanceof MemberEvent.Assigned assigned) {
        var tasks = assigned.partitions().keySet().stream().map(TASKS::taskOf).toList();
        active.addAll(tasks);
        tasks.stream().filter(task -> !standbys.contains(task)).forEach(cold::add);
      } else if (event instanceof MemberEvent.Standby standby) {
        standbys = standby.tasks();
        assertThat(standbys).noneMatch(active::contains);
      } else {
        var gone =
            event instanceof MemberEvent.Revoke revoke
                ? revoke.partitions()
                : ((MemberEvent.Lost) event).partitions();
        gone.forEach(partition -> active.remove(TASKS.taskOf(partition)));
        membership.release(gone);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void tasksRunBesideTheirInputAndFailOverToTheirStandbys(long seed) {
    var cluster = new Members(seed);
    for (var topic : List.of("orders", "payments")) {
      cluster.await(cluster.node(0).catalog().createTopic(topic, 6, Map.of()));
    }
    cluster.awaitInSync();
    var workers = new TreeMap<Integer, Worker>();

    Members.STORING.forEach(member -> workers.put(member, new Worker(cluster, member)));
    cluster.until(
        () ->
            workers.values().stream()
                .allMatch(each -> each.active.size() == 2 && each.standbys.size() == 2));
    cluster.advanceMs(1_000);

    var placements = cluster.await(cluster.node(Members.GUEST).groups().placements(GROUP));
    assertThat(placements).hasSize(6);
    placements.forEach(
        (task, placement) -> {
          var owner = placement.owner().orElseThrow();
          assertThat(owner.memberName())
              .isEqualTo("on-" + cluster.leaderOf("orders", task.index()));
          assertThat(placement.standbys())
              .singleElement()
              .matches(host -> host.nodeId() != owner.nodeId());
        });

    int victim = cluster.coordinatorOf(GROUP);
    cluster.crash(victim);
    workers.remove(victim);
    workers.values().forEach(each -> each.cold.clear());
    cluster.until(
        () ->
            workers.values().stream()
                .allMatch(each -> each.active.size() == 3 && each.standbys.size() == 3));
    assertThat(workers.values()).allSatisfy(each -> assertThat(each.cold).isEmpty());
  }

  @Test
  void aStagedPositionOutlivesItsCoordinator() {
    var cluster = new Members(1);
    var partition =
        cluster.await(cluster.node(0).catalog().createTopic("orders", 1, Map.of())).partition(0);
    cluster.awaitInSync();
    for (int member : Members.ALL) {
      ((GroupService) cluster.node(member).groups())
          .consult((by, group) -> CompletableFuture.completedStage(true));
    }
    var groups = cluster.node(Members.GUEST).groups();
    cluster.await(
        groups.stage(
            Claim.none(GROUP),
            new Transactor("copy", 1, (short) 0),
            Map.of(partition, LogPosition.at(7))));
    cluster.crash(cluster.coordinatorOf(GROUP));
    assertThat(cluster.await(groups.positions(GROUP)).undecided()).containsExactly(partition);
    cluster.await(groups.settle(GROUP, 1, (short) 0, true, 0));
    assertThat(cluster.await(groups.positions(GROUP)).committed())
        .containsEntry(partition, new Bookmark(LogPosition.at(7), ""));
  }

  @Test
  void aKafkaMemberOutlivesItsCoordinatorAndACutOffOneConfirmsNothing() {
    var cluster = new Members(1);
    var groups = cluster.node(Members.GUEST).groups().classic();
    var offers = List.of(new ClassicMember.Offer("range", ByteString.emptyByteString()));
    var member =
        new ClassicMember(Identity.NONE, "client", "/host", 600_000, 600_000, "consumer", offers);
    var joined =
        (ClassicAnswer.Joined)
            cluster.await(groups.call(GROUP, new ClassicCall.Join(member, false, false)));
    var beat =
        new ClassicCall.Heartbeat(
            new Identity(joined.memberId(), Optional.empty()), joined.generation());

    int before = cluster.coordinatorOf(GROUP);
    cluster.isolate(before);
    assertThatThrownBy(
            () -> cluster.await(cluster.node(before).groups().classic().call(GROUP, beat)))
        .isInstanceOf(Fault.class);
    assertThat(cluster.await(groups.call(GROUP, beat)))
        .isEqualTo(new ClassicAnswer.Verdict(ClassicError.NONE));
    assertThat(cluster.coordinatorOf(GROUP)).isNotEqualTo(before);
  }
}
