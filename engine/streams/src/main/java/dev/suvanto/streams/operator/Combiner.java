package dev.suvanto.streams.operator;

import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Operator;
import dev.suvanto.streams.topology.OperatorContext;

/** Aggregates between commits, so that a key crosses a repartition once for all its records. */
public final class Combiner<K, V, A> implements Operator.Holding {
  private final Fold<V, A> fold;
  private final Flow<K, A> out;
  private final Keyless keyless;
  private final Partials<K, A> partials = new Partials<>();
  private int size;
  private long heldMs = Long.MAX_VALUE;

  public Combiner(OperatorContext context, String name, Fold<V, A> fold) {
    this.fold = fold;
    out = context.output(0);
    keyless = new Keyless(name);
  }

  @Override
  public Flow<K, V> input(int index) {
    return (key, value, timestampMs) -> {
      if (key == null) {
        keyless.skipped(value);
      } else if (value != null) {
        heldMs = Math.min(heldMs, timestampMs);
        if (partials.add(key, value, timestampMs, fold) && ++size == Partials.LIMIT) {
          flush();
        }
      }
    };
  }

  @Override
  public void flush() {
    partials.drain(out);
    size = 0;
    heldMs = Long.MAX_VALUE;
  }

  @Override
  public long heldMs() {
    return heldMs;
  }
}
