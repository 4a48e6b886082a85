package dev.suvanto.bench.survey;

import static java.util.Objects.requireNonNull;

import dev.suvanto.Durability;
import dev.suvanto.Entry;
import dev.suvanto.TopicSpec;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.codec.Codec;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A load's records, made before any clock starts. */
final class Input<V> {
  private static final int MAX_VALUES = 4_096;
  private static final int SEED = 7;

  final Load<V> load;
  private final int[] keys;
  private final List<V> values;
  private final long expected;

  Input(Load<V> load, Method method) {
    this.load = load;
    var random = new SplittableRandom(SEED);
    keys = random.ints(method.scaled(load.count()), 0, load.keys()).toArray();
    int distinct = Integer.highestOneBit(Math.min(keys.length / 16, MAX_VALUES));
    values = Stream.generate(() -> load.values().apply(random)).limit(distinct).toList();
    expected = IntStream.range(0, keys.length).mapToLong(i -> weigh(key(i), value(i))).sum();
  }

  int count() {
    return keys.length;
  }

  long key(int index) {
    return keys[index];
  }

  V value(int index) {
    return values.get(index & (values.size() - 1));
  }

  TopicSpec<Long, V> spec(String name) {
    return TopicSpec.of(name, Codec.int64(), load.codec())
        .partitions(load.partitions())
        .compression(load.compression())
        .durability(Durability.MEMORY);
  }

  Sum newSum() {
    return new Sum();
  }

  private long weigh(long key, V value) {
    return (key + 1) * load.digest().applyAsInt(value);
  }

  /** What one reader has read. */
  final class Sum {
    private long count;
    private long sum;

    void add(Entry<Long, V> entry) {
      add(requireNonNull(entry.key()), requireNonNull(entry.value()));
    }

    void add(long key, V value) {
      count++;
      sum += weigh(key, value);
    }

    boolean isComplete() {
      return count >= keys.length;
    }

    void check() {
      Method.check("The number of records read", count, keys.length);
      Method.check("The checksum of the records read", sum, expected);
    }
  }
}
