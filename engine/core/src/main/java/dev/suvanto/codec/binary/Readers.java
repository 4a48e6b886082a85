package dev.suvanto.codec.binary;

import dev.suvanto.codec.CodecException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Works out, once for each stored schema, how to read its values as today's classes.
 *
 * <p>The stored form says what the bytes are and the declared type says what to make, so data never
 * names a class. Where the two disagree, the reader for that spot throws: values that do not reach
 * it, such as those of a sealed type's other subtypes, still read.
 */
final class Readers {
  @FunctionalInterface
  interface Reader {
    @Nullable Object read(Wire.In in);
  }

  private record Pairing(Form.Defined stored, JavaType target) {}

  private final Schema schema;
  private final Map<Pairing, StructReader> structs = new HashMap<>();

  private Readers(Schema schema) {
    this.schema = schema;
  }

  static Reader of(Schema stored, JavaType target) {
    return new Readers(stored).reader(stored.root(), target, target.name());
  }

  Reader reader(Form stored, JavaType target, String where) {
    Kind kind = Kind.of(target, where);
    if (stored instanceof Form.OrNull nullable) {
      boolean becameOptional = kind == Kind.OPTIONAL && !(nullable.value() instanceof Form.Maybe);
      Reader present = reader(nullable.value(), target, where);
      return flagged(present, becameOptional ? in -> Optional.empty() : asNull(target, where));
    }
    if (kind == Kind.OPTIONAL) {
      Form form = stored instanceof Form.Maybe maybe ? maybe.value() : stored;
      Reader content = reader(form, target.argument(0), where);
      Reader present = in -> Optional.ofNullable(content.read(in));
      return stored instanceof Form.Maybe ? flagged(present, in -> Optional.empty()) : present;
    }
    if (stored instanceof Form.Maybe maybe) {
      return flagged(reader(maybe.value(), target, where), asNull(target, where));
    }
    if (stored instanceof Scalar scalar && kind == Kind.SCALAR) {
      return scalar(scalar, target, where);
    }
    if (stored instanceof Form.ListOf list && kind == Kind.LIST) {
      return list(list, target, where);
    }
    if (stored instanceof Form.MapOf map && kind == Kind.MAP) {
      return map(map, target, where);
    }
    if (stored instanceof Form.Defined defined) {
      return defined(defined, target, kind, where);
    }
    return incompatible(stored, target, where);
  }

  /** Reads past a value that today's class has no field for. */
  Reader skipping(Form stored) {
    return in -> Untyped.read(schema, stored, in);
  }

  private static Reader flagged(Reader present, Reader absent) {
    return in -> in.readFlag() ? present.read(in) : absent.read(in);
  }

  private static Reader asNull(JavaType target, String where) {
    return target.raw().isPrimitive()
        ? failing(
            "%s was stored without a value, but is now a %s. Declare it as a boxed type."
                .formatted(where, target.name()))
        : in -> null;
  }

  private Reader scalar(Scalar stored, JavaType target, String where) {
    Scalar wanted = Scalar.of(target.raw()).orElseThrow();
    if (stored == wanted) {
      return stored::read;
    }
    UnaryOperator<Object> widen = Widening.between(stored, wanted).orElse(null);
    return widen == null ? incompatible(stored, target, where) : in -> widen.apply(stored.read(in));
  }

  private Reader list(Form.ListOf stored, JavaType target, String where) {
    Reader element = reader(stored.element(), target.argument(0), where);
    var factory = Containers.collections(target);
    Class<?> component = target.raw().getComponentType();
    return in -> {
      in.enter();
      Wire.Count count = in.readCount();
      Collection<Object> elements = factory.create(target, count);
      for (int i = 0; i < count.size(); i++) {
        elements.add(element.read(in));
      }
      in.leave();
      requireAll(count, elements.size(), where);
      return component == null
          ? elements
          : elements.toArray((Object[]) Array.newInstance(component, count.size()));
    };
  }

  private Reader map(Form.MapOf stored, JavaType target, String where) {
    Reader key = reader(stored.key(), target.argument(0), where);
    Reader value = reader(stored.value(), target.argument(1), where);
    var factory = Containers.maps(target);
    return in -> {
      in.enter();
      Wire.Count count = in.readCount();
      Map<Object, Object> entries = factory.create(target, count);
      for (int i = 0; i < count.size(); i++) {
        entries.put(key.read(in), value.read(in));
      }
      in.leave();
      requireAll(count, entries.size(), where);
      return entries;
    };
  }

