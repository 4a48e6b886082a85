package dev.suvanto.codec.binary;

import com.esotericsoftware.kryo.io.Output;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongFunction;

/**
 * One component of a key, in bytes that sort as its values do.
 *
 * <pre>
 * whole number   8 bytes, big-endian, sign bit flipped; so an int can become a long
 * boolean        0 or 1
 * text, enum     UTF-8 of the text or name, with 00 written as 00 FF; then 00 00
 * UUID           16 bytes, big-endian
 * LocalDate      its epoch day, as a whole number
 * Instant        its epoch second and its nanosecond, as whole numbers
 * record         its components in declared order
 * </pre>
 */
record KeyPart(
    String spelling, BiConsumer<Output, Object> writer, Function<ByteBuffer, Object> reader) {
  private static final byte ESCAPED_ZERO = (byte) 0xFF;

  static KeyPart of(JavaType type) {
    return of(type, type.name(), List.of());
  }

  private static KeyPart of(JavaType type, String where, List<Class<?>> enclosing) {
    if (type.raw().isRecord()) {
      return components(type, where, enclosing);
    } else if (type.raw().isEnum()) {
      return constant(type, where);
    }
    return switch (Scalar.of(type.raw()).orElseThrow(() -> unfit(type, where))) {
      case BYTE -> whole(number -> (byte) number, where);
      case SHORT -> whole(number -> (short) number, where);
      case INT -> whole(number -> (int) number, where);
      case LONG -> whole(number -> number, where);
      case BOOLEAN ->
          new KeyPart(
              "boolean", (out, value) -> out.writeBoolean((Boolean) value), in -> in.get() != 0);
      case STRING ->
          new KeyPart("text", (out, value) -> writeText(out, (String) value), KeyPart::readText);
      case UUID ->
          new KeyPart(
              "uuid",
              (out, value) -> {
                writeBigEndian(out, ((UUID) value).getMostSignificantBits());
                writeBigEndian(out, ((UUID) value).getLeastSignificantBits());
              },
              in -> new UUID(in.getLong(), in.getLong()));
      case LOCAL_DATE ->
          new KeyPart(
              "date",
              (out, value) -> writeWhole(out, ((LocalDate) value).toEpochDay()),
              in -> LocalDate.ofEpochDay(readWhole(in)));
      case INSTANT ->
          new KeyPart(
              "instant",
              (out, value) -> {
                var instant = (Instant) value;
                writeWhole(out, instant.getEpochSecond());
                writeWhole(out, instant.getNano());
              },
              in -> Instant.ofEpochSecond(readWhole(in), readWhole(in)));
      default -> throw unfit(type, where);
    };
  }

  private static KeyPart components(JavaType type, String where, List<Class<?>> enclosing) {
    if (enclosing.contains(type.raw())) {
      throw new CodecException(where + " contains its own record, so such a key would never end.");
    }
    requireGeneratedEquals(type);
    var path = new ArrayList<>(enclosing);
    path.add(type.raw());
    var layout = new ClassLayout(type);
    List<ClassLayout.Slot> slots = layout.slots();
    var parts = new KeyPart[slots.size()];
    var spelling = new StringJoiner(", ", "(", ")");
    for (int i = 0; i < parts.length; i++) {
      parts[i] = of(slots.get(i).type(), slots.get(i).where(), path);
      spelling.add(slots.get(i).name() + " " + parts[i].spelling);
    }
    return new KeyPart(
        spelling.toString(),
        (out, value) -> {
          for (int i = 0; i < parts.length; i++) {
            Object component = slots.get(i).get(value);
            if (component == null) {
              throw new CodecException(
                  slots.get(i).where() + " is null, as no part of a key may be.");
            }
            parts[i].writer.accept(out, component);
          }
        },
        in -> {
          var values = new Object[parts.length];
          for (int i = 0; i < parts.length; i++) {
            values[i] = parts[i].reader.apply(in);
          }
          return layout.build(values);
        });
  }

  /** The compiler marks the {@code equals} that it writes as final. */
  private static void requireGeneratedEquals(JavaType type) {
    for (Method method : type.raw().getDeclaredMethods()) {
      if (method.getName().equals("equals")
          && List.of(method.getParameterTypes()).equals(List.of(Object.class))
          && !Modifier.isFinal(method.getModifiers())) {
        throw new CodecException(
            type.name()
                + " has an equals of its own, so equal keys could have different bytes and reach"
                + " different partitions. Remove it, and normalize in the constructor instead.");
      }
    }
  }

  private static KeyPart constant(JavaType type, String where) {
    var constants = new HashMap<String, Object>();
    for (Object constant : type.raw().getEnumConstants()) {
      constants.put(((Enum<?>) constant).name(), constant);
    }
    return new KeyPart(
        "text",
        (out, value) -> writeText(out, ((Enum<?>) value).name()),
        in -> {
          String name = readText(in);
          Object constant = constants.get(name);
          if (constant == null) {
            throw new CodecException(
                "%s holds the constant %s, which %s does not have. Add it."
                    .formatted(where, name, type.name()));
          }
          return constant;
        });
  }

  private static KeyPart whole(LongFunction<Number> narrow, String where) {
    return new KeyPart(
        "whole",
        (out, value) -> writeWhole(out, ((Number) value).longValue()),
        in -> {
          long stored = readWhole(in);
          Number number = narrow.apply(stored);
          if (number.longValue() != stored) {
            throw new CodecException(
                "%s was stored as %d, which its type cannot hold. Widen it."
                    .formatted(where, stored));
          }
          return number;
        });
  }

  private static void writeWhole(Output out, long number) {
    writeBigEndian(out, number ^ Long.MIN_VALUE);
  }

  static long readWhole(ByteBuffer in) {
    return in.getLong() ^ Long.MIN_VALUE;
  }

  private static void writeBigEndian(Output out, long bits) {
    out.writeLong(Long.reverseBytes(bits));
  }

  private static void writeText(Output out, String text) {
    for (byte next : Codec.utf8().encode(text)) {
      out.writeByte(next);
      if (next == 0) {
        out.writeByte(ESCAPED_ZERO);
      }
    }
    out.writeShort(0);
  }

  static String readText(ByteBuffer in) {
    var text = new Output(32, -1);
    for (byte next = in.get(); next != 0 || in.get() == ESCAPED_ZERO; next = in.get()) {
      text.writeByte(next);
    }
    return Codec.utf8().decode(text.getBuffer(), 0, text.position());
  }

  private static CodecException unfit(JavaType type, String where) {
    return new CodecException(
        ("%s is a %s, which cannot be part of a key: a key needs one fixed, ordered spelling for"
                + " each value. Use text, whole numbers, booleans, enums, UUID, Instant, LocalDate"
                + " or records of these.")
            .formatted(where, type.name()));
  }
}
