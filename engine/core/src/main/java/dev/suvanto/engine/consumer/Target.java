package dev.suvanto.engine.consumer;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.actors.group.PartitionActivity;
import dev.suvanto.actors.partition.LogPosition;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Where a subscription's entries go. It is called in the subscription's turns, and never blocks.
 */
interface Target<K, V> {
  /** Has another thread read the run, and in the end give it back. One is lent at a time. */
  void take(Run<K, V> run);

  /** Where a partition that it is given has got to, if it keeps the positions itself. */
  default CompletionStage<Optional<LogPosition>> claim(Feed<K, V> feed) {
    return completedFuture(Optional.empty());
  }

  /** How much it wants of a partition at a time. */
  default long fetchBytes(long usual) {
    return usual;
  }

  /** Called before each step, to book what it has done outside the turns. */
  default void beforeStep() {}

  /** The timer has looked at the subscription. */
  default void onLookedAt() {}

  /** The lent run has been halted, and is wanted back. */
  default void recall() {}

  /** How many entries of this partition it can take now. */
  default long room(Feed<K, V> feed) {
    return feed.tickets.isEmpty() ? Long.MAX_VALUE : 0;
  }

  /** Whether it can take nothing from any partition. */
  default boolean full() {
    return false;
  }

  /** The partition has been held up: entries that have not been started are to be returned. */
  default void withdraw(Feed<K, V> feed) {}

  /**
   * Whether it is a stream, which may sit on a run for want of demand, and may finish its last
   * entries only once it has been closed.
   */
  default boolean streams() {
    return false;
  }

  /** Who has the entries that are in flight. */
  default PartitionActivity.Kind kind() {
    return streams() ? PartitionActivity.Kind.STREAM : PartitionActivity.Kind.HANDLER;
  }

  /** The far end of its stream has completed, or has failed. */
  default void streamEnded(@Nullable Throwable failure) {}

  /** No more runs will come. It may be called again, with a failure. */
  default void close(@Nullable Throwable failure) {}
}
