package dev.suvanto.streams.operator;

import static java.util.Objects.requireNonNull;

import dev.suvanto.streams.state.Slot;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Adds a value to an aggregate. The aggregate's timestamp is the greatest of its values'. */
@FunctionalInterface
public interface Fold<V, A> {
  void add(Slot<?, A> slot, @Nullable V value, long timestampMs);

  /**
   * This, but starting afresh after a longer pause, whether or not the store has got round to it.
   */
  default Fold<V, A> expiring(long ageMs) {
    return (slot, value, timestampMs) -> {
      if (slot.timestampMs() != Slot.NO_TIMESTAMP && slot.timestampMs() < timestampMs - ageMs) {
        slot.delete();
      }
      add(slot, value, timestampMs);
    };
  }

  static <V> Fold<V, Long> count() {
    return (slot, value, timestampMs) -> slot.add(1, timestampMs);
  }

  static Fold<Long, Long> sum() {
    return (slot, value, timestampMs) -> slot.add(requireNonNull(value), timestampMs);
  }

  static <V> Fold<V, V> reduce(BinaryOperator<V> reducer) {
    return of((sum, value) -> sum == null ? value : reducer.apply(sum, value));
  }

  static <V, A> Fold<V, A> aggregate(Supplier<A> initial, BiFunction<A, ? super V, A> adder) {
    return of((sum, value) -> adder.apply(sum == null ? initial.get() : sum, value));
  }

  /** Counts the rows that enter a group, less those that leave. */
  static <V> Fold<Pair<V, V>, Long> countChanges() {
    return (slot, change, timestampMs) -> {
      requireNonNull(change);
      slot.add((change.second() == null ? 0 : 1) - (change.first() == null ? 0 : 1), timestampMs);
    };
  }

  /** Takes a row's old value out of its group, and then puts the new one in. */
  static <V, A> Fold<Pair<V, V>, A> changes(Fold<V, A> adder, BiFunction<A, ? super V, A> remover) {
    Fold<V, A> remove = of((sum, value) -> sum == null ? null : remover.apply(sum, value));
    return (slot, change, timestampMs) -> {
      requireNonNull(change);
      long latestMs = Math.max(timestampMs, slot.timestampMs());
      if (change.first() != null) {
        remove.add(slot, change.first(), latestMs);
      }
      if (change.second() != null) {
        adder.add(slot, change.second(), latestMs);
      }
    };
  }

  private static <V, A> Fold<V, A> of(BiFunction<@Nullable A, @Nullable V, @Nullable A> next) {
    return (slot, value, timestampMs) ->
        slot.set(next.apply(slot.value(), value), Math.max(timestampMs, slot.timestampMs()));
  }
}
