package dev.suvanto.streams.operator;

import dev.suvanto.streams.state.EventStore;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Operator;
import dev.suvanto.streams.topology.OperatorContext;
import java.time.Duration;

/** Holds records for a grace period, and passes them on in the order of event time. */
public final class Reorder<K, V> implements Operator.Holding {
  private final OperatorContext context;
  private final EventStore<K, V> waiting;
  private final Flow<K, V> out;
  private final Keyless keyless;
  private final long lagMs;
  private long releasedMs;

  public Reorder(OperatorContext context, StoreSpec<EventStore<K, V>> spec, Duration grace) {
    this.context = context;
    waiting = context.store(spec);
    out = context.output(0);
    keyless = new Keyless(spec.name());
    lagMs = grace.toMillis() + 1;
    releasedMs = EventTimes.before(context.settledMs(grace.toMillis()), 1);
  }

  @Override
  public Flow<K, V> input(int index) {
    return (key, value, timeMs) -> {
      if (key == null) {
        keyless.skipped(value);
      } else if (timeMs <= Math.max(releasedMs, EventTimes.before(context.streamTimeMs(), lagMs))) {
        context.late(key, value, timeMs);
      } else if (value != null) {
        waiting.append(key, value, timeMs);
      }
    };
  }

  @Override
  public void watermark(long watermarkMs) {
    release(EventTimes.before(watermarkMs, lagMs));
  }

  private void release(long untilMs) {
    if (untilMs > releasedMs) {
      waiting.forEachEnding(
          releasedMs + 1, untilMs, event -> out.accept(event.key(), event.value(), event.endMs()));
      releasedMs = untilMs;
      waiting.expireBefore(untilMs + 1);
    }
  }

  @Override
  public long end(long watermarkMs) {
    long lastMs = EventTimes.lastEnd(waiting, releasedMs);
    if (lastMs == releasedMs) {
      return watermarkMs;
    }
    release(lastMs);
    return Math.max(watermarkMs, lastMs + lagMs);
  }

  @Override
  public long heldMs() {
    return releasedMs + 1;
  }
}
