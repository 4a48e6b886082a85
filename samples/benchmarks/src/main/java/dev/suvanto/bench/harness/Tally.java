package dev.suvanto.bench.harness;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Touches each key and value that a side reads, and adds them up in any order. */
public final class Tally {
  private long count;
  private long sum;

  public void add(@Nullable Long key, byte @Nullable [] value) {
    byte[] bytes = requireNonNull(value);
    count++;
    sum += (requireNonNull(key) + 1) * (bytes[0] * 257 + bytes[bytes.length - 1] + bytes.length);
  }

  public long count() {
    return count;
  }

  public void checkAgainst(Tally expected) {
    Method.check("The number of records read", count, expected.count);
    Method.check("The checksum of the records read", sum, expected.sum);
  }
}
