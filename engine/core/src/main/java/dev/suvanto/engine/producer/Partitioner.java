package dev.suvanto.engine.producer;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Chooses a key's partition as Kafka's clients do, by MurmurHash2 with their seed. */
public final class Partitioner {
  private static final int SEED = 0x9747b28c;
  private static final int MULTIPLIER = 0x5bd1e995;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private Partitioner() {}

  /** The partition of the key that lies in a range of an array. */
  public static int partitionOf(byte[] data, int start, int length, int partitions) {
    if (partitions == 1) {
      return 0;
    }
    int hash = murmur2(data, start, length) & Integer.MAX_VALUE;
    return Integer.bitCount(partitions) == 1 ? hash & (partitions - 1) : hash % partitions;
  }

  static int murmur2(byte[] data, int start, int length) {
    int hash = SEED ^ length;
    int whole = length & -Integer.BYTES;
    for (int at = 0; at < whole; at += Integer.BYTES) {
      int word = (int) WORDS.get(data, start + at) * MULTIPLIER;
      hash = (hash * MULTIPLIER) ^ ((word ^ (word >>> 24)) * MULTIPLIER);
    }
    if (whole < length) {
      for (int at = whole; at < length; at++) {
        hash ^= (data[start + at] & 0xff) << (Byte.SIZE * (at - whole));
      }
      hash *= MULTIPLIER;
    }
    hash = (hash ^ (hash >>> 13)) * MULTIPLIER;
    return hash ^ (hash >>> 15);
  }
}
