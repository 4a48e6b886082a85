package dev.suvanto.streams.operator;

import dev.suvanto.streams.state.Slot;
import org.jspecify.annotations.Nullable;

/** An aggregate that is in no store. */
final class Partial<K, A> implements Slot<K, A> {
  private final K key;
  private @Nullable A value;
  private boolean counting;
  private long count;
  private long timestampMs = NO_TIMESTAMP;

  Partial(K key) {
    this.key = key;
  }

  @Override
  public K key() {
    return key;
  }

  @Override
  @SuppressWarnings("unchecked") // Only an aggregate of Long is added to.
  public @Nullable A value() {
    return counting ? (A) Long.valueOf(count) : value;
  }

  @Override
  public long timestampMs() {
    return timestampMs;
  }

  @Override
  public void set(@Nullable A newValue, long timeMs) {
    value = newValue;
    counting = false;
    timestampMs = timeMs;
  }

  @Override
  public long add(long amount, long timeMs) {
    if (!counting) {
      counting = true;
      count = value == null ? 0 : (Long) value;
    }
    timestampMs = Math.max(timestampMs, timeMs);
    count += amount;
    return count;
  }
}
