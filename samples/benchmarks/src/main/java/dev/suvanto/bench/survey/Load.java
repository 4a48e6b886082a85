package dev.suvanto.bench.survey;

import dev.suvanto.Compression;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.codec.Codec;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * What goes through a topic. Both sides encode and decode with the same codec, on the clock.
 *
 * @param values makes the few values that the records share
 * @param digest touches a value that was read
 */
record Load<V>(
    int count,
    int keys,
    int partitions,
    Compression compression,
    Codec<V> codec,
    Function<SplittableRandom, V> values,
    ToIntFunction<V> digest) {

  /** An event as applications have them. */
  record Order(String id, String customer, long cents, long placedAtMs, List<String> items) {}

  static Load<byte[]> bytes(int count, int size) {
    return of(
        count,
        Codec.bytes(),
        random -> {
          var value = new byte[size];
          random.nextBytes(value);
          return value;
        },
        value -> value[0] * 257 + value[value.length - 1] + value.length);
  }

  static Load<Order> orders(int count, Codec<Order> codec) {
    return of(count, codec, Load::order, Order::hashCode);
  }

  /** Lines that compress about as well as an application's log does. */
  static Load<String> text(int count) {
    return of(count, Codec.utf8(), random -> order(random).toString(), String::length);
  }

  Load<V> withKeys(int distinct) {
    return new Load<>(count, distinct, partitions, compression, codec, values, digest);
  }

  Load<V> over(int partitionCount) {
    return new Load<>(count, keys, partitionCount, compression, codec, values, digest);
  }

  Load<V> compressed(Compression with) {
    return new Load<>(count, keys, partitions, with, codec, values, digest);
  }

  private static <V> Load<V> of(
      int count, Codec<V> codec, Function<SplittableRandom, V> values, ToIntFunction<V> digest) {
    return new Load<>(
        count, Records.KEYS, SuvantoSide.PARTITIONS, Compression.NONE, codec, values, digest);
  }

  private static Order order(SplittableRandom random) {
    return new Order(
        new UUID(random.nextLong(), random.nextLong()).toString(),
        "customer-" + random.nextInt(100_000),
        random.nextLong(100_000),
        1_700_000_000_000L + random.nextInt(),
        random.ints(random.nextInt(1, 5), 0, 5_000).mapToObj(item -> "item-" + item).toList());
  }
}
