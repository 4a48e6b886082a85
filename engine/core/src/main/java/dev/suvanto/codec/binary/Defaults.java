package dev.suvanto.codec.binary;

import java.lang.reflect.Array;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a field reads as in values stored before it existed: empty, zero, false, or else null. */
final class Defaults {
  private static final Wire.Count NONE = new Wire.Count(0, Wire.Flavour.PLAIN);
  private static final Map<Class<?>, Object> CONSTANTS =
      Map.ofEntries(
          Map.entry(boolean.class, false),
          Map.entry(byte.class, (byte) 0),
          Map.entry(short.class, (short) 0),
          Map.entry(char.class, '\0'),
          Map.entry(int.class, 0),
          Map.entry(long.class, 0L),
          Map.entry(float.class, 0f),
          Map.entry(double.class, 0d),
          Map.entry(Optional.class, Optional.empty()),
          Map.entry(OptionalInt.class, OptionalInt.empty()),
          Map.entry(OptionalLong.class, OptionalLong.empty()),
          Map.entry(OptionalDouble.class, OptionalDouble.empty()));

  private Defaults() {}

  /** A collection is new each time, since its owner may change it. */
  static @Nullable Object of(JavaType type) {
    Class<?> raw = type.raw();
    if (raw.isArray()) {
      return Array.newInstance(raw.getComponentType(), 0);
    } else if (Containers.isCollection(raw)) {
      return Containers.collections(type).create(type, NONE);
    } else if (Containers.isMap(raw)) {
      return Containers.maps(type).create(type, NONE);
    }
    return CONSTANTS.get(raw);
  }
}
