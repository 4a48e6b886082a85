package dev.suvanto;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record to send, with more than a key and a value.
 *
 * @param timestamp if empty, the engine's time at {@code send}; stored to the millisecond
 * @param partition if empty, chosen by the key
 */
public record Outgoing<K, V>(
    @Nullable K key,
    @Nullable V value,
    Optional<Instant> timestamp,
    OptionalInt partition,
    List<Header> headers) {

  public Outgoing {
    headers = List.copyOf(headers);
  }

  public static <K, V> Outgoing<K, V> of(@Nullable K key, @Nullable V value) {
    return new Outgoing<>(key, value, Optional.empty(), OptionalInt.empty(), List.of());
  }

  public Outgoing<K, V> at(Instant time) {
    return new Outgoing<>(key, value, Optional.of(time), partition, headers);
  }

  public Outgoing<K, V> toPartition(int index) {
    return new Outgoing<>(key, value, timestamp, OptionalInt.of(index), headers);
  }

  /** Adds a header after those that the record has. */
  public Outgoing<K, V> header(Header header) {
    var all = Stream.concat(headers.stream(), Stream.of(header)).toList();
    return new Outgoing<>(key, value, timestamp, partition, all);
  }

  public Outgoing<K, V> header(String name, String text) {
    return header(Header.of(name, text));
  }
}
