package dev.suvanto.actors.count;

import java.util.concurrent.atomic.AtomicLongArray;

/** A count for each constant of an enum. Thread-safe. */
public final class Tally<E extends Enum<E>> {
  private final AtomicLongArray counts;

  Tally(E[] constants) {
    counts = new AtomicLongArray(constants.length);
  }

  @SuppressWarnings("EnumOrdinal") // It is neither stored nor sent.
  public void add(E constant) {
    counts.incrementAndGet(constant.ordinal());
  }

  @SuppressWarnings("EnumOrdinal")
  public long of(E constant) {
    return counts.get(constant.ordinal());
  }
}
