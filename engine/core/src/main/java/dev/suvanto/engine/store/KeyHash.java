package dev.suvanto.engine.store;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.SplittableRandom;

/**
 * A hash made of 128-bit products. Both factors of each product are masked by a secret, so whoever
 * chooses keys without knowing the seed cannot make them collide.
 */
public final class KeyHash {
  public static final int BITS = 28;

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private final long first;
  private final long second;
  private final long third;
  private final long fourth;

  public KeyHash(long seed) {
    var secrets = new SplittableRandom(seed);
    first = secrets.nextLong();
    second = secrets.nextLong();
    third = secrets.nextLong();
    fourth = secrets.nextLong();
  }

  /** A number of {@link #BITS} bits that is never zero. */
  public int of(byte[] data, int start, int length) {
    int end = start + length;
    long state = second;
    long head = 0;
    long tail = 0;
    if (length >= 8) {
      int at = start;
      for (; end - at > 16; at += 16) {
        state = fold(word(data, at) ^ first, word(data, at + 8) ^ state);
      }
      head = word(data, Math.min(at, end - 8));
      tail = word(data, end - 8);
    } else if (length >= 4) {
      head = (int) INT.get(data, start);
      tail = (int) INT.get(data, end - 4);
    } else {
      for (int at = start; at < end; at++) {
        head = (head << 8) | (data[at] & 0xff);
      }
    }
    long hash = fold(fold(head ^ first, tail ^ state) ^ third, length ^ fourth);
    return Math.max(1, (int) (hash >>> (Long.SIZE - BITS)));
  }

  private static long word(byte[] data, int at) {
    return (long) LONG.get(data, at);
  }

  private static long fold(long a, long b) {
    return Math.multiplyHigh(a, b) ^ (a * b);
  }
}
