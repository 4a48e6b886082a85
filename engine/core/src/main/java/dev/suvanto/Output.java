package dev.suvanto;

import org.jspecify.annotations.Nullable;

/** Takes the records that a {@link Transform} makes of one input. For use during that call only. */
public interface Output {
  /**
   * Encodes a record, and keeps it for the transaction that commits the input.
   *
   * @throws RefusedException if the topic does not take the record
   */
  default <K, V> void send(Topic<K, V> topic, @Nullable K key, @Nullable V value) {
    send(topic, Outgoing.of(key, value));
  }

  <K, V> void send(Topic<K, V> topic, Outgoing<K, V> record);
}
