package dev.suvanto.streams.run;

import dev.suvanto.ReadFailedException;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.MemberEvent;
import dev.suvanto.actors.group.MemberSpec;
import dev.suvanto.actors.group.Membership;
import dev.suvanto.actors.group.TaskId;
import dev.suvanto.actors.group.TaskSet;
import dev.suvanto.actors.group.TaskSpec;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.streams.plan.Names;
import dev.suvanto.streams.plan.Section;
import dev.suvanto.streams.plan.Vertex;
import dev.suvanto.streams.state.local.NodeState;
import dev.suvanto.streams.task.Setup;
import dev.suvanto.streams.task.Task;
import dev.suvanto.streams.task.Turns;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * This node's member of a pipeline's group, and the tasks that it is given. For the job's actor.
 */
final class Crew {
  /** A task's actor on this node. One that is leaving is followed by a new one, if need be. */
  private static final class Post {
    final Task task;
    boolean owns;
    boolean leaving;

    Post(Task task) {
      this.task = task;
    }
  }

  final CompletableFuture<Void> joined = new CompletableFuture<>();
  private final Setup setup;
  private final Turns turns;
  private final Consumer<ReadFailedException> onGivingUp;
  private final TaskSpec spec;
  private final Membership membership;
  private final Map<TaskId, Post> posts = new LinkedHashMap<>();
  private final Set<TaskId> owned = new LinkedHashSet<>();
  private final Set<TaskId> followed = new LinkedHashSet<>();
  private final Set<PartitionId> toRelease = new LinkedHashSet<>();
  private final Map<TaskId, ReadFailedException> givenUp = new LinkedHashMap<>();
  private final Map<Vertex, Long> seen = new LinkedHashMap<>();
  private @Nullable CompletableFuture<Void> disbanded;

  Crew(Setup setup, Set<TaskId> warm, Turns turns, Consumer<ReadFailedException> onGivingUp) {
    this.setup = setup;
    this.turns = turns;
    this.onGivingUp = onGivingUp;
    spec = new TaskSpec(setup.plan().sections().stream().map(this::setOf).toList(), warm);
    String name = setup.plan().name();
    membership =
        setup
            .context()
            .node()
            .groups()
            .join(
                Names.group(name),
                new MemberSpec(name, spec, setup.settings().deadline()),
                event -> turns.execute(() -> onEvent(event)));
  }

  /** The tasks of whose state this node has files. */
  static CompletionStage<Set<TaskId>> warmTasks(Setup setup) {
    var state = NodeState.of(setup.context(), setup.plan().name());
    return Results.all(
            setup.plan().sections().stream()
                .filter(section -> !section.stores().isEmpty())
                .map(
                    section ->
                        state
                            .warmPartitions(section.stores().get(0))
                            .thenApply(
                                all ->
                                    all.stream().sorted().map(i -> new TaskId(section.name(), i)))))
        .thenApply(
            all ->
                all.stream()
                    .flatMap(ids -> ids)
                    .collect(Collectors.toCollection(LinkedHashSet::new)));
  }

  /** A stream's topic comes first, since a task would rather run where most of its input is. */
  private TaskSet setOf(Section section) {
    var topics =
        section.entries().stream()
            .sorted((one, other) -> Boolean.compare(one.table(), other.table()))
            .map(setup.plan()::topicOf)
            .distinct()
            .toList();
    return new TaskSet(
        section.name(), topics, section.stores().isEmpty() ? 0 : setup.options().standbyCount());
  }

  Optional<ReadFailedException> givenUp() {
    return givenUp.values().stream().findFirst();
  }

  void resume() {
    givenUp.clear();
    owners().forEach(Task::resume);
  }

  void reconsider() {
    owners().forEach(Task::reconsider);
  }

  /** Completes when the commits that are under way on this node show in its stores. */
  CompletionStage<List<Void>> settled() {
    return Results.all(owners().stream().map(Task::settled));
  }

  /** A source has come to an event time, which the idle sources of its family may take on. */
  void saw(Vertex source, long timeMs) {
    if (timeMs > seen.getOrDefault(source, Long.MIN_VALUE)) {
      seen.put(source, timeMs);
      posts.forEach((id, post) -> tell(id, post, source, timeMs));
    }
  }

