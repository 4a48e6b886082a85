package dev.suvanto.streams.operator;

import static java.util.Objects.requireNonNull;

import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.WindowSlot;
import dev.suvanto.streams.state.WindowStore;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Operator;
import dev.suvanto.streams.topology.OperatorContext;
import dev.suvanto.streams.window.Windowed;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What all kinds of window share: closing, emitting and expiry. A window is closed once event time
 * is at least a fixed lag past its end. The watermark closes it; a record is refused already when
 * its own input's time has got that far, so the result is the same however the inputs interleave.
 */
abstract class WindowAggregate<K, A, S extends WindowStore<K, A>> implements Operator.Holding {
  final OperatorContext context;
  final S store;
  final Folding<A> folding;
  final Keyless keyless;
  private final Flow<Windowed<K>, A> out;
  private final long lagMs;
  private final long keepMs;
  private long closedMs;
  private long unsentMs = Long.MAX_VALUE;

  /** A window's lag is its grace, and what its kind waits for by itself. */
  WindowAggregate(
      OperatorContext context,
      StoreSpec<S> spec,
      Folding<A> folding,
      long waitMs,
      Duration grace,
      long keepMs) {
    this.context = context;
    this.folding = folding;
    lagMs = waitMs + grace.toMillis();
    this.keepMs = keepMs;
    store = context.store(spec);
    keyless = new Keyless(spec.name());
    out = context.output(0);
    closedMs = EventTimes.before(context.settledMs(grace.toMillis()), waitMs);
  }

  /** The least timestamp that the result of a window that ends after a time can have. */
  abstract long earliestResultMs(long closedEndMs);

  /** Windows that end at or before this have closed. */
  final long closedMs() {
    return closedMs;
  }

  /** Windows that end at or before this are closed to the record in hand. */
  final long refusedMs() {
    return Math.max(closedMs, EventTimes.before(context.streamTimeMs(), lagMs));
  }

  final void add(WindowSlot<K, A> slot, Fold<Object, A> fold, @Nullable Object value, long timeMs) {
    long latestMs = Math.max(timeMs, slot.timestampMs());
    fold.add(slot, value, timeMs);
    changed(slot, latestMs);
  }

  /** Removes a window, and gives what it held. */
  final A retract(WindowSlot<K, A> slot) {
    A aggregate = requireNonNull(slot.value());
    long timestampMs = slot.timestampMs();
    slot.delete();
    changed(slot, timestampMs);
    return aggregate;
  }

  /** A window has changed, and its result now has this timestamp. */
  final void changed(WindowSlot<K, A> slot, long timeMs) {
    if (folding.emission() == Emission.EACH_UPDATE) {
      emit(slot, timeMs);
    } else if (timeMs < unsentMs) {
      unsentMs = timeMs;
    }
  }

  private void emit(WindowSlot<K, A> slot, long timestampMs) {
    var window = new Windowed<>(slot.key(), slot.startMs(), slot.endMs());
    out.accept(window, folding.shared(slot.value()), timestampMs);
  }

  private void emit(WindowSlot<K, A> slot) {
    emit(slot, slot.timestampMs());
  }

  @Override
  public final void watermark(long watermarkMs) {
    long endMs = EventTimes.before(watermarkMs, lagMs);
    if (endMs > closedMs) {
      if (folding.emission() == Emission.ON_CLOSE && store.nextEnd(closedMs + 1) <= endMs) {
        store.forEachEnding(closedMs + 1, endMs, this::emit);
        // Undrained changes would keep the closed windows in memory until the commit.
        store.drainChanges(slot -> {});
      }
      closedMs = endMs;
      store.expireBefore(EventTimes.before(endMs + 1, keepMs));
    }
  }

  @Override
  public final long end(long watermarkMs) {
    long lastMs = EventTimes.lastEnd(store, closedMs);
    long finalMs = lastMs == closedMs ? watermarkMs : Math.max(watermarkMs, lastMs + lagMs);
    watermark(finalMs);
    return finalMs;
  }

  @Override
  public final void flush() {
    if (folding.emission() == Emission.EACH_COMMIT) {
      store.drainChanges(this::emit);
    }
    unsentMs = Long.MAX_VALUE;
  }

  @Override
  public final long heldMs() {
    if (folding.emission() != Emission.ON_CLOSE) {
      return unsentMs;
    }
    return closedMs < 0 ? Long.MIN_VALUE : earliestResultMs(closedMs);
  }
}
