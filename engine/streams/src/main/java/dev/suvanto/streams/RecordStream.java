package dev.suvanto.streams;

import dev.suvanto.KeyValue;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.draft.CodecChoice;
import dev.suvanto.streams.draft.Edge;
import dev.suvanto.streams.draft.Joins;
import dev.suvanto.streams.draft.Processors;
import dev.suvanto.streams.draft.TableEdge;
import dev.suvanto.streams.join.JoinKind;
import dev.suvanto.streams.processor.Processor;
import dev.suvanto.streams.processor.ProcessorContext;
import dev.suvanto.streams.state.StoreSpec;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * A sequence of records. Any number of steps can read one stream, and each gets every record. Steps
 * keep the order of the records that come from one partition, and their timestamps and headers.
 *
 * <p>Functions get a null key for a record that has none, and a null value for a tombstone. What
 * they throw is handled by the job's error policy.
 */
public sealed class RecordStream<K, V> permits SourceStream, EventStream {
  final Pipeline pipeline;
  final Edge<K, V> edge;

  RecordStream(Pipeline pipeline, Edge<K, V> edge) {
    this.pipeline = pipeline;
    this.edge = edge;
  }

  private <L, W> RecordStream<L, W> next(Edge<L, W> next) {
    return new RecordStream<>(pipeline, next);
  }

  /** Takes the timestamps that the records carry as their event times, which allows windows. */
  public EventStream<K, V> recordTime() {
    return new EventStream<>(pipeline, edge);
  }

  /** States the codec of the keys, where it cannot be inferred or another is wanted. */
  public RecordStream<K, V> keyCodec(Codec<K> codec) {
    return next(edge.withKeys(codec));
  }

  /** States the codec of the values, where it cannot be inferred or another is wanted. */
  public RecordStream<K, V> valueCodec(Codec<V> codec) {
    return next(edge.withValues(codec));
  }

  public RecordStream<K, V> filter(BiPredicate<? super K, ? super V> keep) {
    return next(
        edge.step(
            "filter",
            edge.values(),
            out ->
                (key, value, timestampMs) -> {
                  if (keep.test(key, value)) {
                    out.accept(key, value, timestampMs);
                  }
                }));
  }

  /** Shows each record to an action. It is outside the transaction, so a replay repeats it. */
  public RecordStream<K, V> peek(BiConsumer<? super K, ? super V> action) {
    return next(
        edge.step(
            "peek",
            edge.values(),
            out ->
                (key, value, timestampMs) -> {
                  action.accept(key, value);
                  out.accept(key, value, timestampMs);
                }));
  }

  public <R> RecordStream<K, R> mapValues(Mapper<? super V, ? extends R> mapper) {
    return next(
        edge.<R>step(
            "mapValues",
            CodecChoice.valuesOf("mapValues", mapper),
            out -> (key, value, timestampMs) -> out.accept(key, mapper.apply(value), timestampMs)));
  }

  public <R> RecordStream<K, R> mapValues(BiMapper<? super K, ? super V, ? extends R> mapper) {
    return next(
        edge.<R>step(
            "mapValues",
            CodecChoice.valuesOf("mapValues", mapper),
            out ->
                (key, value, timestampMs) ->
                    out.accept(key, mapper.apply(key, value), timestampMs)));
  }

  public <R> RecordStream<K, R> flatMapValues(
      Function<? super V, ? extends Iterable<? extends R>> mapper) {
    return next(
        edge.<R>step(
            "flatMapValues",
            CodecChoice.valuesOf("flatMapValues", null),
            out ->
                (key, value, timestampMs) -> {
                  for (R result : mapper.apply(value)) {
                    out.accept(key, result, timestampMs);
                  }
                }));
  }

  /** Changes the key. A later step that works by key then gets a repartition before it. */
  public <L> RecordStream<L, V> selectKey(BiMapper<? super K, ? super V, ? extends L> keyOf) {
    return next(
        edge.<L, V>rekey(
            "selectKey",
            CodecChoice.keysOf("selectKey", keyOf),
            edge.values(),
            out ->
                (key, value, timestampMs) ->
                    out.accept(keyOf.apply(key, value), value, timestampMs)));
  }

  /** As {@link #selectKey(BiMapper)}. A tombstone gets no key. */
  public <L> RecordStream<L, V> selectKey(Mapper<? super V, ? extends L> keyOf) {
    return next(
        edge.<L, V>rekey(
            "selectKey",
            CodecChoice.keysOf("selectKey", keyOf),
            edge.values(),
            out ->
                (key, value, timestampMs) ->
                    out.accept(value == null ? null : keyOf.apply(value), value, timestampMs)));
  }

  /**
   * Changes key and value. Unlike {@code selectKey} and {@code mapValues}, it hides their codecs.
   */
  public <L, R> RecordStream<L, R> map(BiFunction<? super K, ? super V, KeyValue<L, R>> mapper) {
    return next(
        edge.<L, R>rekey(
            "map",
            CodecChoice.keysOf("map", null),
            CodecChoice.valuesOf("map", null),
            out ->
                (key, value, timestampMs) -> {
                  KeyValue<L, R> result = mapper.apply(key, value);
                  out.accept(result.key(), result.value(), timestampMs);
                }));
  }