  private void tell(TaskId id, Post post, Vertex source, long timeMs) {
    var plan = setup.plan();
    if (post.owns && plan.sharesTime(plan.sectionOf(source), plan.section(id.set()))) {
      post.task.saw(source, timeMs);
    }
  }

  /** Ends every task, after a last commit, and leaves the group. The stage does not fail. */
  CompletionStage<Void> disband() {
    var ended = new CompletableFuture<Void>();
    disbanded = ended;
    reconcile();
    return ended.thenCompose(done -> membership.leave()).handle((done, failure) -> null);
  }

  private List<Task> owners() {
    return posts.values().stream().filter(p -> p.owns && !p.leaving).map(p -> p.task).toList();
  }

  private void onEvent(MemberEvent event) {
    if (event instanceof MemberEvent.Assigned assigned) {
      owned.addAll(tasksOf(assigned.partitions().keySet()));
      joined.complete(null);
    } else if (event instanceof MemberEvent.Revoke revoke) {
      giveBack(revoke.partitions());
    } else if (event instanceof MemberEvent.Lost lost) {
      giveBack(lost.partitions());
      for (var id : tasksOf(lost.partitions())) {
        var post = posts.get(id);
        if (post != null && post.owns) {
          dismiss(id, post, false);
          post.task.abandon();
        }
      }
    } else if (event instanceof MemberEvent.Standby standby) {
      followed.clear();
      followed.addAll(standby.tasks());
    } else {
      throw ((MemberEvent.Failed) event).fault();
    }
    reconcile();
  }

  private void giveBack(Set<PartitionId> partitions) {
    tasksOf(partitions).forEach(owned::remove);
    toRelease.addAll(partitions);
  }

  private List<TaskId> tasksOf(Collection<PartitionId> partitions) {
    return partitions.stream().map(spec::taskOf).distinct().toList();
  }

  private void reconcile() {
    posts.forEach(
        (id, post) -> {
          if (disbanded != null || !(owned.contains(id) || (!post.owns && followed.contains(id)))) {
            dismiss(id, post, true);
          }
        });
    if (disbanded == null) {
      owned.forEach(id -> appoint(id, true));
      followed.forEach(id -> appoint(id, false));
    } else if (posts.isEmpty()) {
      disbanded.complete(null);
    }
    var free =
        toRelease.stream()
            .filter(partition -> !isOwner(partition))
            .collect(Collectors.toCollection(LinkedHashSet::new));
    if (!free.isEmpty()) {
      toRelease.removeAll(free);
      membership.release(free);
    }
  }

  private boolean isOwner(PartitionId partition) {
    var post = posts.get(spec.taskOf(partition));
    return post != null && post.owns;
  }

  private void appoint(TaskId id, boolean owner) {
    var section = setup.plan().section(id.set());
    if (id.index() >= section.partitions()) {
      return; // Its topic has grown, and the job is about to start again.
    }
    var post = posts.get(id);
    if (post == null) {
      post =
          new Post(
              new Task(
                  setup,
                  section,
                  setOf(section).topics(),
                  id.index(),
                  membership,
                  why -> turns.execute(() -> onStanding(id, why))));
      posts.put(id, post);
      if (!owner) {
        post.task.standBy();
      }
    }
    if (owner && !post.owns && !post.leaving) {
      post.owns = true;
      post.task.own();
      for (var source : seen.entrySet()) {
        tell(id, post, source.getKey(), source.getValue());
      }
    }
  }

  private void onStanding(TaskId id, Optional<ReadFailedException> why) {
    givenUp.remove(id);
    if (why.isPresent() && owned.contains(id)) {
      givenUp.put(id, why.get());
      onGivingUp.accept(why.get());
    }
  }

  private void dismiss(TaskId id, Post post, boolean commits) {
    if (!post.leaving) {
      post.leaving = true;
      turns.after(
          post.task.release(commits),
          done -> {
            posts.remove(id);
            givenUp.remove(id);
            reconcile();
          });
    }
  }
}
