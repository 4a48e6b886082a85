package dev.suvanto;

import java.time.Duration;
import org.apache.pekko.stream.FlowShape;
import org.apache.pekko.stream.Graph;
import org.apache.pekko.stream.javadsl.RunnableGraph;
import org.apache.pekko.stream.javadsl.Source;
import org.jspecify.annotations.Nullable;

/**
 * A way to join a named group. Its members share the partitions, and its position in each is
 * durable, so that it goes on where it left off. Each subscription is one member. Groups do not
 * affect each other.
 *
 * <p>A partition moves to another member only when the work in flight on it has been finished and
 * committed, or its member has missed the {@link #deadline}. By default every entry is handled at
 * least once, and more than once only after a crash or a missed deadline.
 */
public interface Group<K, V> extends Reading<K, V, Group<K, V>> {
  String name();

  /** Reads another topic too, with its own codecs. It is created if it is missing. */
  Group<K, V> and(TopicSpec<? extends K, ? extends V> topic);

  /** Names the member in the group's description. The name need not be unique. */
  Group<K, V> member(String name);

  Group<K, V> commit(CommitMode mode);

  /**
   * How long the member may work without finishing anything before it counts as hung, and its
   * partitions move. By default {@code suvanto.consumer.processing-deadline}.
   */
  Group<K, V> deadline(Duration deadline);

  /**
   * A stream of entries, to be ended in {@link Commits#sink}. Each run is a member, which commits
   * what was finished and leaves when the stream completes, fails or is cancelled.
   */
  Source<Committable<Entry<K, V>>, Subscription> source();

  /**
   * Consumes, transforms and produces exactly once: an entry's records and the group's position
   * after it are committed in one transaction, through crashes, rebalances and failover. Each
   * partition's records keep the order of its entries. Other effects of the call may be repeated.
   *
   * <p>What the call throws meets {@link OnError}, and a dead letter is part of the transaction. A
   * transaction that is refused for a passing reason is made again, without calling again.
   *
   * @throws IllegalArgumentException with {@link #parallelism}, or another {@link CommitMode}
   */
  Subscription transform(Transform<? super Entry<K, V>> transform);

  /**
   * Like {@link #transform}, with a flow between the entries and the call. The flow may reorder
   * elements, but each entry must come out as one element or be dropped by {@link Commits#filter}.
   * Each run is a member. {@link OnError} applies to decoding and to the call, and the stream waits
   * while a call is retried. A failure of the flow itself names no entry, so it ends the run, and
   * {@link Subscription#done} gives it. Calls are made one at a time.
   */
  <T extends @Nullable Object> RunnableGraph<Subscription> transformVia(
      Graph<FlowShape<Committable<Entry<K, V>>, Committable<T>>, ?> flow,
      Transform<? super T> transform);
}
