package dev.suvanto.streams.join;

import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Operator;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Joins each record of a stream with what a table holds at that moment. */
public record LookupJoin<K, V, W, R>(
    JoinKind kind,
    BiFunction<K, V, @Nullable W> lookup,
    BiFunction<? super V, ? super W, ? extends R> joiner,
    Flow<K, R> out)
    implements Flow<K, V> {

  @Override
  public void accept(@Nullable K key, @Nullable V value, long timestampMs) {
    if (value != null) {
      W row = lookup.apply(key, value);
      if (row != null || kind == JoinKind.LEFT) {
        out.accept(key, joiner.apply(value, row), timestampMs);
      }
    }
  }

  /** This as an operator whose second input is the table's changes, which cause no result. */
  public Operator besideTable() {
    Flow<K, W> changes = (key, row, timestampMs) -> {};
    return index -> index == 0 ? this : changes;
  }
}
