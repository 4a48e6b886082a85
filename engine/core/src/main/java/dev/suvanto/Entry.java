package dev.suvanto;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A record as a reader gets it.
 *
 * @param key null if it was sent without one
 * @param value null for a tombstone, which deletes its key from tables and snapshots
 * @param timestampMs the time given by the sender, or else the engine's time at {@code send}; in a
 *     flood of records, the clock is read about once a millisecond
 */
public record Entry<K, V>(
    String topic,
    int partition,
    long offset,
    long timestampMs,
    @Nullable K key,
    @Nullable V value,
    List<Header> headers) {

  public Position position() {
    return new Position(topic, partition, offset);
  }

  public Instant timestamp() {
    return Instant.ofEpochMilli(timestampMs);
  }

  /** The last header of this name. */
  public Optional<Header> header(String name) {
    return headers.stream().filter(h -> h.name().equals(name)).reduce((first, last) -> last);
  }
}
