package dev.suvanto.codec.binary;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.suvanto.codec.CodecException;
import dev.suvanto.codec.Shapes;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** Shows a key of {@link KeyCodec} as JSON, by the spelling that the catalog holds. */
public final class KeyView {
  private static final JsonFactory JSON = new JsonFactory();
  private static final Pattern TOKEN = Pattern.compile("[()]|[^(), ]+");

  private KeyView() {}

  public static Optional<String> toJson(byte[] key, Shapes shapes) {
    return key.length < KeyCodec.HEADER_BYTES
        ? Optional.empty()
        : shapes.find(KeyCodec.shapeHashOf(key)).flatMap(shape -> toJson(key, shape.description()));
  }

  private static Optional<String> toJson(byte[] key, String spelling) {
    var in = ByteBuffer.wrap(key).position(KeyCodec.HEADER_BYTES);
    var json = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(json)) {
      boolean atValue = true;
      for (var tokens = TOKEN.matcher(spelling); tokens.find(); ) {
        String token = tokens.group();
        if (atValue) {
          copy(token, in, out);
          atValue = false;
        } else if (token.equals(")")) {
          out.writeEndObject();
        } else {
          out.writeFieldName(token);
          atValue = true;
        }
      }
    } catch (IOException
        | BufferUnderflowException
        | DateTimeException
        | ArithmeticException
        | CodecException other) {
      return Optional.empty();
    }
    return in.hasRemaining() ? Optional.empty() : Optional.of(json.toString());
  }

  private static void copy(String kind, ByteBuffer in, JsonGenerator out) throws IOException {
    switch (kind) {
      case "(" -> out.writeStartObject();
      case "whole" -> out.writeNumber(KeyPart.readWhole(in));
      case "boolean" -> out.writeBoolean(in.get() != 0);
      case "text" -> out.writeString(KeyPart.readText(in));
      case "uuid" -> out.writeString(new UUID(in.getLong(), in.getLong()).toString());
      case "date" -> out.writeString(LocalDate.ofEpochDay(KeyPart.readWhole(in)).toString());
      case "instant" ->
          out.writeString(
              Instant.ofEpochSecond(KeyPart.readWhole(in), KeyPart.readWhole(in)).toString());
      default -> throw new CodecException("A key has no kind of component '" + kind + "'.");
    }
  }
}
