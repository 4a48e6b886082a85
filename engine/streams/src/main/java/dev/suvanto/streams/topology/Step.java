package dev.suvanto.streams.topology;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.state.StoreSpec;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A node of a topology. Its name is unique there, and stored watermarks are kept under it. */
public sealed interface Step {
  String name();

  List<Port> inputs();

  /**
   * Reads a topic. A task merges its inputs by event time, and a table goes first in a tie.
   *
   * @param eventTime if empty, the record's timestamp; a table is then always read to its end
   *     before other inputs, and holds no watermark back
   */
  record Source<K, V>(
      String name, TopicSpec<K, V> topic, boolean table, Optional<EventTime<K, V>> eventTime)
      implements Step {
    @Override
    public List<Port> inputs() {
      return List.of();
    }
  }

  /**
   * Runs an operator. Steps that share a store run in one task.
   *
   * @param kind what {@code describe} calls it, such as {@code filter} or {@code tumbling count}
   * @param factory called for each task, downstream steps first; it must not emit
   */
  record Apply(
      String name,
      String kind,
      List<Port> inputs,
      List<StoreSpec<?>> stores,
      Function<OperatorContext, Operator> factory)
      implements Step {
    /** The kind of a step that keeps a table's rows. */
    public static final String TABLE = "table";

    /** The kind of a step that keeps a table's rows to take them out of their groups again. */
    public static final String REGROUP = "regroup";

    /** The kinds of the steps that keep the two tables of a foreign-key join. */
    public static final String SUBSCRIBE = "subscribe";

    public static final String ANSWER = "answer";

    /** How the kind of a join of two tables by key ends. */
    public static final String TABLE_JOIN = " table join";

    public Apply {
      inputs = List.copyOf(inputs);
      stores = List.copyOf(stores);
    }

    /** Whether its results are right only if its stores have seen every row of its tables. */
    public boolean combinesRows() {
      return List.of(REGROUP, SUBSCRIBE, ANSWER).contains(kind) || kind.endsWith(TABLE_JOIN);
    }

    public boolean uses(String store) {
      return stores.stream().anyMatch(spec -> spec.name().equals(store));
    }
  }

  /**
   * Moves records to the task of their key, through an internal topic that carries this name.
   *
   * @param partitions if empty, as many as the topics that it is joined with have, or else as many
   *     as its input has, up to 16
   * @param partitioner if empty, by the key's bytes, as {@code send} does
   */
  record Repartition<K, V>(
      String name,
      Port input,
      Codec<K> keys,
      Codec<V> values,
      OptionalInt partitions,
      Optional<Partitioner<K, V>> partitioner)
      implements Step {
    @Override
    public List<Port> inputs() {
      return List.of(input);
    }
  }

  /** Writes to a topic, which is created if it is missing. */
  record Sink<K, V>(
      String name, Port input, TopicSpec<K, V> topic, Optional<Partitioner<K, V>> partitioner)
      implements Step {
    @Override
    public List<Port> inputs() {
      return List.of(input);
    }
  }

  /** Writes each record to a topic of its own choosing, which is created if it is missing. */
  record RoutedSink<K, V>(String name, Port input, Router<K, V> router) implements Step {
    @Override
    public List<Port> inputs() {
      return List.of(input);
    }
  }

  /** Finds a record's event time, given the timestamp that it was stored with. */
  @FunctionalInterface
  interface EventTime<K, V> {
    long of(@Nullable K key, @Nullable V value, long timestampMs);
  }

  /** Chooses one of a number of partitions. */
  @FunctionalInterface
  interface Partitioner<K, V> {
    int partition(@Nullable K key, @Nullable V value, int partitions);
  }

  /** Chooses a record's topic. */
  @FunctionalInterface
  interface Router<K, V> {
    TopicSpec<K, V> topic(@Nullable K key, @Nullable V value, long timestampMs);
  }
}
