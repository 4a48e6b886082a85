package dev.suvanto.bench.harness;

import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A workload's input, made before any clock starts: 8-byte keys and random values. */
public final class Records {
  public static final int KEYS = 100_000;
  public static final int VALUE_BYTES = 100;

  private static final int DISTINCT_VALUES = 4_096;
  private static final long SEED = 20_010_101;

  private final int[] keys;
  private final byte[][] values;

  private Records(int[] keys, int valueBytes) {
    this.keys = keys;
    var random = new SplittableRandom(SEED);
    values = new byte[DISTINCT_VALUES][valueBytes];
    Arrays.stream(values).forEach(random::nextBytes);
  }

  /** Records whose keys are drawn evenly from {@code keyCount}. */
  public static Records drawn(int count, int keyCount, int valueBytes) {
    return new Records(new SplittableRandom(SEED).ints(count, 0, keyCount).toArray(), valueBytes);
  }

  /** One record for each key below {@code count}, in no order. */
  public static Records distinct(int count) {
    var random = new SplittableRandom(SEED);
    int[] keys = new int[count];
    for (int i = 0; i < count; i++) {
      int other = random.nextInt(i + 1);
      keys[i] = keys[other];
      keys[other] = i;
    }
    return new Records(keys, VALUE_BYTES);
  }

  /** The same keys in the opposite order. */
  public Records reversed() {
    return new Records(
        IntStream.range(0, keys.length).map(i -> keys[keys.length - 1 - i]).toArray(),
        values[0].length);
  }

  public int count() {
    return keys.length;
  }

  public long key(int index) {
    return keys[index];
  }

  public byte[] value(int index) {
    return values[index & (DISTINCT_VALUES - 1)];
  }

  /** What a reader of all the records adds up. */
  public Tally all() {
    var tally = new Tally();
    addTo(tally);
    return tally;
  }

  public void addTo(Tally tally) {
    for (int i = 0; i < count(); i++) {
      tally.add(key(i), value(i));
    }
  }

  /** What a reader of each key's last record adds up. */
  public Tally latest() {
    var tally = new Tally();
    var seen = new BitSet();
    for (int i = count() - 1; i >= 0; i--) {
      if (!seen.get(keys[i])) {
        seen.set(keys[i]);
        tally.add(key(i), value(i));
      }
    }
    return tally;
  }
}
