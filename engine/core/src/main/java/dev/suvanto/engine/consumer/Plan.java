package dev.suvanto.engine.consumer;

import dev.suvanto.CommitMode;
import dev.suvanto.OnError;
import dev.suvanto.Start;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.engine.TopicBinding;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The options of a subscription. Only a copy that nobody else has seen yet is ever changed. */
final class Plan<K, V> {
  final @Nullable String group;
  List<TopicBinding<K, V>> topics;
  Duration deadline;
  String member = "member";
  CommitMode commitMode = CommitMode.AFTER;

  /** Empty for all. */
  List<Integer> partitions = List.of();

  /** By partition, the exceptions to {@link #start}. */
  Map<Integer, Start> starts = Map.of();

  Start start = Start.oldest();
  Isolation isolation = Isolation.COMMITTED;
  OnError onError = OnError.stopPartition();
  boolean skipsDeleted;
  int parallelism = 1;
  boolean stopsAtEnd;

  /** Whether positions move only in the transactions that hold what was made of the entries. */
  boolean transforms;

  /** Whether the target keeps the positions, so that the group's own are only copies. */
  boolean keptOutside;

  long maxEntries = Long.MAX_VALUE;

  Plan(TopicBinding<K, V> topic, @Nullable String group, ConsumerSettings settings) {
    this.group = group;
    topics = List.of(topic);
    deadline = settings.processingDeadline();
  }

  private Plan(Plan<K, V> other) {
    group = other.group;
    topics = other.topics;
    deadline = other.deadline;
    member = other.member;
    commitMode = other.commitMode;
    partitions = other.partitions;
    starts = other.starts;
    start = other.start;
    isolation = other.isolation;
    onError = other.onError;
    skipsDeleted = other.skipsDeleted;
    parallelism = other.parallelism;
    stopsAtEnd = other.stopsAtEnd;
    transforms = other.transforms;
    keptOutside = other.keptOutside;
    maxEntries = other.maxEntries;
  }

  Plan<K, V> with(Consumer<Plan<K, V>> change) {
    var copy = new Plan<>(this);
    change.accept(copy);
    return copy;
  }

  Optional<TopicBinding<K, V>> topic(String name) {
    return topics.stream().filter(topic -> topic.spec().name().equals(name)).findFirst();
  }

  /** Whether it ends of itself. */
  boolean isBounded() {
    return stopsAtEnd || maxEntries != Long.MAX_VALUE;
  }

  boolean atMostOnce() {
    return commitMode == CommitMode.BEFORE;
  }

  /** How a message about this subscription begins. */
  String subject() {
    return group == null ? "A reader" : "Group '" + group + "'";
  }
}
