package dev.suvanto;

import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;

/**
 * What a {@link Group} and a {@link Reader} have in common. An immutable value: an option gives a
 * changed copy, and each of the calls that return a {@link Subscription} starts a new one.
 *
 * <p>A partition's entries come in offset order; there is no order between partitions. Unless
 * {@link #parallelism} is raised, a subscription makes one call at a time, each of which sees all
 * that the earlier ones did, so a handler needs no locks. The thread may change between calls.
 *
 * @param <S> this type
 */
public interface Reading<K, V, S extends Reading<K, V, S>> {
  /**
   * Where to begin; by default at the oldest record. A group heeds this only in a partition where
   * it has no position yet, and commits it before it handles anything.
   */
  S startAt(Start start);

  S isolation(Isolation isolation);

  S onError(OnError policy);

  /**
   * Goes on from the oldest record when retention has deleted the position. By default the
   * subscription fails, saying so.
   */
  S skipDeleted();

  /**
   * Lets {@link #forEach} and {@link #forEachAsync} work on this many entries at once, whatever the
   * number of partitions. A partition's entries with equal keys still go one after another, in
   * order, and only the finished prefix of a partition is committed. Entries without a key keep no
   * order. The other ways to read refuse this option.
   */
  S parallelism(int entries);

  /** Ends once each partition has been read to where it ended when its reading began. */
  S stopAtEnd();

  /** Ends after this many entries. Exactly those are committed. */
  S stopAfter(long entries);

  /** Calls the handler with each entry, which is finished when the call returns. */
  Subscription forEach(Handler<? super Entry<K, V>> handler);

  /** Like {@link #forEach}, for a handler that steers its own subscription. */
  Subscription forEachSteering(Handler.Steering<? super Entry<K, V>> handler);

  /** Calls the handler with each entry, which is finished when the returned stage completes. */
  Subscription forEachAsync(Function<? super Entry<K, V>, ? extends CompletionStage<?>> handler);

  /**
   * Calls the handler with runs of entries of one partition, never empty. A run is finished,
   * retried, skipped or dead-lettered as a whole.
   */
  Subscription forEachBatch(Handler<? super List<Entry<K, V>>> handler);

  /**
   * Sends the actor one batch at a time; {@link Delivery#ack} earns the next. When the actor
   * terminates the subscription ends, and in a group what it had not acknowledged goes to another
   * member.
   */
  Subscription deliverTo(ActorRef<Delivery<K, V>> actor);
}
