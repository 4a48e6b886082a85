package dev.suvanto.streams.state;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One task's part of a named store. It belongs to the task's thread, and shows that task its own
 * writes at once. They become durable, and visible to queries, when the task commits.
 *
 * <p>A call that reads or writes may throw what the codecs throw, and {@link StateFailedException}.
 *
 * @param <S> the store's kind of slot
 */
public interface Store<S, V> {
  /**
   * Visits each slot that was set since the last drain, once, in the order of their first changes.
   * A deleted one is empty, and its timestamp is that of the deletion. A window that came and went
   * since the last drain is left out; one that has expired is not. A commit forgets the changes
   * that nobody has drained.
   */
  void drainChanges(Consumer<? super S> visitor);

  /**
   * As {@link #drainChanges}, and also gives a copy of each slot's value as of the drain before,
   * which costs an encoding and a decoding. Use only one of the two on a store.
   */
  void drainUpdates(UpdateVisitor<? super S, V> visitor);

  /**
   * Forgets, for good, the windows that end before this time or the values whose timestamp lies
   * before it. Their memory and changelog space are freed over the next commits. What is later
   * written before this time is not kept. It is cheap when there is nothing to forget.
   *
   * @throws IllegalStateException for a key-value store without {@link StoreSpec#expireAfter}
   */
  void expireBefore(long timeMs);

  /** See {@link #drainUpdates}. */
  @FunctionalInterface
  interface UpdateVisitor<S, V> {
    void visit(S slot, @Nullable V previous);
  }
}
