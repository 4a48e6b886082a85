package dev.suvanto.streams;

import dev.suvanto.codec.Codec;
import dev.suvanto.streams.draft.Aggregate;
import dev.suvanto.streams.draft.Aggregation;
import dev.suvanto.streams.draft.TableEdge;
import dev.suvanto.streams.operator.Emission;
import dev.suvanto.streams.window.SessionWindows;
import dev.suvanto.streams.window.Windowed;
import java.time.Duration;
import java.util.function.BinaryOperator;

/**
 * The results of a windowed aggregate. By default each changed one is emitted once in each commit.
 */
public final class WindowedTable<K, V> extends LiveTable<Windowed<K>, V> {
  private final Aggregate<K, V> step;

  private WindowedTable(Pipeline pipeline, TableEdge<Windowed<K>, V> table, Aggregate<K, V> step) {
    super(pipeline, table);
    this.step = step;
  }

  static <K, V> WindowedTable<K, V> of(
      Pipeline pipeline, Windowing windowing, String name, Aggregation<K, V> aggregation) {
    var step = windowing.aggregate(name, aggregation);
    return new WindowedTable<>(pipeline, step.windows(windowing.lifetime()), step);
  }

  static <K, V> WindowedTable<K, V> sessions(
      Pipeline pipeline,
      SessionWindows windows,
      String name,
      Aggregation<K, V> aggregation,
      BinaryOperator<V> merger) {
    var step = Aggregate.in(windows, name, aggregation, merger);
    Duration lifetime = windows.gap().plus(windows.grace()).plus(windows.keep());
    return new WindowedTable<>(pipeline, step.windows(lifetime), step);
  }

  /** Emits a result for every record and window. */
  public WindowedTable<K, V> emitEveryUpdate() {
    step.emit(Emission.EACH_UPDATE);
    return this;
  }

  /**
   * Emits each window once, when it closes. Event time downstream waits for the open windows, so
   * their results are never late for a later window or join.
   */
  public WindowedTable<K, V> emitOnClose() {
    step.emit(Emission.ON_CLOSE);
    return this;
  }

  @Override
  public WindowedTable<K, V> valueCodec(Codec<V> codec) {
    return new WindowedTable<>(pipeline, table.withValues(codec), step);
  }

  /** The changes, each at the time of its window's latest record. */
  @Override
  public EventStream<Windowed<K>, V> toStream() {
    return super.toStream().recordTime();
  }
}
