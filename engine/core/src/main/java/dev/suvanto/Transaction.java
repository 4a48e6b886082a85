package dev.suvanto;

import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Records for any topics, and positions of any groups, that take effect together or not at all. It
 * is as durable as the most durable of them, and groups are always on disk. Thread-safe, and no
 * call blocks.
 *
 * <p>Until it ends, readers of its partitions see nothing that was written after its first record
 * there, whoever wrote it. So keep it short. It is aborted when it outlasts its time-out, and as
 * soon as one of its sends fails, so only the stage of {@link #commit} need be looked at.
 */
public interface Transaction {
  /**
   * Adds a record, as {@link Topic#send} would. The stage gives its place in the log, and promises
   * nothing of the transaction.
   *
   * @throws IllegalArgumentException if the topic is another engine's
   */
  <K, V> CompletionStage<Position> send(Topic<K, V> topic, @Nullable K key, @Nullable V value);

  <K, V> CompletionStage<Position> send(Topic<K, V> topic, Outgoing<K, V> record);

  /**
   * Moves a member's group past an entry. The member must commit {@link CommitMode#BY_HAND}. The
   * transaction is aborted if the member has lost the partition by the time of the commit.
   *
   * @throws IllegalStateException if the transaction has been told to commit
   */
  void consumed(Subscription member, Position handled);

  /**
   * Likewise for a reader outside the group. The transaction is aborted if the group has members.
   */
  void consumed(String group, Position handled);

  /**
   * Commits. When the stage completes the transaction is durable, and readers see it unless an
   * older transaction is still open on the partition. Safe to repeat.
   *
   * <p>After a {@link RefusedException} nothing of it will ever be seen, and the work can be done
   * again in a new transaction, unless the reason is {@code FENCED}. After an {@link
   * OutcomeUnknownException} it is committed everywhere or nowhere.
   */
  CompletionStage<Void> commit();

  /**
   * Aborts, unless {@link #commit} was called first. The stage completes when the transaction has
   * ended, either way.
   */
  CompletionStage<Void> abort();
}
