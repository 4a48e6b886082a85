package dev.suvanto.streams;

import dev.suvanto.streams.draft.TableEdge;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.ToLongBiFunction;

/**
 * The table of a topic. Without an event time it is read to its end before the streams that join
 * it. With one, its changes and their records are taken in the order of their times.
 */
public final class SourceTable<K, V> extends LiveTable<K, V> {
  private final SourceTime<K, V> time;

  SourceTable(Pipeline pipeline, TableEdge<K, V> table, SourceTime<K, V> time) {
    super(pipeline, table);
    this.time = time;
  }

  /** See {@link SourceStream#eventTime}. */
  public LiveTable<K, V> eventTime(Function<? super V, Instant> timeOf) {
    time.ofInstant(timeOf);
    return this;
  }

  /** See {@link SourceStream#eventTimeMs}. */
  public LiveTable<K, V> eventTimeMs(ToLongBiFunction<? super K, ? super V> timeOf) {
    time.of(timeOf);
    return this;
  }

  /** Takes the timestamps that the records were stored with as their event times. */
  public LiveTable<K, V> recordTime() {
    time.ofRecords();
    return this;
  }
}
