package dev.suvanto;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;

/**
 * A running reader, or one member of a group. Thread-safe, and no call blocks. Its own handler may
 * call it, but must not wait for {@link #drain} or a seek, which wait for the handler.
 */
public interface Subscription {
  /**
   * Completes when the subscription has first been told its partitions, which may be none, and has
   * found its start in each. A record that is sent after this is not missed by {@link
   * Start#newest}.
   */
  CompletionStage<Void> ready();

  /** The partitions that it holds now. */
  Set<TopicPartition> assignment();

  /** Completes once the partitions that it holds pass a quick test. Fails if it ends first. */
  CompletionStage<Set<TopicPartition>> whenAssigned(Predicate<Set<TopicPartition>> wanted);

  /** Completes once it holds a partition. */
  default CompletionStage<Set<TopicPartition>> whenAssigned() {
    return whenAssigned(partitions -> !partitions.isEmpty());
  }

  /** How far it has got in each partition that it holds. */
  List<PartitionProgress> status();

  /** Completes with the reason when a partition first stops. Fails if it ends first. */
  CompletionStage<ReadFailedException> whenStopped();

  /**
   * Moves a partition that it holds, stopped or not, once the work in flight there is finished.
   * When the stage completes the new position has been committed, unless commits are by hand.
   */
  CompletionStage<Void> seek(TopicPartition partition, Start to);

  /** Moves every partition that it holds, once it is {@link #ready}. */
  CompletionStage<Void> seek(Start to);

  /** Hands over no more entries, also of partitions that it gets later. It stays a member. */
  void pause();

  void pause(TopicPartition partition);

  /** Undoes every pause, and tries stopped partitions again. */
  void resume();

  /** Undoes this partition's own pause, and tries it again if it has stopped. */
  void resume(TopicPartition partition);

  /**
   * Under {@link CommitMode#BY_HAND}, moves the group's position just past an entry that this
   * member was handed. Durable when the stage completes; refused if the partition has moved on.
   */
  CompletionStage<Void> commit(Position handled);

  /** Takes no more entries, finishes those in flight, commits and leaves. Gives {@link #done}. */
  CompletionStage<Void> drain();

  /**
   * Goes silent at once, as if its process had died: nothing more is handled or committed, and its
   * group finds out by the missing heartbeats. For tests and demonstrations.
   */
  void abandon();

  /**
   * Completes when the subscription has ended and its last commit is durable. Fails if something
   * ended it, or if a partition was stopped when it ended.
   */
  CompletionStage<Void> done();
}
