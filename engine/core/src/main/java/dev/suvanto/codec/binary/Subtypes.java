package dev.suvanto.codec.binary;

import dev.suvanto.codec.CodecException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The concrete classes of a sealed type, and the names that they are stored under. */
final class Subtypes {
  private Subtypes() {}

  /** Each is an enum or a struct. A sealed class that is not abstract is among its own. */
  static SortedMap<String, JavaType> of(JavaType sealed, String where) {
    var found = new TreeMap<String, JavaType>();
    collect(sealed, sealed.raw(), where, found);
    return found;
  }

  private static void collect(
      JavaType type, Class<?> root, String where, SortedMap<String, JavaType> found) {
    if (Kind.of(type, where) == Kind.SEALED) {
      for (Class<?> permitted : type.raw().getPermittedSubclasses()) {
        collect(type.subtype(permitted), root, where, found);
      }
      if (Modifier.isAbstract(type.raw().getModifiers())) {
        return;
      }
    }
    JavaType other = found.putIfAbsent(label(type.raw(), root), type);
    if (other != null && other.raw() != type.raw()) {
      throw new CodecException(
          "%s has two subtypes of one name, %s and %s. Rename one of them."
              .formatted(where, other.raw().getName(), type.raw().getName()));
    }
  }

  /**
   * The subtype's name, after those of the classes that enclose it but not the sealed type. So
   * {@code Order.Created} differs from {@code User.Created}, and the family can move as a whole.
   */
  private static String label(Class<?> subtype, Class<?> root) {
    List<Class<?>> shared = new ArrayList<>();
    for (Class<?> outer = root; outer != null; outer = outer.getEnclosingClass()) {
      shared.add(outer);
    }
    var label = new StringBuilder(subtype.getSimpleName());
    for (Class<?> outer = subtype.getEnclosingClass();
        outer != null && !shared.contains(outer);
        outer = outer.getEnclosingClass()) {
      label.insert(0, outer.getSimpleName() + ".");
    }
    return label.toString();
  }
}
