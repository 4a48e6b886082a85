package dev.suvanto.streams.operator;

import dev.suvanto.streams.state.KeyValueStore;
import dev.suvanto.streams.state.Slot;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Operator;
import dev.suvanto.streams.topology.OperatorContext;

/** One aggregate for each key, over all time. */
public final class KeyedAggregate<K, A> implements Operator.Holding {
  private final KeyValueStore<K, A> store;
  private final Folding<A> folding;
  private final Flow<K, A> out;
  private final Keyless keyless;
  private long unsentMs = Long.MAX_VALUE;

  public KeyedAggregate(
      OperatorContext context, StoreSpec<KeyValueStore<K, A>> spec, Folding<A> folding) {
    this.folding = folding;
    store = context.store(spec);
    out = context.output(0);
    keyless = new Keyless(spec.name());
  }

  @Override
  public Flow<K, Object> input(int index) {
    Fold<Object, A> fold = folding.fold(index);
    boolean eager = folding.emission() == Emission.EACH_UPDATE;
    return (key, value, timestampMs) -> {
      if (key == null) {
        keyless.skipped(value);
      } else if (value != null) {
        Slot<K, A> slot = store.slot(key);
        if (eager) {
          long latestMs = Math.max(timestampMs, slot.timestampMs());
          fold.add(slot, value, timestampMs);
          emit(slot, latestMs);
        } else {
          fold.add(slot, value, timestampMs);
          unsentMs = Math.min(unsentMs, timestampMs);
        }
      }
    };
  }

  private void emit(Slot<K, A> slot, long timestampMs) {
    out.accept(slot.key(), folding.shared(slot.value()), timestampMs);
  }

  @Override
  public void flush() {
    if (folding.emission() == Emission.EACH_COMMIT) {
      store.drainChanges(slot -> emit(slot, slot.timestampMs()));
      unsentMs = Long.MAX_VALUE;
    }
  }

  @Override
  public long heldMs() {
    return unsentMs;
  }
}
