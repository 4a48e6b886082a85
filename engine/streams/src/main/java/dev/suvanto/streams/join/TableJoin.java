package dev.suvanto.streams.join;

import static java.util.Objects.requireNonNull;

import dev.suvanto.streams.operator.Rows;
import dev.suvanto.streams.state.Slot;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Operator;
import dev.suvanto.streams.topology.OperatorContext;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Joins two tables by key. It keeps both as it was told of them, so its results follow one another
 * exactly, whenever upstream steps emit.
 */
public final class TableJoin<K, V, W, R> implements Operator {
  private final JoinKind kind;
  private final Rows<K, V> left;
  private final Rows<K, W> right;
  private final BiFunction<? super V, ? super W, ? extends R> joiner;
  private final Flow<K, R> out;

  public TableJoin(
      OperatorContext context,
      JoinKind kind,
      Rows.Spec<K, V> left,
      Rows.Spec<K, W> right,
      BiFunction<? super V, ? super W, ? extends R> joiner) {
    this.kind = kind;
    this.left = left.open().apply(context);
    this.right = right.open().apply(context);
    this.joiner = joiner;
    out = context.output(0);
  }

  @Override
  public Flow<?, ?> input(int index) {
    Flow<K, V> fromLeft = (key, value, timeMs) -> onLeft(requireNonNull(key), value, timeMs);
    Flow<K, W> fromRight = (key, value, timeMs) -> onRight(requireNonNull(key), value, timeMs);
    return index == 0 ? fromLeft : fromRight;
  }

  private void onLeft(K key, @Nullable V value, long timestampMs) {
    var own = left.slot(key);
    if (value == null && own.value() == null) {
      return;
    }
    var other = right.find(key);
    boolean had = kind.yields(own.value() != null, other != null);
    R result = join(value, other == null ? null : other.value());
    own.set(value, timestampMs);
    emit(key, result, had, timestampMs, other);
  }

  private void onRight(K key, @Nullable W value, long timestampMs) {
    var own = right.slot(key);
    if (value == null && own.value() == null) {
      return;
    }
    var other = left.find(key);
    boolean had = kind.yields(other != null, own.value() != null);
    R result = join(other == null ? null : other.value(), value);
    own.set(value, timestampMs);
    emit(key, result, had, timestampMs, other);
  }

  private @Nullable R join(@Nullable V value, @Nullable W other) {
    return kind.yields(value != null, other != null) ? joiner.apply(value, other) : null;
  }

  private void emit(
      K key, @Nullable R result, boolean had, long timeMs, @Nullable Slot<?, ?> other) {
    if (result != null || had) {
      out.accept(key, result, other == null ? timeMs : Math.max(timeMs, other.timestampMs()));
    }
  }

  @Override
  public void watermark(long watermarkMs) {
    left.watermark(watermarkMs);
    right.watermark(watermarkMs);
  }
}
