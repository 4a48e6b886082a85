package dev.suvanto.streams.operator;

import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.WindowSlot;
import dev.suvanto.streams.state.WindowStore;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.OperatorContext;
import dev.suvanto.streams.window.SlidingWindows;

/**
 * Aggregates in sliding windows.
 *
 * <p>As a window slides along a key's records, its content changes only when a record enters, at
 * the window that ends on it, and when one leaves, at the window that starts just after it. Those
 * are the windows that are kept, empty ones apart. Between two of them nothing changes, so a new
 * window starts as a copy of the nearest one before it, and no record need be stored. No window
 * starts before the epoch.
 */
public final class SlidingAggregate<K, A> extends WindowAggregate<K, A, WindowStore<K, A>> {
  private final long sizeMs;

  public SlidingAggregate(
      OperatorContext context,
      StoreSpec<WindowStore<K, A>> spec,
      Folding<A> folding,
      SlidingWindows windows) {
    // A closed window still tells where an open one should start, for one more size.
    super(
        context,
        spec,
        folding,
        1,
        windows.grace(),
        Math.max(windows.keep().toMillis(), windows.difference().toMillis() + 1));
    sizeMs = windows.difference().toMillis();
  }

  @Override
  public Flow<K, Object> input(int index) {
    Fold<Object, A> fold = folding.fold(index);
    return (key, value, timestampMs) -> {
      if (key == null) {
        keyless.skipped(value);
      } else if (value != null) {
        long refusedMs = refusedMs();
        if (timestampMs + sizeMs > refusedMs) {
          accept(key, value, timestampMs, fold, refusedMs);
        }
        if (Math.max(timestampMs, sizeMs) <= refusedMs) {
          context.late(key, value, timestampMs);
        }
      }
    };
  }

  private void accept(K key, Object value, long timeMs, Fold<Object, A> fold, long refusedMs) {
    var near = store.fetch(key, timeMs - sizeMs, timeMs + 1 + sizeMs);
    WindowSlot<K, A> lastBefore = null;
    WindowSlot<K, A> lastAround = null;
    long previousMs = Long.MIN_VALUE;
    for (var window : near) {
      if (window.endMs() < timeMs) {
        lastBefore = window;
      } else if (window.startMs() <= timeMs) {
        lastAround = window;
      }
      if (window.timestampMs() < timeMs) {
        previousMs = Math.max(previousMs, window.timestampMs());
      }
    }
    if (lastAround != null && lastAround.timestampMs() > timeMs) {
      var after = window(key, timeMs + 1);
      if (after.value() == null) {
        copy(lastAround, after);
        changed(after, after.timestampMs());
      }
    }
    long ownStartMs = Math.max(0, timeMs - sizeMs);
    boolean hasOwn = false;
    boolean hasPreviousAfter = previousMs + 1 <= ownStartMs;
    for (var window : near) {
      hasOwn |= window.startMs() == ownStartMs;
      hasPreviousAfter |= window.startMs() == previousMs + 1;
      if (window.startMs() <= timeMs && window.endMs() >= timeMs && window.endMs() > refusedMs) {
        add(window, fold, value, timeMs);
      }
    }
    if (!hasPreviousAfter && previousMs + 1 + sizeMs > refusedMs) {
      add(window(key, previousMs + 1), fold, value, timeMs);
    }
    if (!hasOwn && ownStartMs + sizeMs > refusedMs) {
      var own = window(key, ownStartMs);
      if (lastBefore != null && previousMs >= ownStartMs) {
        copy(lastBefore, own);
      }
      add(own, fold, value, timeMs);
    }
  }

  private WindowSlot<K, A> window(K key, long startMs) {
    return store.slot(key, startMs, startMs + sizeMs);
  }

  private void copy(WindowSlot<K, A> from, WindowSlot<K, A> to) {
    to.set(folding.copy().apply(from.value()), from.timestampMs());
  }

  @Override
  long earliestResultMs(long closedEndMs) {
    return closedEndMs + 1 - sizeMs;
  }
}
