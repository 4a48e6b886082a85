package dev.suvanto.streams.operator;

import static java.util.Objects.requireNonNull;

import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.WindowStore;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.OperatorContext;
import dev.suvanto.streams.window.EventWindows;
import java.time.Duration;

/**
 * Aggregates between the records that open and close a window. Its input comes in order, from a
 * {@link Reorder}. An open window is stored as ending at its timeout, so it is the key's only one
 * that ends after the record in hand, and one that nothing closes ends as any other window does.
 */
public final class EventWindowAggregate<K, V, A> extends WindowAggregate<K, A, WindowStore<K, A>> {
  private final EventWindows<V> windows;
  private final long timeoutMs;

  public EventWindowAggregate(
      OperatorContext context,
      StoreSpec<WindowStore<K, A>> spec,
      Folding<A> folding,
      EventWindows<V> windows) {
    super(context, spec, folding, 1, Duration.ZERO, windows.keep().toMillis());
    this.windows = windows;
    timeoutMs = windows.timeout().toMillis();
  }

  @Override
  public Flow<K, V> input(int index) {
    Fold<Object, A> fold = folding.fold(index);
    return (key, value, timeMs) -> accept(requireNonNull(key), requireNonNull(value), timeMs, fold);
  }

  private void accept(K key, V value, long timeMs, Fold<Object, A> fold) {
    if (timeMs <= closedMs()) {
      context.late(key, value, timeMs);
      return;
    }
    var open = store.fetch(key, timeMs + 1, timeMs + timeoutMs);
    if (open.isEmpty() && !windows.opens().test(value)) {
      return;
    }
    // A window that opened and closed in this very millisecond has the same start, so it goes on.
    var from = open.isEmpty() ? store.slot(key, timeMs, timeMs) : open.get(0);
    long endMs = windows.closes().test(value) ? timeMs : from.startMs() + timeoutMs;
    if (endMs == from.endMs()) {
      add(from, fold, value, timeMs);
      return;
    }
    var moved = new Partial<K, A>(key);
    moved.set(from.value(), timeMs);
    fold.add(moved, value, timeMs);
    if (from.value() != null) {
      retract(from);
    }
    var to = store.slot(key, from.startMs(), endMs);
    to.set(moved.value(), timeMs);
    changed(to, timeMs);
  }

  @Override
  long earliestResultMs(long closedEndMs) {
    return closedEndMs + 1 - timeoutMs;
  }
}
