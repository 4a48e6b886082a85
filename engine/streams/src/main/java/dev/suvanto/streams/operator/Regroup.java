package dev.suvanto.streams.operator;

import static java.util.Objects.requireNonNull;

import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Operator;
import dev.suvanto.streams.topology.OperatorContext;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Turns a table's changes into changes of groups: pairs of the value that leaves and the one that
 * enters. It remembers what each row gave to which group, so what is retracted is exactly what was
 * added, however upstream steps batch their results and even if the functions are edited.
 */
public final class Regroup<K, V, G, W> implements Operator {
  private final Rows<K, Pair<G, W>> given;
  private final BiFunction<? super K, ? super V, ? extends G> groupOf;
  private final Function<? super V, ? extends W> valueOf;
  private final Flow<G, Pair<W, W>> out;

  public Regroup(
      OperatorContext context,
      Rows.Spec<K, Pair<G, W>> spec,
      BiFunction<? super K, ? super V, ? extends G> groupOf,
      Function<? super V, ? extends W> valueOf) {
    this.groupOf = groupOf;
    this.valueOf = valueOf;
    given = spec.open().apply(context);
    out = context.output(0);
  }

  @Override
  public Flow<K, V> input(int index) {
    return (key, value, timestampMs) -> {
      G group = value == null ? null : groupOf.apply(key, value);
      W entering = group == null ? null : valueOf.apply(value);
      var slot = given.slot(requireNonNull(key));
      Pair<G, W> old = slot.value();
      slot.set(group == null ? null : new Pair<>(group, entering), timestampMs);
      boolean stays = old != null && Objects.deepEquals(old.first(), group);
      if (old != null) {
        out.accept(old.first(), new Pair<>(old.second(), stays ? entering : null), timestampMs);
      }
      if (group != null && !stays) {
        out.accept(group, new Pair<>(null, entering), timestampMs);
      }
    };
  }

  @Override
  public void watermark(long watermarkMs) {
    given.watermark(watermarkMs);
  }
}
