package dev.suvanto.streams.operator;

import dev.suvanto.streams.processor.Timers;
import dev.suvanto.streams.state.WindowStore;
import java.util.function.ObjLongConsumer;

/** Timers as windows that start and end at their time. */
final class StoredTimers<K> implements Timers<K> {
  private final WindowStore<K, Long> store;
  private final ObjLongConsumer<K> onTimer;
  private final Runnable onEarlier;

  /** No timer is due before this. */
  private long nextMs;

  StoredTimers(WindowStore<K, Long> store, ObjLongConsumer<K> onTimer, Runnable onEarlier) {
    this.store = store;
    this.onTimer = onTimer;
    this.onEarlier = onEarlier;
    nextMs = store.nextEnd(Long.MIN_VALUE);
  }

  @Override
  public void set(K key, long timeMs) {
    store.slot(key, timeMs, timeMs).set(0L, timeMs);
    if (timeMs < nextMs) {
      nextMs = timeMs;
      onEarlier.run();
    }
  }

  @Override
  public void cancel(K key, long timeMs) {
    if (store.get(key, timeMs, timeMs) != null) {
      store.slot(key, timeMs, timeMs).delete();
    }
  }

  long nextMs() {
    return nextMs;
  }

  /** The time of the last timer, or {@code Long.MIN_VALUE}. */
  long lastMs() {
    return EventTimes.lastEnd(store, Long.MIN_VALUE);
  }

  /** Fires the timers that are due at a time, those that their callbacks set included. */
  void fire(long nowMs) {
    while (nextMs <= nowMs && nextMs != Long.MAX_VALUE) {
      long timeMs = nextMs;
      store.forEachEnding(
          timeMs,
          timeMs,
          timer -> {
            timer.delete();
            onTimer.accept(timer.key(), timeMs);
          });
      nextMs = store.nextEnd(nextMs);
    }
  }
}
