package dev.suvanto;

import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.apache.pekko.Done;
import org.apache.pekko.stream.javadsl.Sink;
import org.jspecify.annotations.Nullable;

/**
 * A handle on a topic: cheap, thread-safe, and with no call that blocks.
 *
 * <p>What one thread sends to one partition is stored in that order, and once, whatever the engine
 * has to retry. A record with a key goes to the partition that Kafka's Java client would choose for
 * its bytes.
 *
 * <p>A send never throws. Its stage completes when the record is as durable as the topic asks, or
 * fails with {@link RefusedException}, if nothing was written, or {@link OutcomeUnknownException}.
 * Stages complete on Suvanto's handler threads, or on a thread that blocks on them, in no promised
 * order.
 */
public interface Topic<K, V> {
  TopicSpec<K, V> spec();

  /** Completes when the topic exists and fits its spec. Sends need not wait for it. */
  CompletionStage<Void> ready();

  /** Sends a record. A null value is a tombstone; a compacted topic refuses a null key. */
  CompletionStage<Position> send(@Nullable K key, @Nullable V value);

  CompletionStage<Position> send(Outgoing<K, V> record);

  /**
   * Sends records in order, and gives their positions in that order. If any of them is invalid or
   * too large, none is sent. It is not a transaction: when a fault stores only some, the outcome is
   * unknown.
   */
  CompletionStage<List<Position>> sendAll(List<Outgoing<K, V>> records);

  /**
   * Tells, without sending it, whether a record is one that the topic takes. For use once the topic
   * is {@link #ready}.
   *
   * @throws RefusedException with what a send would say
   */
  void check(Outgoing<K, V> record);

  /**
   * A sink that takes records as fast as they are stored. Its stage completes when the last is
   * acknowledged; the first failed send fails it and cancels the stream.
   */
  Sink<Outgoing<K, V>, CompletionStage<Done>> sink();

  /** Like {@link #sink()}, for values that hold their own key. */
  Sink<V, CompletionStage<Done>> sink(Function<? super V, ? extends @Nullable K> key);

  /**
   * Completes when the engine's send buffer is at least half empty, which it mostly is at once. A
   * loop that can outrun the disk waits for this now and then, since a send that does not fit the
   * buffer is refused.
   */
  CompletionStage<Void> whenWritable();

  /**
   * Completes when all that was sent to the topic so far is acknowledged, so a loop need not keep
   * its sends' stages. It fails if any send to the topic, through this engine, has failed since
   * this handle was made or last flushed.
   */
  CompletionStage<Void> flush();

  /** A way to read as a member of a group, whose position is durable. */
  Group<K, V> group(String name);

  /** A way to read without a group. */
  Reader<K, V> reader();
}