  private static void requireAll(Wire.Count stored, int kept, String where) {
    if (kept != stored.size()) {
      throw new CodecException(
          ("%s was stored with %d entries, but only %d are distinct now, so some would be lost."
                  + " Restore what told them apart.")
              .formatted(where, stored.size(), kept));
    }
  }

  private Reader defined(Form.Defined stored, JavaType target, Kind kind, String where) {
    Schema.Definition definition = schema.definition(stored);
    if (kind != Kind.SEALED && kind != Kind.STRUCT && kind != Kind.ENUM) {
      return incompatible(stored, target, where);
    }
    if (definition instanceof Schema.Choice choice) {
      Reader[] subtypes =
          choice.subtypes().stream()
              .map(each -> subtype(each.name(), (Form.Defined) each.form(), target, where))
              .toArray(Reader[]::new);
      return in -> subtypes[in.readIndex(subtypes.length)].read(in);
    }
    return kind == Kind.SEALED
        ? subtype(definition.name(), stored, target, where)
        : concrete(stored, target, where);
  }

  /** A class can become one subtype of a sealed type, and the reverse. */
  private Reader subtype(String label, Form.Defined stored, JavaType target, String where) {
    Map<String, JavaType> subtypes =
        Kind.of(target, where) == Kind.SEALED
            ? Subtypes.of(target, where)
            : Map.of(target.name(), target);
    return Names.find(label, subtypes.entrySet(), Map.Entry::getKey, each -> each.getValue().raw())
        .map(found -> concrete(stored, found.getValue(), where))
        .orElseGet(() -> unknownName(where, "subtype", label, target));
  }

  private Reader concrete(Form.Defined stored, JavaType target, String where) {
    Schema.Definition definition = schema.definition(stored);
    if (definition instanceof Schema.Enumeration constants && target.raw().isEnum()) {
      return enumeration(constants, target, where);
    }
    if (!(definition instanceof Schema.Struct struct) || target.raw().isEnum()) {
      return incompatible(stored, target, where);
    }
    var pairing = new Pairing(stored, target);
    StructReader reader = structs.get(pairing);
    if (reader == null) {
      reader = new StructReader(struct, target);
      structs.put(pairing, reader);
      reader.link(this);
    }
    return reader.sameClass()
        ? reader
        : failing(
            ("%s was stored as %s, which differs from %s in both name and fields. If it is the"
                    + " same class, annotate it with @FormerName(\"%2$s\").")
                .formatted(where, struct.name(), target.name()));
  }

  private static Reader enumeration(Schema.Enumeration stored, JavaType target, String where) {
    var today = new HashMap<String, Reader>();
    var constants = new HashMap<String, Object>();
    for (Object constant : target.raw().getEnumConstants()) {
      constants.put(((Enum<?>) constant).name(), constant);
    }
    List<Field> fields =
        Arrays.stream(target.raw().getFields()).filter(Field::isEnumConstant).toList();
    for (Field field : fields) {
      Object constant = constants.get(field.getName());
      Reader reader = in -> constant;
      today.put(field.getName(), reader);
      Names.former(field).forEach(name -> today.putIfAbsent(name, reader));
    }
    Reader[] readers =
        stored.constants().stream()
            .map(
                name ->
                    today.computeIfAbsent(
                        name, gone -> unknownName(where, "constant", gone, target)))
            .toArray(Reader[]::new);
    return in -> readers[in.readIndex(readers.length)].read(in);
  }

  private static Reader unknownName(String where, String what, String name, JavaType target) {
    return failing(
        ("%s holds the %s %s, which %s does not have. Add it, or if it was renamed, annotate its"
                + " successor with @FormerName(\"%3$s\").")
            .formatted(where, what, name, target.name()));
  }

  private Reader incompatible(Form stored, JavaType target, String where) {
    String was =
        stored instanceof Form.Defined defined
            ? schema.definition(defined).name()
            : stored.toString();
    return failing(
        ("%s was stored as %s but is now %s, which cannot hold every such value. Restore its"
                + " type, or give the new type to a field of another name.")
            .formatted(where, was, target.name()));
  }

  private static Reader failing(String message) {
    return in -> {
      throw new CodecException(message);
    };
  }
}
