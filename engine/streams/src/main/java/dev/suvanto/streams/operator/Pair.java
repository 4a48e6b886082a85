package dev.suvanto.streams.operator;

import dev.suvanto.codec.Codec;
import org.jspecify.annotations.Nullable;

/** Two values that travel or are stored together. */
public record Pair<A, B>(@Nullable A first, @Nullable B second) {
  public static <A, B> Codec<Pair<A, B>> codec(Codec<A> first, Codec<B> second) {
    return new PairCodec<>(first, second);
  }
}
