package dev.suvanto.sql.sink;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.suvanto.engine.consumer.Destination;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spells JSON values as the database reads them. The database then checks them. */
enum Form {
  TEXT,
  INTEGER,
  NUMBER,
  INSTANT,
  LOCAL_TIME,
  DATE,
  UUID,
  JSON,
  BYTES,
  OTHER;

  static final int UUID_BYTES = 16;

  /** Any count of seconds up to the year 5000 is less, and as milliseconds would be in 1973. */
  private static final long LEAST_EPOCH_MS = 100_000_000_000L;

  private static final int MAX_DIGITS = 19;
  private static final Pattern EPOCH_MS = Pattern.compile("\\d{12,13}");

  /** The database would read its last four digits as month and day. */
  private static final Pattern LONG_NUMBER = Pattern.compile("\\s*-?\\d{9,}(\\.\\d*)?\\s*");

  private static final Pattern IN_UTC =
      Pattern.compile("(?i)[-/\\d]+([T ][\\d:.]+( ?[AP]M)?)?( ?Z| UTC| GMT)?( BC)?|[-+]?infinity");
  private static final Pattern WITH_OFFSET =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)[T ]([\\d:.]{5,18}) ?(Z|[-+][\\d:]{2,8})(\\[.*])?");

  static Form of(String typeName) {
    return switch (typeName) {
      case "text", "varchar", "bpchar", "name", "citext" -> TEXT;
      case "int2", "int4", "int8" -> INTEGER;
      case "numeric", "float4", "float8" -> NUMBER;
      case "timestamptz" -> INSTANT;
      case "timestamp" -> LOCAL_TIME;
      case "date" -> DATE;
      case "uuid" -> UUID;
      case "json", "jsonb" -> JSON;
      case "bytea" -> BYTES;
      default -> OTHER;
    };
  }

  /** The type for a new column that is to hold this value, which is not null. */
  static String typeFor(Field field) {
    return switch (field.kind()) {
      case BOOLEAN -> "boolean";
      case INTEGER -> isLong(field.text()) ? "bigint" : "numeric";
      case DECIMAL -> "numeric";
      case UUID -> "uuid";
      case BYTES -> "bytea";
      case ARRAY, OBJECT -> "jsonb";
      case STRING, NULL -> withOffset(field.text()) == null ? "text" : "timestamptz";
    };
  }

  /**
   * Null for SQL's null, which an empty string also is in a column that has no such value.
   *
   * @param untyped whether all of the record is strings, as a CSV row is, so that one may hold JSON
   */
  static @Nullable String cell(Column column, Field field, boolean untyped) {
    var form = column.form();
    boolean keepsEmpty =
        !column.array() && (form == TEXT || form == BYTES || (form == JSON && !untyped));
    if (field.kind() == Field.Kind.NULL || (field.text().isEmpty() && !keepsEmpty)) {
      return null;
    }
    requireStorable(column, field.text());
    if (!column.array()) {
      return form.spell(column, form == JSON && untyped ? field.unwrapped() : field);
    }
    var array = field.unwrapped();
    return array.kind() == Field.Kind.ARRAY
        ? column.form().spellArray(column, array, 1)
        : field.text();
  }

  /** Whether two cells spell the same value, as far as that can be told here. */
  boolean same(String left, String right) {
    if (left.equals(right)
        || (this == UUID && left.replace("-", "").equalsIgnoreCase(right.replace("-", "")))) {
      return true;
    }
    try {
      return (this == INTEGER || this == NUMBER)
          && new BigDecimal(left).compareTo(new BigDecimal(right)) == 0;
    } catch (NumberFormatException e) {
      return false;
    }
  }

  private String spellArray(Column column, Field array, int dimension) {
    if (dimension > 6) {
      throw unfit(column, "an array has at most 6 dimensions");
    }
    var literal = new StringJoiner(",", "{", "}");
    for (var element : array.children()) {
      if (element.kind() == Field.Kind.NULL) {
        literal.add("NULL");
      } else if (element.kind() == Field.Kind.ARRAY && this != JSON) {
        literal.add(spellArray(column, element, dimension + 1));
      } else {
        requireStorable(column, element.text());
        literal.add('"' + spell(column, element).replace("\\", "\\\\").replace("\"", "\\\"") + '"');
      }
    }
    return literal.toString();
  }

  private String spell(Column column, Field field) {
    if (field.kind() == Field.Kind.BYTES && this != BYTES) {
      byte[] key = Base64.getDecoder().decode(field.text());
      if (this == UUID && key.length == UUID_BYTES) {
        return HexFormat.of().formatHex(key); // The database needs no hyphens.
      }
      throw unfit(column, "the key is not text. Name its format, such as int64, as key-format");
    }
    return switch (this) {
      case INTEGER -> whole(field.text());
      case INSTANT, LOCAL_TIME -> time(column, field);
      case DATE -> unlessLongNumber(column, field.text());
      case JSON -> json(field);
      case BYTES -> hex(column, field.text());
      case TEXT, NUMBER, UUID, OTHER -> field.text();
    };
  }

  /** Lets 2.0 and 1e3 in. A fraction is left for the database to refuse. */
  private static String whole(String text) {
    if (text.length() > 2 * MAX_DIGITS
        || (text.indexOf('.') < 0 && text.indexOf('e') < 0 && text.indexOf('E') < 0)) {
      return text;
    }
    try {
      return Long.toString(new BigDecimal(text).longValueExact());
    } catch (ArithmeticException | NumberFormatException e) {
      return text;
    }
  }

  /** In UTC, since a column without a zone would drop the offset and keep the digits. */
  private String time(Column column, Field field) {
    String text = field.text();
    if (field.kind() == Field.Kind.INTEGER || EPOCH_MS.matcher(text).matches()) {
      long ms = isLong(text) ? Long.parseLong(text) : Long.MAX_VALUE;
      if (ms != 0 && ms > -LEAST_EPOCH_MS && ms < LEAST_EPOCH_MS) {
        throw unfit(
            column, text + " looks like seconds. Give milliseconds since 1970, or ISO 8601");
      }
      return Instant.ofEpochMilli(ms).toString();
    }
    var instant = text.endsWith("Z") ? null : withOffset(text);
    if (instant != null) {
      return instant.toString();
    }
    if (this == LOCAL_TIME && !IN_UTC.matcher(text).matches()) {
      throw unfit(column, "a zone in it would be dropped. Write it like 2024-01-01T10:00+02:00");
    }
    return unlessLongNumber(column, text);
  }

  private static String unlessLongNumber(Column column, String text) {
    if (LONG_NUMBER.matcher(text).matches()) {
      throw unfit(column, "the number would be read as a far year. Give ISO 8601");
    }
    return text;
  }

  private static @Nullable Instant withOffset(String text) {
    var parts = WITH_OFFSET.matcher(text);
    try {
      return parts.matches()
          ? LocalDateTime.parse(parts.group(1) + "T" + parts.group(2))
              .toInstant(ZoneOffset.of(parts.group(3)))
          : null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static String json(Field field) {
    if (field.kind() != Field.Kind.STRING && field.kind() != Field.Kind.UUID) {
      return field.text();
    }
    var quoted = new StringBuilder("\"");
    JsonStringEncoder.getInstance().quoteAsString(field.text(), quoted);
    return quoted.append('"').toString();
  }

  private static String hex(Column column, String text) {
    try {
      return text.startsWith("\\x")
          ? text
          : "\\x" + HexFormat.of().formatHex(Base64.getDecoder().decode(text));
    } catch (IllegalArgumentException e) {
      throw unfit(column, "bytes must be in Base64, or in hexadecimal after \\x");
    }
  }

  private static boolean isLong(String digits) {
    return digits.length() < MAX_DIGITS || new BigInteger(digits).bitLength() < Long.SIZE;
  }

  /** Half a surrogate pair would be stored as a question mark. */
  private static void requireStorable(Column column, String text) {
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == 0
          || (Character.isSurrogate(next)
              && !Character.isSupplementaryCodePoint(text.codePointAt(i++)))) {
        throw unfit(
            column, "the text holds a NUL or half a surrogate pair, which cannot be stored");
      }
    }
  }

  private static Destination.Unfit unfit(Column column, String why) {
    return new Destination.Unfit(
        "Column '%s' (%s) cannot take the value: %s.".formatted(column.name(), column.type(), why));
  }
}
