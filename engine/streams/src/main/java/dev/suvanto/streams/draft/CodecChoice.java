package dev.suvanto.streams.draft;

import dev.suvanto.codec.Codec;
import java.io.Serializable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The codec of the keys or values along a stretch of a pipeline, worked out only if a store or a
 * repartition needs it. The first of these wins: the stated one, that of the data it came from, the
 * usual one for the class that its function returns, and that of a topic it is written to. Topics
 * come last so that adding an output cannot change how state is stored.
 */
public final class CodecChoice<T> {
  private final String origin;
  private final boolean forKeys;
  private final Supplier<@Nullable Codec<T>> inferred;
  private @Nullable Codec<T> stated;
  private @Nullable Codec<T> written;

  private CodecChoice(String origin, boolean forKeys, Supplier<@Nullable Codec<T>> inferred) {
    this.origin = origin;
    this.forKeys = forKeys;
    this.inferred = inferred;
  }

  public static <T> CodecChoice<T> of(Codec<T> codec) {
    return new CodecChoice<T>(codec.toString(), false, () -> null).state(codec);
  }

  /** For the keys that a function of a step returns. */
  public static <T> CodecChoice<T> keysOf(String step, @Nullable Serializable function) {
    return new CodecChoice<>(step, true, () -> UsualCodecs.forKeys(function));
  }

  /** For the values that a function of a step returns. */
  public static <T> CodecChoice<T> valuesOf(String step, @Nullable Serializable function) {
    return new CodecChoice<>(step, false, () -> UsualCodecs.forValues(function));
  }

  /** This choice if it can be made, or else another. It can be stated apart from both. */
  CodecChoice<T> or(CodecChoice<T> other) {
    return new CodecChoice<>(
        origin,
        forKeys,
        () -> {
          Codec<T> codec = find();
          return codec != null ? codec : other.find();
        });
  }

  /** The choice for something that is made of these. */
  <U> CodecChoice<U> map(Function<Codec<T>, Codec<U>> wrap) {
    return new CodecChoice<>(
        origin,
        forKeys,
        () -> {
          Codec<T> codec = find();
          return codec == null ? null : wrap.apply(codec);
        });
  }

  /** States the codec: for this whole stretch if it has none yet, or else from here on. */
  public CodecChoice<T> state(Codec<T> codec) {
    if (stated != null) {
      return of(codec);
    }
    stated = codec;
    return this;
  }

  void writtenWith(Codec<T> codec) {
    if (written == null) {
      written = codec;
    }
  }

  @Nullable Codec<T> find() {
    Codec<T> codec = stated != null ? stated : inferred.get();
    return codec != null ? codec : written;
  }

  /** The codec, which the named step cannot do without. */
  Codec<T> require(String step) {
    Codec<T> codec = find();
    if (codec == null) {
      throw new IllegalStateException(
          ("Step '%s' has to encode the %s that %s makes, and their codec cannot be inferred, so the"
                  + " pipeline cannot run. Add .%s after %s.")
              .formatted(
                  step,
                  forKeys ? "keys" : "values",
                  origin,
                  forKeys ? "keyCodec(...)" : "valueCodec(...)",
                  origin));
    }
    return codec;
  }
}
