package dev.suvanto.streams.join;

import dev.suvanto.streams.operator.EventTimes;
import dev.suvanto.streams.operator.Keyless;
import dev.suvanto.streams.state.EventStore;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.WindowSlot;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Operator;
import dev.suvanto.streams.topology.OperatorContext;
import dev.suvanto.streams.window.JoinWindow;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Joins two streams within a window.
 *
 * <p>A record is open until event time passes the last time that a partner could have, by the
 * grace. One that arrives closed is late. Both sides are kept for the window's whole width and the
 * grace, so an open record meets all of its partners, and when it closes they are all still there
 * to say whether it goes out alone. Nothing has to be marked as matched.
 */
public final class StreamJoin<K, V, W, R> implements Operator.Holding {
  private final OperatorContext context;
  private final Side<V, W> left;
  private final Side<W, V> right;
  private final Flow<K, R> out;
  private final Keyless keyless;
  private final long graceMs;
  private final long keepMs;
  private final long settledMs;

  public StreamJoin(
      OperatorContext context,
      JoinKind kind,
      JoinWindow window,
      StoreSpec<EventStore<K, V>> leftSpec,
      StoreSpec<EventStore<K, W>> rightSpec,
      BiFunction<? super V, ? super W, ? extends R> joiner) {
    this.context = context;
    long beforeMs = window.before().toMillis();
    long afterMs = window.after().toMillis();
    graceMs = window.grace().toMillis();
    settledMs = context.settledMs(graceMs);
    keepMs = beforeMs + afterMs + graceMs;
    out = context.output(0);
    keyless = new Keyless(leftSpec.name());
    var lefts = context.store(leftSpec);
    var rights = context.store(rightSpec);
    left = new Side<>(lefts, rights, beforeMs, afterMs, kind.yields(true, false), joiner);
    right =
        new Side<>(
            rights,
            lefts,
            afterMs,
            beforeMs,
            kind.yields(false, true),
            (w, v) -> joiner.apply(v, w));
  }

  @Override
  public Flow<?, ?> input(int index) {
    return index == 0 ? left : right;
  }

  @Override
  public void watermark(long watermarkMs) {
    left.close(watermarkMs);
    right.close(watermarkMs);
    left.own.expireBefore(EventTimes.before(watermarkMs, keepMs));
    right.own.expireBefore(EventTimes.before(watermarkMs, keepMs));
  }

  @Override
  public long end(long watermarkMs) {
    long finalMs = Math.max(watermarkMs, Math.max(left.allClosedMs(), right.allClosedMs()));
    watermark(finalMs);
    return finalMs;
  }

  @Override
  public long heldMs() {
    return Math.min(left.heldMs(), right.heldMs());
  }

  private final class Side<A, B> implements Flow<K, A> {
    private final EventStore<K, A> own;
    private final EventStore<K, B> others;
    private final long backMs;
    private final long aheadMs;
    private final long lagMs;
    private final boolean goesAlone;
    private final BiFunction<? super A, ? super B, ? extends R> joiner;
    private long closedMs;

    Side(
        EventStore<K, A> own,
        EventStore<K, B> others,
        long backMs,
        long aheadMs,
        boolean goesAlone,
        BiFunction<? super A, ? super B, ? extends R> joiner) {
      this.own = own;
      this.others = others;
      this.backMs = backMs;
      this.aheadMs = aheadMs;
      this.goesAlone = goesAlone;
      this.joiner = joiner;
      lagMs = aheadMs + graceMs + 1;
      closedMs = EventTimes.before(settledMs, aheadMs + 1);
    }

    @Override
    public void accept(@Nullable K key, @Nullable A value, long timeMs) {
      if (value == null) {
        return;
      }
      if (key == null) {
        if (goesAlone) {
          out.accept(null, joiner.apply(value, null), timeMs);
        } else {
          keyless.skipped(value);
        }
      } else if (timeMs <= Math.max(closedMs, EventTimes.before(context.streamTimeMs(), lagMs))) {
        context.late(key, value, timeMs);
      } else {
        for (var partner : partners(key, timeMs)) {
          out.accept(key, joiner.apply(value, partner.value()), Math.max(timeMs, partner.endMs()));
        }
        own.append(key, value, timeMs);
      }
    }

    private List<WindowSlot<K, B>> partners(K key, long timeMs) {
      return others.fetch(key, timeMs - backMs, timeMs + aheadMs);
    }

    void close(long watermarkMs) {
      long untilMs = EventTimes.before(watermarkMs, lagMs);
      if (untilMs > closedMs) {
        if (goesAlone) {
          own.forEachEnding(closedMs + 1, untilMs, this::emitIfAlone);
        }
        closedMs = untilMs;
      }
    }

    private void emitIfAlone(WindowSlot<K, A> event) {
      if (partners(event.key(), event.endMs()).isEmpty()) {
        out.accept(event.key(), joiner.apply(event.value(), null), event.endMs());
      }
    }

    long allClosedMs() {
      long lastMs = EventTimes.lastEnd(own, closedMs);
      return lastMs == closedMs ? Long.MIN_VALUE : lastMs + lagMs;
    }

    long heldMs() {
      return goesAlone ? closedMs + 1 : Long.MAX_VALUE;
    }
  }
}
