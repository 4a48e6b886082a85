package dev.suvanto.server.browse;

import static java.util.Objects.requireNonNullElse;

import dev.suvanto.Entry;
import dev.suvanto.Header;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import dev.suvanto.codec.Shapes;
import dev.suvanto.server.api.Encoding;
import dev.suvanto.server.api.RecordCalls.ShownHeader;
import dev.suvanto.server.api.RecordCalls.ShownRecord;
import dev.suvanto.server.api.Showing;
import dev.suvanto.server.api.TableCalls.Row;
import dev.suvanto.server.output.Shown;
import dev.suvanto.server.output.ValueViewer;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Spells keys and values as one query asked. Thread-safe. */
final class View {
  private final Codec<Shown> viewer;
  private final Shapes shapes;
  private final Encoding keys;
  private final Encoding values;
  private final int cutAt;

  View(Suvanto engine, Showing query) {
    this(engine, query, Encoding.TEXT, Encoding.JSON);
  }

  /** The two encodings are for a query that names none. */
  View(Suvanto engine, Showing query, Encoding usualKeys, Encoding usualValues) {
    shapes = engine.admin().shapes();
    viewer = new ValueViewer().reading(shapes);
    keys = requireNonNullElse(query.keyEncoding(), usualKeys);
    values = requireNonNullElse(query.valueEncoding(), usualValues);
    cutAt = requireNonNullElse(query.cutAt(), Integer.MAX_VALUE);
    if (cutAt < 0) {
      throw invalid("'cutAt' cannot be negative");
    }
  }

  static int limitOf(@Nullable Integer asked) {
    int limit = requireNonNullElse(asked, Showing.DEFAULT_LIMIT);
    if (limit < 1 || limit > Showing.MAX_LIMIT) {
      throw invalid("'limit' must be from 1 to " + Showing.MAX_LIMIT);
    }
    return limit;
  }

  static RefusedException invalid(String why) {
    return new RefusedException(
        RefusedException.Reason.INVALID, "The query was refused: " + why + ".");
  }

  byte[] key(String field, String spelled) {
    return Encoding.bytesOf(field, spelled, keys);
  }

  /** With no key, every record passes. */
  Predicate<Entry<byte[], byte[]>> having(@Nullable String key) {
    byte[] wanted = key == null ? null : key("key", key);
    return entry -> wanted == null || Arrays.equals(wanted, entry.key());
  }

  ShownRecord record(Entry<byte[], byte[]> entry) {
    Shown key = entry.key() == null ? null : show(entry.key(), keys);
    Shown whole = entry.value() == null ? null : show(entry.value(), values);
    Shown cut = whole == null ? null : whole.cutAt(cutAt);
    return new ShownRecord(
        entry.partition(),
        entry.offset(),
        entry.timestamp(),
        jsonOf(key),
        markOf(key),
        partsOf(entry.key(), key),
        lengthOf(entry.key()),
        jsonOf(cut == null ? whole : cut),
        markOf(whole),
        lengthOf(entry.value()),
        cut == null ? null : Boolean.TRUE,
        entry.headers().stream().map(View::header).toList());
  }

  Row row(byte[] keyBytes, byte[] valueBytes, @Nullable Instant start, @Nullable Instant end) {
    Shown key = show(keyBytes, keys);
    Shown whole = show(valueBytes, values);
    Shown cut = whole.cutAt(cutAt);
    return new Row(
        key.json(),
        markOf(key),
        partsOf(keyBytes, key),
        keyBytes.length,
        start,
        end,
        requireNonNullElse(cut, whole).json(),
        markOf(whole),
        valueBytes.length,
        cut == null ? null : Boolean.TRUE);
  }

  /** About what an entry takes in memory and in an answer. */
  static long weightOf(Entry<byte[], byte[]> entry) {
    long bytes = 128L + lengthOf(entry.key()) + lengthOf(entry.value());
    for (Header header : entry.headers()) {
      bytes += 32L + header.name().length() + lengthOf(header.value());
    }
    return bytes;
  }

  private @Nullable String partsOf(byte @Nullable [] key, @Nullable Shown shown) {
    return key == null || markOf(shown) == null ? null : KeyParts.of(key, shapes).orElse(null);
  }

  private Shown show(byte[] data, Encoding encoding) {
    return switch (encoding) {
      case TEXT -> Shown.asText(data);
      case JSON -> viewer.decode(data, 0, data.length);
      case BASE64 -> Shown.binary(data);
      case INT32 -> number(data, Codec.int32());
      case INT64 -> number(data, Codec.int64());
      case FLOAT64 -> number(data, Codec.float64());
    };
  }

  /** JSON has no number for an infinity or NaN. */
  private static Shown number(byte[] data, Codec<? extends Number> codec) {
    try {
      Number number = codec.decode(data, 0, data.length);
      return Double.isFinite(number.doubleValue())
          ? new Shown(number.toString(), false)
          : Shown.quoted(number.toString());
    } catch (CodecException otherLength) {
      return Shown.binary(data);
    }
  }

  private static ShownHeader header(Header header) {
    Shown value = header.value() == null ? null : Shown.asText(header.value());
    return new ShownHeader(header.name(), jsonOf(value), markOf(value));
  }

  private static @Nullable String jsonOf(@Nullable Shown shown) {
    return shown == null ? null : shown.json();
  }

  private static @Nullable Encoding markOf(@Nullable Shown shown) {
    return shown != null && shown.base64() ? Encoding.BASE64 : null;
  }

  static int lengthOf(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
