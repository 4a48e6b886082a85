package dev.suvanto.testkit.workload;

import java.util.random.RandomGenerator;

/** How large a writer's values are. None is shorter than the few bytes that identify it. */
@FunctionalInterface
public interface Sizes {
  /** The largest value that a workload makes, which is more than any topic takes. */
  int MAX_BYTES = 16 << 20;

  /** The size of the next value. It must depend on nothing but the generator. */
  int nextBytes(RandomGenerator random);

  static Sizes fixed(int bytes) {
    return between(bytes, bytes);
  }

  /** Each size is as likely as any other, both ends included. */
  static Sizes between(int leastBytes, int mostBytes) {
    Require.within("The least size", leastBytes, 0, MAX_BYTES);
    Require.within("The largest size", mostBytes, leastBytes, MAX_BYTES);
    return random -> random.nextInt(leastBytes, mostBytes + 1);
  }

  /** These sizes, but for a share of the values the others. */
  default Sizes mixedWith(Sizes others, double share) {
    Require.share("The share of other sizes", share);
    return random -> (random.nextDouble() < share ? others : this).nextBytes(random);
  }
}
