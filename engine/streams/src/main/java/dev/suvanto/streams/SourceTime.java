package dev.suvanto.streams;

import dev.suvanto.streams.topology.Step;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;

/** The event time of one source, which is chosen after the source is made. */
final class SourceTime<K, V> {
  private final String topic;
  private Step.@Nullable EventTime<K, V> chosen;

  SourceTime(String topic) {
    this.topic = topic;
  }

  Optional<Step.EventTime<K, V>> chosen() {
    return Optional.ofNullable(chosen);
  }

  void ofInstant(Function<? super V, Instant> time) {
    of(
        (key, value) -> {
          Instant instant = time.apply(value);
          if (instant == null) {
            throw new IllegalArgumentException(
                "The event time of a record of topic '%s' is null.".formatted(topic));
          }
          return instant.toEpochMilli();
        });
  }

  /** A tombstone has no time of its own, and takes the time that its partition has reached. */
  void of(ToLongBiFunction<? super K, ? super V> time) {
    choose(
        (key, value, storedMs) -> {
          if (value == null) {
            return Long.MIN_VALUE;
          }
          long timeMs = time.applyAsLong(key, value);
          if (timeMs < 0) {
            throw new IllegalArgumentException(
                "The event time of a record of topic '%s' is %d ms, which is before 1970."
                    .formatted(topic, timeMs));
          }
          return timeMs;
        });
  }

  void ofRecords() {
    choose((key, value, storedMs) -> storedMs);
  }

  private void choose(Step.EventTime<K, V> time) {
    if (chosen != null) {
      throw new IllegalStateException(
          "The source of topic '%s' has an event time already, and can have only one."
              .formatted(topic));
    }
    chosen = time;
  }
}
