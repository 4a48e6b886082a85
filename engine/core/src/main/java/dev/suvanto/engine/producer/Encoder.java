package dev.suvanto.engine.producer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.Outgoing;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.TopicBinding;
import dev.suvanto.persistence.batch.RawHeader;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns one topic's records into bytes, or throws why they are refused. */
final class Encoder<K, V> {
  private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59.999999999Z");

  private final String topic;
  private final Codec<K> keys;
  private final Codec<V> values;
  private final Clock clock;

  Encoder(TopicBinding<K, V> binding, Clock clock) {
    this.clock = clock;
    topic = binding.spec().name();
    keys = binding.keys();
    values = binding.values();
  }

  byte @Nullable [] key(@Nullable K key) {
    return key == null ? null : bytesOf(key, keys, "key");
  }

  byte @Nullable [] value(@Nullable V value) {
    return value == null ? null : bytesOf(value, values, "value");
  }

  Encoded encode(Outgoing<K, V> record) {
    if (record.partition().orElse(0) < 0) {
      throw invalid("its partition, " + record.partition().getAsInt() + ", is negative", null);
    }
    return new Encoded(
        record.partition().orElse(Encoded.BY_KEY),
        record.timestamp().isPresent() ? millis(record.timestamp().get()) : Encoded.NOW,
        key(record.key()),
        value(record.value()),
        record.headers().isEmpty() ? List.of() : rawHeaders(record));
  }

  /** For a record that has to wait for its topic. */
  Encoded detach(Encoded record) {
    return record.detached(clock.nowMs());
  }

  private static List<RawHeader> rawHeaders(Outgoing<?, ?> record) {
    return record.headers().stream()
        .map(header -> new RawHeader(header.name().getBytes(UTF_8), header.value()))
        .toList();
  }

  private long millis(Instant time) {
    if (time.isBefore(EARLIEST) || time.isAfter(LATEST)) {
      throw invalid("its time, " + time + ", is not within the years 1 to 9999", null);
    }
    return time.toEpochMilli();
  }

  private <T> byte[] bytesOf(T object, Codec<T> codec, String part) {
    try {
      // A null from a codec would be stored as a tombstone, and delete the key.
      return Objects.requireNonNull(codec.encode(object), "the codec returned null");
    } catch (RuntimeException e) {
      throw invalid("its " + part + " cannot be encoded: " + e.getMessage(), e);
    } catch (Error e) {
      // In an actor or a stream, Pekko would end the JVM for it.
      throw invalid("its " + part + " cannot be encoded: " + e, e);
    }
  }

  private RefusedException invalid(String why, @Nullable Throwable cause) {
    return new RefusedException(
        Reason.INVALID, "A record for topic '" + topic + "' was not written: " + why, cause);
  }
}
