package dev.suvanto.sql.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.Entry;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.KryoJson;
import dev.suvanto.codec.Shapes;
import dev.suvanto.engine.consumer.Destination;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Parses records into named values, knowing nothing of the table. Thread-safe. */
final class RecordFields {
  private static final Codec<Object> JSON = Codec.json(Object.class);

  private final List<String> keyColumns;
  private final KryoJson kryo;
  private final Codec<?> keys;
  private final Codec<?> values;
  private final boolean valuesAreJson;

  RecordFields(SinkPlan plan, Shapes shapes) {
    keyColumns = plan.keyColumns;
    kryo = new KryoJson(shapes);
    keys = plan.keys.reading(shapes);
    values = plan.topic.values().reading(shapes);
    valuesAreJson =
        values.equals(Codec.bytes())
            || values.equals(Codec.utf8())
            || JSON.getClass().isInstance(values);
  }

  /** Hands on each record as it is parsed, while its parts are still in the processor's cache. */
  void read(List<Entry<byte[], byte[]>> entries, Consumer<Change> taker) {
    var texts = new ArrayList<byte[]>(entries.size());
    for (var entry : entries) {
      byte[] value = entry.value();
      if (value != null) {
        texts.add(decoding(() -> asObject(value)));
      }
    }
    try (var objects = new JsonObjects(texts)) {
      for (var entry : entries) {
        byte[] key = entry.key();
        taker.accept(
            new Change(
                key == null || keyColumns.isEmpty()
                    ? List.of()
                    : decoding(() -> key(keys.decode(key, 0, key.length))),
                entry.value() == null ? null : objects.next()));
      }
    } catch (IOException e) {
      throw Field.unsound(e);
    }
  }

  private static <T> T decoding(Supplier<T> decode) {
    try {
      return decode.get();
    } catch (Destination.Unfit e) {
      throw e;
    } catch (RuntimeException e) {
      throw new Destination.Unfit("The record cannot be decoded: " + e);
    }
  }

  private byte[] asObject(byte[] value) {
    if (kryo.recognizes(value)) {
      return named(kryo.toJson(value).getBytes(UTF_8));
    }
    return valuesAreJson ? value : named(JSON.encode(values.decode(value, 0, value.length)));
  }

  /** A bare number or the like becomes the field {@code value}. */
  private static byte[] named(byte[] json) {
    return JsonObjects.isObject(json)
        ? json
        : ("{\"value\":" + new String(json, UTF_8) + "}").getBytes(UTF_8);
  }

  private List<Field> key(Object key) {
    var whole = asField(keyColumns.get(0), key);
    var composite = whole.unwrapped();
    if (composite.kind() == Field.Kind.OBJECT) {
      var parts = composite.children();
      var named = new ArrayList<Field>();
      for (String column : keyColumns) {
        parts.stream()
            .filter(part -> Layout.fold(part.name()).equals(Layout.fold(column)))
            .findFirst()
            .ifPresent(part -> named.add(part.named(column)));
      }
      if (named.size() == keyColumns.size() && parts.size() == keyColumns.size()) {
        return named;
      }
    }
    if (keyColumns.size() > 1) {
      throw new Destination.Unfit(
          "The key must be a JSON object or a record with exactly the fields " + keyColumns + ".");
    }
    return List.of(whole);
  }

  private static Field asField(String name, Object key) {
    if (key instanceof String text) {
      return new Field(name, Field.Kind.STRING, text);
    }
    if (key instanceof Long || key instanceof Integer) {
      return new Field(name, Field.Kind.INTEGER, key.toString());
    }
    if (key instanceof UUID) {
      return new Field(name, Field.Kind.UUID, key.toString());
    }
    return key instanceof byte[] bytes ? ofBytes(name, bytes) : Field.parse(name, JSON.encode(key));
  }

  private static Field ofBytes(String name, byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return text.indexOf(0) < 0 && Arrays.equals(text.getBytes(UTF_8), bytes)
        ? new Field(name, Field.Kind.STRING, text)
        : Field.ofBytes(name, bytes);
  }
}
