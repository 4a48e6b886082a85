package dev.suvanto.streams.window;

import dev.suvanto.codec.Codec;
import java.time.Instant;

/**
 * A key in one window. The end of a {@link TimeWindows time window} is not part of it; that of a
 * session, a sliding window or a window that a record closed is.
 */
public record Windowed<K>(K key, long startMs, long endMs) {
  /**
   * A codec for the keys of a topic of windowed results. Kafka's {@code SessionWindowedSerde} reads
   * what it writes.
   */
  public static <K> Codec<Windowed<K>> codec(Codec<K> keys) {
    return new WindowedCodec<>(keys);
  }

  public Instant start() {
    return Instant.ofEpochMilli(startMs);
  }

  public Instant end() {
    return Instant.ofEpochMilli(endMs);
  }
}
