package dev.suvanto.streams.run;

import dev.suvanto.TopicPartition;
import dev.suvanto.streams.plan.Lineage;
import dev.suvanto.streams.plan.Plan;
import dev.suvanto.streams.plan.Vertex;
import dev.suvanto.streams.progress.Checkpoint;
import dev.suvanto.streams.task.Setup;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The last checkpoint of every task of a job, on whichever node. For the job's actor. */
final class Board {
  private record Place(String section, int partition) {}

  private record Goal(Place task, String input, int origin, long consumed) {}

  private final Setup setup;
  private final Plan plan;
  private final Map<String, Vertex> entries = new HashMap<>();
  private final Map<Place, Checkpoint> checkpoints = new HashMap<>();

  Board(Setup setup) {
    this.setup = setup;
    plan = setup.plan();
    plan.vertices().stream().filter(Vertex::isEntry).forEach(v -> entries.put(plan.keyOf(v), v));
  }

  /** Tells the greatest event time of each of the task's sources. */
  void post(Checkpoint checkpoint, ObjLongConsumer<Vertex> onSeen) {
    checkpoints.merge(
        new Place(checkpoint.section(), checkpoint.partition()),
        checkpoint,
        (known, posted) -> posted.generation() < known.generation() ? known : posted);
    for (var lane : checkpoint.lanes()) {
      var entry = entries.get(lane.input());
      if (entry != null && !entry.isRepartition() && isCurrent(entry, lane)) {
        onSeen.accept(entry, lane.seenMs());
      }
    }
  }

  private boolean isCurrent(Vertex entry, Checkpoint.Lane lane) {
    return lane.topicId().equals(setup.topic(plan.topicOf(entry)).id());
  }

  boolean allEndedIn(long generation) {
    long ended =
        checkpoints.values().stream()
            .filter(c -> c.ended() && c.generation() == generation)
            .count();
    return ended == plan.sections().stream().mapToLong(section -> section.partitions()).sum();
  }

  List<TopicPartition> sources() {
    return plan.vertices().stream()
        .filter(vertex -> vertex.isEntry() && !vertex.isRepartition())
        .flatMap(
            source ->
                IntStream.range(0, plan.sectionOf(source).partitions())
                    .mapToObj(index -> new TopicPartition(plan.topicOf(source), index)))
        .distinct()
        .toList();
  }

  /** A test of whether all up to these ends of the sources has been committed by every task. */
  BooleanSupplier reaching(ToLongFunction<TopicPartition> ends) {
    Queue<Goal> goals = new ArrayDeque<>();
    for (var section : plan.sections()) {
      for (var entry : section.entries()) {
        for (int partition = 0; partition < section.partitions(); partition++) {
          for (int origin : plan.origins(entry, partition)) {
            long consumed = new Lineage(plan, entry, origin).sum(ends);
            goals.add(
                new Goal(
                    new Place(section.name(), partition), plan.keyOf(entry), origin, consumed));
          }
        }
      }
    }
    return () -> {
      while (!goals.isEmpty() && isMet(goals.element())) {
        goals.remove();
      }
      return goals.isEmpty();
    };
  }

  private boolean isMet(Goal goal) {
    var checkpoint = checkpoints.get(goal.task());
    var entry = entries.get(goal.input());
    return checkpoint != null
        && entry != null
        && checkpoint.lanes().stream()
            .filter(lane -> lane.origin() == goal.origin() && lane.input().equals(goal.input()))
            .anyMatch(lane -> isCurrent(entry, lane) && lane.consumed() >= goal.consumed());
  }
}
