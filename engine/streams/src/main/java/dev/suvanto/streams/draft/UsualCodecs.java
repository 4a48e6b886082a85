package dev.suvanto.streams.draft;

import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import java.io.Serializable;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses a codec by the class that a lambda or a method reference was compiled to return. */
final class UsualCodecs {
  private static final Map<Class<?>, Codec<?>> PLAIN =
      Map.of(
          String.class, Codec.utf8(),
          Long.class, Codec.int64(),
          Integer.class, Codec.int32(),
          Double.class, Codec.float64(),
          UUID.class, Codec.uuid(),
          byte[].class, Codec.bytes());

  private static final Map<Class<?>, Codec<?>> TEXT_KEYS =
      Map.of(
          Boolean.class, Codec.utf8().map(Boolean::valueOf, Object::toString),
          LocalDate.class, Codec.utf8().map(LocalDate::parse, Object::toString),
          Instant.class, Codec.utf8().map(Instant::parse, Object::toString));

  private static final ClassValue<Optional<Codec<?>>> KEYS = cached(UsualCodecs::key);
  private static final ClassValue<Optional<Codec<?>>> VALUES = cached(Codec::kryo);

  private UsualCodecs() {}

  static <T> @Nullable Codec<T> forKeys(@Nullable Serializable function) {
    return choose(KEYS, function);
  }

  static <T> @Nullable Codec<T> forValues(@Nullable Serializable function) {
    return choose(VALUES, function);
  }

  @SuppressWarnings("unchecked") // The function returns a T.
  private static <T> @Nullable Codec<T> choose(
      ClassValue<Optional<Codec<?>>> codecs, @Nullable Serializable function) {
    Class<?> type = function == null ? null : returnType(function);
    return type == null ? null : (Codec<T>) codecs.get(type).orElse(null);
  }

  /** One codec for each class, so that two steps with keys of one class agree on partitions. */
  private static ClassValue<Optional<Codec<?>>> cached(
      Function<Class<?>, @Nullable Codec<?>> other) {
    return new ClassValue<>() {
      @Override
      protected Optional<Codec<?>> computeValue(Class<?> type) {
        if (type.getTypeParameters().length > 0 || type == Object.class) {
          return Optional.empty();
        }
        try {
          return Optional.ofNullable(PLAIN.containsKey(type) ? PLAIN.get(type) : other.apply(type));
        } catch (CodecException unsuitable) {
          return Optional.empty();
        }
      }
    };
  }

  private static @Nullable Codec<?> key(Class<?> type) {
    if (type.isRecord()) {
      return Codec.key(type.asSubclass(Record.class));
    }
    if (type.isEnum()) {
      var byName = new HashMap<String, Enum<?>>();
      for (Object constant : type.getEnumConstants()) {
        byName.put(((Enum<?>) constant).name(), (Enum<?>) constant);
      }
      return Codec.utf8().<Enum<?>>map(byName::get, Enum::name);
    }
    return TEXT_KEYS.get(type);
  }

  /** Null if the function is no lambda, or is in a module that does not open its package. */
  private static @Nullable Class<?> returnType(Serializable function) {
    try {
      var describe = function.getClass().getDeclaredMethod("writeReplace");
      if (describe.trySetAccessible()
          && describe.invoke(function) instanceof SerializedLambda lambda) {
        return MethodType.fromMethodDescriptorString(
                lambda.getInstantiatedMethodType(), function.getClass().getClassLoader())
            .returnType();
      }
      return null;
    } catch (ReflectiveOperationException noLambda) {
      return null;
    }
  }
}
