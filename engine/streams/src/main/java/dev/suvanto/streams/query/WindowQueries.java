package dev.suvanto.streams.query;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.suvanto.KeyRange;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletionStage;

/**
 * Reads one store of windows, sessions or events. See {@link Queries} for what is promised.
 *
 * <p>Two times, both included, select the windows that start between them, the sessions that reach
 * in between them, and the events that lie between them. {@link Instant#MIN} and {@link
 * Instant#MAX} select all. Results are ordered by key, then by end, then by start.
 */
public final class WindowQueries<K, V> {
  private final Lookup<K, V> lookup;

  WindowQueries(Lookup<K, V> lookup) {
    this.lookup = lookup;
  }

  /** One key's values. */
  public CompletionStage<Page<WindowValue<K, V>>> fetch(
      K key, Instant from, Instant to, Paging paging) {
    return range(KeyRange.atLeast(key).andAtMost(key), from, to, paging);
  }

  /**
   * The values of a range of keys, from all partitions. A descending range has the latest first.
   */
  public CompletionStage<Page<WindowValue<K, V>>> range(
      KeyRange<K> keys, Instant from, Instant to, Paging paging) {
    return lookup.timed(
        keys,
        millis(from),
        millis(to),
        paging,
        row ->
            new WindowValue<>(
                lookup.key(row),
                Instant.ofEpochMilli(row.startMs()),
                Instant.ofEpochMilli(row.endMs()),
                lookup.value(row)));
  }

  /** This conversion saturates where {@code toEpochMilli} would throw. */
  private static long millis(Instant time) {
    return MILLISECONDS.convert(Duration.ofSeconds(time.getEpochSecond(), time.getNano()));
  }
}
