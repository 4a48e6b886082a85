package dev.suvanto.streams;

import dev.suvanto.streams.draft.Edge;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.ToLongBiFunction;

/** The records of a topic, for which an event time can still be chosen. */
public final class SourceStream<K, V> extends RecordStream<K, V> {
  private final SourceTime<K, V> time;

  SourceStream(Pipeline pipeline, Edge<K, V> edge, SourceTime<K, V> time) {
    super(pipeline, edge);
    this.time = time;
  }

  /**
   * Takes each record's time from its value, for all steps that read this source. A null time or
   * one before 1970 is an error. A tombstone takes the latest time of its partition.
   */
  public EventStream<K, V> eventTime(Function<? super V, Instant> timeOf) {
    time.ofInstant(timeOf);
    return recordTime();
  }

  /** As {@link #eventTime}, in milliseconds since the epoch, and with the key. */
  public EventStream<K, V> eventTimeMs(ToLongBiFunction<? super K, ? super V> timeOf) {
    time.of(timeOf);
    return recordTime();
  }
}
