package dev.suvanto.sql.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.suvanto.engine.consumer.Destination;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * A named JSON value.
 *
 * @param text a string's content, Base64 for bytes, or else the value's JSON
 */
record Field(String name, Kind kind, String text) {
  static final JsonFactory JSON =
      JsonFactory.builder().disable(JsonFactory.Feature.CHARSET_DETECTION).build();

  enum Kind {
    NULL,
    BOOLEAN,
    INTEGER,
    DECIMAL,
    STRING,
    UUID,
    /** A key that is not text. */
    BYTES,
    ARRAY,
    OBJECT
  }

  /** The one value that the bytes hold. */
  static Field parse(String name, byte[] json) {
    return parsing(json, parser -> read(name, parser, json, 0));
  }

  static Field ofBytes(String name, byte[] bytes) {
    return new Field(name, Kind.BYTES, Base64.getEncoder().encodeToString(bytes));
  }

  /**
   * The fields of the object, or the elements of the array, that the parser has just entered.
   *
   * @param origin where {@code json}, which holds it, begins in the parser's input
   */
  static List<Field> children(JsonParser parser, byte[] json, long origin) throws IOException {
    var children = new ArrayList<Field>();
    while (!parser.nextToken().isStructEnd()) {
      String name = "";
      if (parser.currentToken() == JsonToken.FIELD_NAME) {
        name = parser.currentName();
        parser.nextToken();
      }
      children.add(read(name, parser, json, origin));
    }
    return children;
  }

  List<Field> children() {
    byte[] json = text.getBytes(UTF_8);
    return parsing(json, parser -> children(parser, json, 0));
  }

  static Destination.Unfit notOneValue() {
    return new Destination.Unfit("The record does not hold exactly one JSON value.");
  }

  static Destination.Unfit unsound(IOException failure) {
    String why =
        failure instanceof JsonProcessingException known
            ? known.getOriginalMessage()
            : failure.getMessage();
    return new Destination.Unfit("The record is not sound JSON: " + why);
  }

  Field named(String other) {
    return new Field(other, kind, text);
  }

  /** The array or object that a string holds, as a CSV cell may; or else this field. */
  Field unwrapped() {
    if (kind != Kind.STRING || !(text.startsWith("{") || text.startsWith("["))) {
      return this;
    }
    try {
      return parse(name, text.getBytes(UTF_8));
    } catch (Destination.Unfit notJson) {
      return this;
    }
  }

  private interface Parse<T> {
    T from(JsonParser parser) throws IOException;
  }

  private static <T> T parsing(byte[] json, Parse<T> parse) {
    try (JsonParser parser = JSON.createParser(json)) {
      if (parser.nextToken() != null) {
        T result = parse.from(parser);
        if (parser.nextToken() == null) {
          return result;
        }
      }
      throw notOneValue();
    } catch (IOException e) {
      throw unsound(e);
    }
  }

  private static Field read(String name, JsonParser parser, byte[] json, long origin)
      throws IOException {
    var token = parser.currentToken();
    if (token.isStructStart()) {
      int start = (int) (parser.currentTokenLocation().getByteOffset() - origin);
      parser.skipChildren();
      int end = (int) (parser.currentTokenLocation().getByteOffset() + 1 - origin);
      if (end > json.length) {
        throw notOneValue();
      }
      var kind = token == JsonToken.START_ARRAY ? Kind.ARRAY : Kind.OBJECT;
      return new Field(name, kind, new String(json, start, end - start, UTF_8));
    }
    var kind =
        switch (token) {
          case VALUE_STRING -> Kind.STRING;
          case VALUE_NUMBER_INT -> Kind.INTEGER;
          case VALUE_NUMBER_FLOAT -> Kind.DECIMAL;
          case VALUE_TRUE, VALUE_FALSE -> Kind.BOOLEAN;
          default -> Kind.NULL;
        };
    return new Field(name, kind, parser.getText());
  }
}
