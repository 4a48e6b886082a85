package dev.suvanto.codec.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.codec.CodecException;
import dev.suvanto.codec.Shape;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Walks a declared type once, and gives both its schema and the writer that follows it. */
final class Writers {
  private static final int MAX_DEFINITIONS = 500;
  private static final int MAX_DESCRIPTION_BYTES = 60_000;

  /** Writes a value that is not null. */
  @FunctionalInterface
  interface Writer {
    void write(Wire.Out out, Object value);
  }

  record Plan(Schema schema, Shape shape, Writer writer) {}

  private record Part(Form form, Writer writer) {}

  /** A place that holds a value: a field, an element, or a map's key or value. */
  private record Place(Part part, boolean nullable) {
    Form form() {
      return nullable ? new Form.OrNull(part.form()) : part.form();
    }

    void write(Wire.Out out, @Nullable Object value) {
      if (nullable) {
        out.writeBoolean(value != null);
      }
      if (value != null) {
        part.writer().write(out, value);
      }
    }
  }

  /** A sealed class that is not abstract has two definitions. */
  private record Key(JavaType type, Kind kind) {}

  private record Body(Schema.Definition definition, Writer writer) {}

  /** Exists before its body does, so that the body can refer to it. */
  private static final class Entry {
    final int index;
    @Nullable Body body;

    Entry(int index) {
      this.index = index;
    }

    Body body() {
      return Objects.requireNonNull(body);
    }
  }

  private final Map<Key, Entry> known = new HashMap<>();
  private final List<Entry> entries = new ArrayList<>();

  private Writers() {}

  static Plan plan(JavaType type) {
    var walk = new Writers();
    Part root = walk.part(type, type.name());
    var schema =
        new Schema(root.form(), walk.entries.stream().map(e -> e.body().definition()).toList());
    Shape shape = schema.shape();
    if (shape.description().getBytes(UTF_8).length > MAX_DESCRIPTION_BYTES) {
      throw tooLarge(type.name(), MAX_DESCRIPTION_BYTES + " bytes of names");
    }
    return new Plan(schema, shape, root.writer());
  }

  private Place place(JavaType type, String where) {
    return new Place(part(type, where), !type.raw().isPrimitive());
  }

  private Part part(JavaType type, String where) {
    Kind kind = Kind.of(type, where);
    return switch (kind) {
      case SCALAR -> scalar(type.raw(), where);
      case OPTIONAL -> optional(type, where);
      case LIST -> list(type, where);
      case MAP -> map(type, where);
      case ENUM -> enumeration(type, where);
      case SEALED -> defined(new Key(type, kind), where, () -> sealed(type, where));
      case STRUCT -> exactly(type.raw(), struct(type, where), where);
    };
  }

  private static Part scalar(Class<?> type, String where) {
    Scalar scalar = Scalar.of(type).orElseThrow();
    var part = new Part(scalar, scalar::write);
    // Only the JDK can extend ZoneId.
    return scalar == Scalar.ZONE_ID ? part : exactly(type, part, where);
  }

  /** Written as its superclass, an object would lose its own fields and its class. */
  private static Part exactly(Class<?> type, Part part, String where) {
    if (Modifier.isFinal(type.getModifiers())) {
      return part;
    }
    return new Part(
        part.form(),
        (out, value) -> {
          if (value.getClass() != type) {
            throw unexpected(where, type, value.getClass());
          }
          part.writer().write(out, value);
        });
  }

  private Part optional(JavaType type, String where) {
    Place content = place(type.argument(0), where);
    return new Part(
        new Form.Maybe(content.part().form()),
        (out, value) -> content.write(out, ((Optional<?>) value).orElse(null)));
  }

  private Part list(JavaType type, String where) {
    Place element = place(type.argument(0), where);
    Class<?> declared = type.raw();
    return new Part(
        new Form.ListOf(element.form()),
        (out, value) -> {
          boolean array = declared.isArray();
          // A copy, since a concurrent collection's size can differ from what it then yields.
          Object[] elements = array ? (Object[]) value : ((Collection<?>) value).toArray();
          out.enter(where);
          out.writeCount(
              elements.length,
              array ? Wire.Flavour.PLAIN : Containers.flavour(declared, value, where));
          for (Object each : elements) {
            element.write(out, each);
          }
          out.leave();
        });
  }