  public <L, R> RecordStream<L, R> flatMap(
      BiFunction<? super K, ? super V, ? extends Iterable<KeyValue<L, R>>> mapper) {
    return next(
        edge.<L, R>rekey(
            "flatMap",
            CodecChoice.keysOf("flatMap", null),
            CodecChoice.valuesOf("flatMap", null),
            out ->
                (key, value, timestampMs) -> {
                  for (KeyValue<L, R> result : mapper.apply(key, value)) {
                    out.accept(result.key(), result.value(), timestampMs);
                  }
                }));
  }

  /** Starts to split the stream. Each record goes to the first branch that accepts it. */
  public Branches<K, V, ? extends RecordStream<K, V>> branch() {
    return new Branches<>(edge, this::next);
  }

  /** The records of both streams, interleaved by time. */
  public RecordStream<K, V> merge(RecordStream<K, V> other) {
    return next(edge.merge(other.edge));
  }

  /**
   * Moves records to the task of their key. Steps do that themselves when they need it; this lets
   * several share one move, or mends a topic whose records were not placed by key.
   */
  public RecordStream<K, V> repartition(String name) {
    return next(edge.repartition(name, OptionalInt.empty()));
  }

  /** As {@link #repartition(String)}, to a number of tasks. */
  public RecordStream<K, V> repartition(String name, int partitions) {
    if (partitions < 1) {
      throw new IllegalArgumentException(
          "Repartition '%s' needs at least one partition, not %d.".formatted(name, partitions));
    }
    return next(edge.repartition(name, OptionalInt.of(partitions)));
  }

  /**
   * Joins each record with its key's row as it is at that moment. A change of the table causes no
   * result, and tombstones in the stream are left out.
   */
  public <W, R> RecordStream<K, R> join(
      LiveTable<K, W> table, BiMapper<? super V, ? super W, ? extends R> joiner) {
    return next(Joins.withTable(JoinKind.INNER, edge, table.table, joiner));
  }

  /** As {@link #join(LiveTable, BiMapper)}, with null for a missing row. */
  public <W, R> RecordStream<K, R> leftJoin(
      LiveTable<K, W> table, BiMapper<? super V, ? super W, ? extends R> joiner) {
    return next(Joins.withTable(JoinKind.LEFT, edge, table.table, joiner));
  }

  /** Joins each record with the row of a key that is computed from it. Null matches no row. */
  public <G, W, R> RecordStream<K, R> join(
      GlobalTable<G, W> table,
      BiFunction<? super K, ? super V, ? extends G> keyOf,
      BiMapper<? super V, ? super W, ? extends R> joiner) {
    return next(Joins.withGlobal(JoinKind.INNER, edge, table.topic, keyOf, joiner));
  }

  /** As {@link #join(GlobalTable, BiFunction, BiMapper)}, with null for a missing row. */
  public <G, W, R> RecordStream<K, R> leftJoin(
      GlobalTable<G, W> table,
      BiFunction<? super K, ? super V, ? extends G> keyOf,
      BiMapper<? super V, ? super W, ? extends R> joiner) {
    return next(Joins.withGlobal(JoinKind.LEFT, edge, table.topic, keyOf, joiner));
  }

  /**
   * Runs a processor of your own. If it has stores, all records of a key reach the same one.
   *
   * @param factory makes the processor of one task
   */
  public <L, R> RecordStream<L, R> process(
      String name,
      Function<ProcessorContext<L, R>, Processor<K, V>> factory,
      StoreSpec<?>... stores) {
    return next(Processors.rekeying(edge, name, factory, List.of(stores)));
  }

  /**
   * As {@link #process}, for one that keeps keys, so that no repartition need follow. For a record
   * it may emit only that record's key, and in a timer only keys that it has been given.
   */
  public <R> RecordStream<K, R> processValues(
      String name,
      Function<ProcessorContext<K, R>, Processor<K, V>> factory,
      StoreSpec<?>... stores) {
    return next(Processors.keepingKeys(edge, name, factory, List.of(stores)));
  }

  /** Groups records to aggregate them. Those without a key are left out. */
  public GroupedStream<K, V> groupByKey() {
    return new GroupedStream<>(pipeline, edge);
  }

  public <G> GroupedStream<G, V> groupBy(Mapper<? super V, ? extends G> keyOf) {
    return this.<G>selectKey(keyOf).groupByKey();
  }

  public <G> GroupedStream<G, V> groupBy(BiMapper<? super K, ? super V, ? extends G> keyOf) {
    return this.<G>selectKey(keyOf).groupByKey();
  }

  /** The latest value of each key, stored under a name. A tombstone deletes its key. */
  public LiveTable<K, V> toTable(String name) {
    return new LiveTable<>(pipeline, TableEdge.store(name, edge));
  }

  /** Writes to a topic, which is created if it is missing. */
  public Pipeline to(TopicSpec<K, V> topic) {
    edge.sink(topic, Optional.empty());
    return pipeline;
  }

  public Pipeline to(TopicSpec<K, V> topic, Partitioner<? super K, ? super V> partitioner) {
    edge.sink(topic, Optional.of(partitioner::partition));
    return pipeline;
  }

  /** Writes each record to the topic that a function chooses, which is created if it is missing. */
  public Pipeline to(BiFunction<? super K, ? super V, TopicSpec<K, V>> topicOf) {
    edge.sink((key, value, timestampMs) -> topicOf.apply(key, value));
    return pipeline;
  }

  /** Ends in an action, which a replay repeats as it does a {@link #peek}. */
  public Pipeline forEach(BiConsumer<? super K, ? super V> action) {
    edge.step("forEach", edge.values(), out -> (key, value, timeMs) -> action.accept(key, value));
    return pipeline;
  }
}
