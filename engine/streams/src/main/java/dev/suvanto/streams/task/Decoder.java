package dev.suvanto.streams.task;

import dev.suvanto.codec.Codec;
import dev.suvanto.codec.Shapes;
import dev.suvanto.persistence.batch.RecordCursor;
import dev.suvanto.streams.plan.Vertex;
import dev.suvanto.streams.topology.Step;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads the records of one entry. It throws what the codecs and the event time throw. */
final class Decoder {
  private static final long EARLIEST_MS = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();
  private static final long LATEST_MS = Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();

  private final Codec<?> keys;
  private final Codec<?> values;
  private final Step.@Nullable EventTime<Object, Object> eventTime;
  private final boolean framed;

  @SuppressWarnings("unchecked") // The event time is given what the source's own codecs decode.
  Decoder(Vertex entry, Shapes shapes) {
    framed = entry.isRepartition();
    if (entry.step() instanceof Step.Source<?, ?> source) {
      keys = source.topic().keys().reading(shapes);
      values = source.topic().values().reading(shapes);
      eventTime = (Step.EventTime<Object, Object>) source.eventTime().orElse(null);
    } else {
      var repartition = (Step.Repartition<?, ?>) entry.step();
      keys = repartition.keys().reading(shapes);
      values = repartition.values().reading(shapes);
      eventTime = null;
    }
  }

  @Nullable Object key(RecordCursor record) {
    return record.hasKey()
        ? keys.decode(record.array(), record.keyStart(), record.keyLength())
        : null;
  }

  @Nullable Object value(RecordCursor record) {
    if (framed) {
      return Frames.value(record, values);
    }
    return record.hasValue()
        ? values.decode(record.array(), record.valueStart(), record.valueLength())
        : null;
  }

  /** A record that has no event time, as a tombstone, takes the greatest so far. */
  long timestampMs(RecordCursor record, @Nullable Object key, @Nullable Object value, long seenMs) {
    if (eventTime == null) {
      return record.timestampMs();
    }
    long timeMs = eventTime.of(key, value, record.timestampMs());
    if (timeMs == Long.MIN_VALUE) {
      return seenMs == Long.MIN_VALUE ? 0 : seenMs;
    }
    if (timeMs < EARLIEST_MS || timeMs > LATEST_MS) {
      throw new IllegalArgumentException(
          "Its event time, %d ms, is not within the years 1 to 9999".formatted(timeMs));
    }
    return timeMs;
  }
}