  private Part map(JavaType type, String where) {
    Place keys = place(type.argument(0), where);
    Place values = place(type.argument(1), where);
    return new Part(
        new Form.MapOf(keys.form(), values.form()),
        (out, value) -> {
          var pairs = new ArrayList<@Nullable Object>();
          ((Map<?, ?>) value)
              .forEach(
                  (key, mapped) -> {
                    pairs.add(key);
                    pairs.add(mapped);
                  });
          out.enter(where);
          out.writeCount(pairs.size() / 2, Containers.flavour(type.raw(), value, where));
          for (int i = 0; i < pairs.size(); i += 2) {
            keys.write(out, pairs.get(i));
            values.write(out, pairs.get(i + 1));
          }
          out.leave();
        });
  }

  private Part defined(Key key, String where, Supplier<Body> define) {
    Entry found = known.get(key);
    if (found != null) {
      return new Part(
          new Form.Defined(found.index), (out, value) -> found.body().writer().write(out, value));
    }
    if (entries.size() == MAX_DEFINITIONS) {
      throw tooLarge(where, MAX_DEFINITIONS + " classes");
    }
    var entry = new Entry(entries.size());
    known.put(key, entry);
    entries.add(entry);
    entry.body = define.get();
    return new Part(new Form.Defined(entry.index), entry.body.writer());
  }

  @SuppressWarnings("EnumOrdinal") // The schema gives each ordinal its name.
  private Part enumeration(JavaType type, String where) {
    Class<?> raw = type.raw();
    List<String> names =
        Arrays.stream(raw.getEnumConstants()).map(each -> ((Enum<?>) each).name()).toList();
    Writer writer = (out, value) -> out.writeVarInt(((Enum<?>) raw.cast(value)).ordinal(), true);
    return defined(
        new Key(type, Kind.ENUM),
        where,
        () -> new Body(new Schema.Enumeration(type.name(), names), writer));
  }

  private Part struct(JavaType type, String where) {
    return defined(new Key(type, Kind.STRUCT), where, () -> fields(type));
  }

  private Body fields(JavaType type) {
    var slots = new ClassLayout(type).slots().toArray(ClassLayout.Slot[]::new);
    var places = new Place[slots.length];
    var members = new ArrayList<Schema.Member>();
    for (int i = 0; i < slots.length; i++) {
      places[i] = place(slots[i].type(), slots[i].where());
      members.add(new Schema.Member(slots[i].name(), places[i].form()));
    }
    String name = type.name();
    return new Body(
        new Schema.Struct(name, members),
        (out, value) -> {
          out.enter(name);
          for (int i = 0; i < slots.length; i++) {
            places[i].write(out, slots[i].get(value));
          }
          out.leave();
        });
  }

  private Body sealed(JavaType type, String where) {
    var members = new ArrayList<Schema.Member>();
    var writers = new HashMap<Class<?>, Writer>();
    Subtypes.of(type, where)
        .forEach(
            (label, subtype) -> {
              Part part =
                  subtype.raw().isEnum() ? enumeration(subtype, where) : struct(subtype, where);
              int index = members.size();
              members.add(new Schema.Member(label, part.form()));
              writers.put(
                  subtype.raw(),
                  (out, value) -> {
                    out.writeVarInt(index, true);
                    part.writer().write(out, value);
                  });
            });
    return new Body(
        new Schema.Choice(type.name(), members),
        (out, value) -> {
          Class<?> actual =
              value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
          Writer writer = writers.get(actual);
          if (writer == null) {
            throw unexpected("A value", type.raw(), actual);
          }
          writer.write(out, value);
        });
  }

  static CodecException unexpected(String where, Class<?> declared, Class<?> actual) {
    return new CodecException(
        ("%s is declared as %s but holds a %s, which would not read back as itself. Use the"
                + " declared class, or declare a sealed type that permits this one.")
            .formatted(where, declared.getSimpleName(), actual.getName()));
  }

  private static CodecException tooLarge(String where, String limit) {
    return new CodecException(
        "%s makes the shape larger than its limit of %s. Store a smaller type."
            .formatted(where, limit));
  }
}
