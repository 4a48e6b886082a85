package dev.suvanto.codec.binary;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.suvanto.codec.CodecException;
import dev.suvanto.codec.Shapes;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** See {@link dev.suvanto.codec.KryoJson}. */
public final class JsonView {
  private static final JsonFactory JSON = new JsonFactory();

  private final ShapeCache<Schema> schemas;

  public JsonView(Shapes shapes) {
    schemas = new ShapeCache<>(shapes, Function.identity());
  }

  public boolean recognizes(byte[] value) {
    return Wire.hasHeader(value, 0, value.length)
        && schemas.shapes().find(new Wire.In(value, 0, value.length).readHeader()).isPresent();
  }

  public String toJson(byte[] value) {
    var text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      var in = new Wire.In(value, 0, value.length);
      Schema schema = schemas.get(in.readHeader());
      Object tree = Untyped.read(schema, schema.root(), in);
      in.requireEnd();
      write(json, tree);
    } catch (IOException e) {
      throw new CodecException("The value cannot be shown as JSON: " + e.getMessage(), e);
    } catch (RuntimeException e) {
      throw Wire.unreadable("The value", e);
    }
    return text.toString();
  }

  private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value == null
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof byte[]) {
      json.writeObject(value);
    } else if (value instanceof Untyped.Fields fields) {
      json.writeStartObject();
      for (var field : fields.values().entrySet()) {
        writeField(json, field.getKey(), field.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof Untyped.Pairs pairs) {
      writePairs(json, pairs);
    } else if (value instanceof List<?> list) {
      write(json, list.toArray());
    } else if (value.getClass().isArray()) {
      json.writeStartArray();
      for (int i = 0; i < Array.getLength(value); i++) {
        write(json, Array.get(value, i));
      }
      json.writeEndArray();
    } else if (value instanceof OptionalInt number) {
      write(json, number.isPresent() ? number.getAsInt() : null);
    } else if (value instanceof OptionalLong number) {
      write(json, number.isPresent() ? number.getAsLong() : null);
    } else if (value instanceof OptionalDouble number) {
      write(json, number.isPresent() ? number.getAsDouble() : null);
    } else {
      json.writeString(text(value));
    }
  }

  private static void writePairs(JsonGenerator json, Untyped.Pairs pairs) throws IOException {
    if (pairs.named()) {
      json.writeStartObject();
      for (var entry : pairs.entries()) {
        writeField(json, text(entry.getKey()), entry.getValue());
      }
      json.writeEndObject();
      return;
    }
    json.writeStartArray();
    for (var entry : pairs.entries()) {
      json.writeStartObject();
      writeField(json, "key", entry.getKey());
      writeField(json, "value", entry.getValue());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void writeField(JsonGenerator json, String name, @Nullable Object value)
      throws IOException {
    json.writeFieldName(name);
    write(json, value);
  }

  private static String text(Object scalar) {
    if (scalar instanceof Date date) {
      return date.toInstant().toString();
    }
    return scalar instanceof Locale locale ? locale.toLanguageTag() : scalar.toString();
  }
}
