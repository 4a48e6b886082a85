package dev.suvanto.codec.binary;

import dev.suvanto.codec.CodecException;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A type with its variables filled in. One that nothing fills stands for its bound.
 *
 * @param arguments one for each type parameter, or an array's element type
 */
record JavaType(Class<?> raw, List<JavaType> arguments) {
  /** Stops a type such as {@code Nest<T>(Nest<List<T>> next)}, which never stops growing. */
  private static final int MAX_NESTING = 12;

  JavaType {
    if (nesting(arguments) > MAX_NESTING) {
      throw new CodecException(
          "%s cannot be stored: its type arguments nest more than %d deep, or grow without end."
              .formatted(raw.getSimpleName(), MAX_NESTING));
    }
  }

  private static int nesting(List<JavaType> types) {
    return types.stream().mapToInt(type -> 1 + nesting(type.arguments)).max().orElse(0);
  }

  static JavaType of(Type type) {
    return resolve(type, Map.of());
  }

  String name() {
    return raw.getSimpleName();
  }

  JavaType argument(int index) {
    return arguments.get(index);
  }

  /** The type of a field or a supertype that this one declares. */
  JavaType member(Type declared) {
    var bindings = new HashMap<Type, JavaType>();
    for (int i = 0; i < arguments.size(); i++) {
      bindings.put(raw.getTypeParameters()[i], argument(i));
    }
    return resolve(declared, bindings);
  }

  /** A direct subtype, with the arguments that being this type implies. */
  JavaType subtype(Class<?> subclass) {
    var bindings = new HashMap<Type, JavaType>();
    bind(subclass.getGenericSuperclass(), this, bindings);
    for (Type supertype : subclass.getGenericInterfaces()) {
      bind(supertype, this, bindings);
    }
    return new JavaType(subclass, resolveAll(subclass.getTypeParameters(), bindings));
  }

  private static void bind(Type pattern, JavaType actual, Map<Type, JavaType> bindings) {
    if (pattern instanceof TypeVariable<?>) {
      bindings.put(pattern, actual);
    } else if (pattern instanceof ParameterizedType generic
        && generic.getRawType().equals(actual.raw)) {
      for (int i = 0; i < actual.arguments.size(); i++) {
        bind(generic.getActualTypeArguments()[i], actual.argument(i), bindings);
      }
    }
  }

  private static JavaType resolve(Type type, Map<Type, JavaType> bindings) {
    if (type instanceof Class<?> plain) {
      return plain.isArray()
          ? arrayOf(of(plain.getComponentType()))
          : new JavaType(
              plain, Arrays.stream(plain.getTypeParameters()).map(JavaType::erased).toList());
    }
    if (type instanceof ParameterizedType generic) {
      var raw = (Class<?>) generic.getRawType();
      var arguments = new ArrayList<>(resolveAll(generic.getActualTypeArguments(), bindings));
      for (int i = 0; i < arguments.size(); i++) {
        // A bare wildcard still has the bound of the parameter that it fills.
        if (arguments.get(i).raw == Object.class) {
          arguments.set(i, erased(raw.getTypeParameters()[i]));
        }
      }
      return new JavaType(raw, arguments);
    }
    if (type instanceof GenericArrayType array) {
      return arrayOf(resolve(array.getGenericComponentType(), bindings));
    }
    if (type instanceof WildcardType wildcard) {
      return resolve(wildcard.getUpperBounds()[0], bindings);
    }
    JavaType bound = bindings.get(type);
    return bound != null ? bound : erased(type);
  }

  /** A bound can name its own variable, so its arguments are not followed. */
  private static JavaType erased(Type type) {
    if (type instanceof TypeVariable<?> variable) {
      return erased(variable.getBounds()[0]);
    }
    var raw = (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    var anything = new JavaType(Object.class, List.of());
    return new JavaType(
        raw, Arrays.stream(raw.getTypeParameters()).map(unused -> anything).toList());
  }

  private static List<JavaType> resolveAll(Type[] types, Map<Type, JavaType> bindings) {
    return Arrays.stream(types).map(type -> resolve(type, bindings)).toList();
  }

  private static JavaType arrayOf(JavaType element) {
    return new JavaType(element.raw.arrayType(), List.of(element));
  }
}
