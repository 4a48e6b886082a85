package dev.suvanto.streams.operator;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How an aggregating operator makes and emits its results.
 *
 * @param folds one for each input
 * @param copy gives an aggregate that later folds of the original leave alone
 * @param kept whether a later step keeps what it is given, and so needs a copy
 */
public record Folding<A>(
    List<Fold<?, A>> folds, Emission emission, UnaryOperator<A> copy, boolean kept) {

  @SuppressWarnings("unchecked") // The draft gives each input the fold for its type.
  Fold<Object, A> fold(int input) {
    return (Fold<Object, A>) folds.get(input);
  }

  /** An aggregate as later steps may have it. */
  public @Nullable A shared(@Nullable A aggregate) {
    return kept && aggregate != null ? copy.apply(aggregate) : aggregate;
  }
}
