package dev.suvanto.codec.binary;

import dev.suvanto.codec.CodecException;
import java.lang.reflect.Modifier;
import java.util.Optional;

/** The ways in which a declared type can be stored. */
enum Kind {
  SCALAR,
  OPTIONAL,
  LIST,
  MAP,
  ENUM,
  SEALED,
  STRUCT;

  /**
   * @param where the class and field that declare the type
   * @throws CodecException if the type does not say which classes its values have
   */
  static Kind of(JavaType type, String where) {
    Class<?> raw = type.raw();
    if (Scalar.of(raw).isPresent()) {
      return SCALAR;
    } else if (raw == Optional.class) {
      return OPTIONAL;
    } else if (raw.isArray() || Containers.isCollection(raw)) {
      return LIST;
    } else if (Containers.isMap(raw)) {
      return MAP;
    } else if (raw.isEnum()) {
      return ENUM;
    } else if (raw.isSealed() && !isJdk(raw)) {
      return SEALED;
    } else if (raw == Object.class || Modifier.isAbstract(raw.getModifiers())) {
      throw new CodecException(
          ("%s has the open type %s, so stored data would choose which class to instantiate."
                  + " Declare a concrete or sealed type, fill in its type arguments, or make the"
                  + " field transient.")
              .formatted(where, raw.getTypeName()));
    } else if (isJdk(raw)) {
      throw new CodecException(
          ("%s has the type %s, which Kryo values cannot hold. Store what it stands for, as text"
                  + " or a record, or make the field transient.")
              .formatted(where, raw.getTypeName()));
    }
    return STRUCT;
  }

  /** The JDK's fields are closed to us, and change between its releases. */
  static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }
}
