package dev.suvanto.testkit.workload;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/** How a writer chooses keys. Key number 7 is sent as the text {@code k7}. */
@FunctionalInterface
public interface Keys {
  /** The most keys of a {@link #zipf} choice, which keeps eight bytes for each. */
  int MAX_ZIPF_KEYS = 10_000_000;

  /** The number of the next key. It must depend on nothing but the generator. */
  int next(RandomGenerator random);

  /** Each of {@code count} keys is as likely as any other. */
  static Keys uniform(int count) {
    Require.within("The number of keys", count, 1, Integer.MAX_VALUE);
    return random -> random.nextInt(count);
  }

  /** Key {@code n}, counted from 0, comes in proportion to {@code 1 / (n + 1)^exponent}. */
  static Keys zipf(int count, double exponent) {
    Require.within("The number of keys", count, 1, MAX_ZIPF_KEYS);
    if (!(exponent >= 0)) {
      throw new IllegalArgumentException("A Zipf exponent must be 0 or more, but is " + exponent);
    }
    var cumulative = new double[count];
    cumulative[0] = 1;
    for (int key = 1; key < count; key++) {
      // StrictMath gives the same bits on every JVM, as a replay needs.
      cumulative[key] = cumulative[key - 1] + StrictMath.pow(key + 1, -exponent);
    }
    return random -> {
      int found = Arrays.binarySearch(cumulative, random.nextDouble() * cumulative[count - 1]);
      return found >= 0 ? found : -found - 1;
    };
  }

  /** The first {@code hot} of {@code count} keys get this share of the records. */
  static Keys hot(int count, int hot, double share) {
    Require.within("The number of hot keys", hot, 1, count - 1L);
    Require.share("The hot keys' share", share);
    return random -> random.nextDouble() < share ? random.nextInt(hot) : random.nextInt(hot, count);
  }
}
