package dev.suvanto.streams;

import dev.suvanto.KeyValue;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.draft.Edge;
import dev.suvanto.streams.draft.Joins;
import dev.suvanto.streams.join.JoinKind;
import dev.suvanto.streams.processor.Processor;
import dev.suvanto.streams.processor.ProcessorContext;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.window.JoinWindow;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * A stream whose timestamps have been declared to be event times, so that it can be cut into
 * windows and joined with another within one.
 */
public final class EventStream<K, V> extends RecordStream<K, V> {
  EventStream(Pipeline pipeline, Edge<K, V> edge) {
    super(pipeline, edge);
  }

  /**
   * Joins each record with every record of its key in the other stream that lies within a window. A
   * result has the later of the two times. Tombstones are left out.
   */
  public <W, R> EventStream<K, R> join(
      String name,
      EventStream<K, W> right,
      JoinWindow window,
      BiMapper<? super V, ? super W, ? extends R> joiner) {
    return new EventStream<>(
        pipeline, Joins.streams(name, JoinKind.INNER, edge, right.edge, window, joiner));
  }

  @Override
  public <W, R> EventStream<K, R> join(
      LiveTable<K, W> table, BiMapper<? super V, ? super W, ? extends R> joiner) {
    return super.<W, R>join(table, joiner).recordTime();
  }

  @Override
  public <G, W, R> EventStream<K, R> join(
      GlobalTable<G, W> table,
      BiFunction<? super K, ? super V, ? extends G> keyOf,
      BiMapper<? super V, ? super W, ? extends R> joiner) {
    return super.<G, W, R>join(table, keyOf, joiner).recordTime();
  }

  /**
   * As {@link #join(String, EventStream, JoinWindow, BiMapper)}. A record of this stream that has
   * no partner when its window closes is then joined with null.
   */
  public <W, R> EventStream<K, R> leftJoin(
      String name,
      EventStream<K, W> right,
      JoinWindow window,
      BiMapper<? super V, ? super W, ? extends R> joiner) {
    return new EventStream<>(
        pipeline, Joins.streams(name, JoinKind.LEFT, edge, right.edge, window, joiner));
  }

  @Override
  public <W, R> EventStream<K, R> leftJoin(
      LiveTable<K, W> table, BiMapper<? super V, ? super W, ? extends R> joiner) {
    return super.<W, R>leftJoin(table, joiner).recordTime();
  }

  @Override
  public <G, W, R> EventStream<K, R> leftJoin(
      GlobalTable<G, W> table,
      BiFunction<? super K, ? super V, ? extends G> keyOf,
      BiMapper<? super V, ? super W, ? extends R> joiner) {
    return super.<G, W, R>leftJoin(table, keyOf, joiner).recordTime();
  }

  /** As {@link #leftJoin(String, EventStream, JoinWindow, BiMapper)}, for both streams. */
  public <W, R> EventStream<K, R> outerJoin(
      String name,
      EventStream<K, W> right,
      JoinWindow window,
      BiMapper<? super V, ? super W, ? extends R> joiner) {
    return new EventStream<>(
        pipeline, Joins.streams(name, JoinKind.OUTER, edge, right.edge, window, joiner));
  }

  /** The records of both streams, interleaved by time. */
  public EventStream<K, V> merge(EventStream<K, V> other) {
    return super.merge(other).recordTime();
  }

  @Override
  public Branches<K, V, EventStream<K, V>> branch() {
    return new Branches<>(edge, branch -> new EventStream<>(pipeline, branch));
  }

  @Override
  public GroupedEvents<K, V> groupByKey() {
    return new GroupedEvents<>(pipeline, edge);
  }

  @Override
  public <G> GroupedEvents<G, V> groupBy(Mapper<? super V, ? extends G> keyOf) {
    return this.<G>selectKey(keyOf).groupByKey();
  }

  @Override
  public <G> GroupedEvents<G, V> groupBy(BiMapper<? super K, ? super V, ? extends G> keyOf) {
    return this.<G>selectKey(keyOf).groupByKey();
  }

  @Override
  public EventStream<K, V> keyCodec(Codec<K> codec) {
    return super.keyCodec(codec).recordTime();
  }

  @Override
  public EventStream<K, V> valueCodec(Codec<V> codec) {
    return super.valueCodec(codec).recordTime();
  }

  @Override
  public EventStream<K, V> filter(BiPredicate<? super K, ? super V> keep) {
    return super.filter(keep).recordTime();
  }

  @Override
  public EventStream<K, V> peek(BiConsumer<? super K, ? super V> action) {
    return super.peek(action).recordTime();
  }

  @Override
  public <R> EventStream<K, R> mapValues(Mapper<? super V, ? extends R> mapper) {
    return super.<R>mapValues(mapper).recordTime();
  }

  @Override
  public <R> EventStream<K, R> mapValues(BiMapper<? super K, ? super V, ? extends R> mapper) {
    return super.<R>mapValues(mapper).recordTime();
  }

  @Override
  public <R> EventStream<K, R> flatMapValues(
      Function<? super V, ? extends Iterable<? extends R>> mapper) {
    return super.<R>flatMapValues(mapper).recordTime();
  }

  @Override
  public <L> EventStream<L, V> selectKey(BiMapper<? super K, ? super V, ? extends L> keyOf) {
    return super.<L>selectKey(keyOf).recordTime();
  }

  @Override
  public <L> EventStream<L, V> selectKey(Mapper<? super V, ? extends L> keyOf) {
    return super.<L>selectKey(keyOf).recordTime();
  }

  @Override
  public <L, R> EventStream<L, R> map(BiFunction<? super K, ? super V, KeyValue<L, R>> mapper) {
    return super.<L, R>map(mapper).recordTime();
  }

  @Override
  public <L, R> EventStream<L, R> flatMap(
      BiFunction<? super K, ? super V, ? extends Iterable<KeyValue<L, R>>> mapper) {
    return super.<L, R>flatMap(mapper).recordTime();
  }

  @Override
  public EventStream<K, V> repartition(String name) {
    return super.repartition(name).recordTime();
  }

  @Override
  public EventStream<K, V> repartition(String name, int partitions) {
    return super.repartition(name, partitions).recordTime();
  }

  @Override
  public <L, R> EventStream<L, R> process(
      String name,
      Function<ProcessorContext<L, R>, Processor<K, V>> factory,
      StoreSpec<?>... stores) {
    return super.<L, R>process(name, factory, stores).recordTime();
  }

  @Override
  public <R> EventStream<K, R> processValues(
      String name,
      Function<ProcessorContext<K, R>, Processor<K, V>> factory,
      StoreSpec<?>... stores) {
    return super.<R>processValues(name, factory, stores).recordTime();
  }
}
