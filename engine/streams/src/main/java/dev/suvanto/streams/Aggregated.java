package dev.suvanto.streams;

import dev.suvanto.codec.Codec;
import dev.suvanto.streams.draft.Aggregate;
import dev.suvanto.streams.draft.Aggregation;
import dev.suvanto.streams.draft.TableEdge;
import dev.suvanto.streams.operator.Emission;
import dev.suvanto.streams.topology.Spans;
import java.time.Duration;

/** The results of an aggregate. By default each changed key is emitted once in each commit. */
public final class Aggregated<K, V> extends LiveTable<K, V> {
  private final Aggregate<K, V> step;

  private Aggregated(Pipeline pipeline, TableEdge<K, V> table, Aggregate<K, V> step) {
    super(pipeline, table);
    this.step = step;
  }

  static <K, V> Aggregated<K, V> of(Pipeline pipeline, String name, Aggregation<K, V> aggregation) {
    var step = Aggregate.keyed(name, aggregation);
    return new Aggregated<>(pipeline, step.table(), step);
  }

  /** Emits a result for every record. */
  public Aggregated<K, V> emitEveryUpdate() {
    step.emit(Emission.EACH_UPDATE);
    return this;
  }

  /**
   * Forgets a key that has had no record for more than this much event time, so that its next
   * record starts afresh. No tombstone is emitted.
   */
  public Aggregated<K, V> expireAfter(Duration age) {
    step.expireAfter(Spans.millis("An aggregate's expiry", age));
    return this;
  }

  @Override
  public Aggregated<K, V> valueCodec(Codec<V> codec) {
    return new Aggregated<>(pipeline, table.withValues(codec), step);
  }
}
