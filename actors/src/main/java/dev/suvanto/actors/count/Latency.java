package dev.suvanto.actors.count;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;

/** How many operations took how long, in fixed buckets. Thread-safe, and takes no lock. */
public final class Latency {
  private static final long[] BOUNDS_US = {
    50,
    100,
    250,
    500,
    1_000,
    2_500,
    5_000,
    10_000,
    25_000,
    50_000,
    100_000,
    250_000,
    1_000_000,
    5_000_000,
    Long.MAX_VALUE
  };

  /** The last of them has no bound. */
  public static final int BUCKETS = BOUNDS_US.length;

  private final AtomicLongArray counts = new AtomicLongArray(BUCKETS);
  private final LongAdder totalNs = new LongAdder();

  public static long boundUs(int bucket) {
    return BOUNDS_US[bucket];
  }

  public void add(long durationNs) {
    long durationUs = (durationNs + 999) / 1_000;
    int bucket = 0;
    while (durationUs > BOUNDS_US[bucket]) {
      bucket++;
    }
    counts.incrementAndGet(bucket);
    totalNs.add(durationNs);
  }

  /** How many took no longer than this bucket's bound. */
  public long within(int bucket) {
    long sum = 0;
    for (int each = 0; each <= bucket; each++) {
      sum += counts.get(each);
    }
    return sum;
  }

  public long count() {
    return within(BUCKETS - 1);
  }

  public double seconds() {
    return totalNs.sum() / 1e9;
  }
}
