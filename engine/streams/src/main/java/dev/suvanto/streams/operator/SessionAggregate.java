package dev.suvanto.streams.operator;

import dev.suvanto.streams.state.SessionStore;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.OperatorContext;
import dev.suvanto.streams.window.SessionWindows;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Aggregates in sessions. A record joins, and so may bridge, the open sessions within its gap. */
public final class SessionAggregate<K, A> extends WindowAggregate<K, A, SessionStore<K, A>> {
  private final long gapMs;
  private final BinaryOperator<A> merger;

  public SessionAggregate(
      OperatorContext context,
      StoreSpec<SessionStore<K, A>> spec,
      Folding<A> folding,
      SessionWindows windows,
      BinaryOperator<A> merger) {
    super(
        context,
        spec,
        folding,
        windows.gap().toMillis() + 1,
        windows.grace(),
        windows.keep().toMillis());
    this.merger = merger;
    gapMs = windows.gap().toMillis();
  }

  @Override
  public Flow<K, Object> input(int index) {
    Fold<Object, A> fold = folding.fold(index);
    return (key, value, timestampMs) -> {
      if (key == null) {
        keyless.skipped(value);
      } else {
        accept(key, value, timestampMs, fold);
      }
    };
  }

  private void accept(K key, @Nullable Object value, long timeMs, Fold<Object, A> fold) {
    long refusedMs = refusedMs();
    var near = store.findSessions(key, Math.max(timeMs - gapMs, refusedMs + 1), timeMs + gapMs);
    long startMs = timeMs;
    long endMs = timeMs;
    for (var session : near) {
      startMs = Math.min(startMs, session.startMs());
      endMs = Math.max(endMs, session.endMs());
    }
    if (endMs <= refusedMs) {
      context.late(key, value, timeMs);
      return;
    }
    // The user's functions run before anything is withdrawn, so a failure of theirs loses nothing.
    var merged = new Partial<K, A>(key);
    for (var session : near) {
      A sum = merged.value();
      merged.set(sum == null ? session.value() : merger.apply(sum, session.value()), endMs);
    }
    fold.add(merged, value, timeMs);
    for (var session : near) {
      if (session.startMs() != startMs || session.endMs() != endMs) {
        retract(session);
      }
    }
    var slot = store.slot(key, startMs, endMs);
    slot.set(merged.value(), endMs);
    changed(slot, endMs);
  }

  @Override
  long earliestResultMs(long closedEndMs) {
    return closedEndMs + 1;
  }
}
