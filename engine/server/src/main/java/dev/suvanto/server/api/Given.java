package dev.suvanto.server.api;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.io.IOException;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/**
 * Any JSON that a request gives as a key or a value. A field that is absent has none at all, so it
 * can be told from {@code null}.
 *
 * @param text a string's content, or else the JSON without white space and with its numbers as they
 *     were spelled; null for {@code null}
 */
@JsonDeserialize(using = Given.Reader.class)
public record Given(@Nullable String text, boolean quoted) {
  static byte @Nullable [] bytesOf(
      String field, @Nullable Given given, @Nullable Encoding encoding) {
    if (given == null || given.text == null) {
      return null;
    }
    String text = given.quoted && encoding == Encoding.JSON ? Json.text(given.text) : given.text;
    return Encoding.bytesOf(field, text, encoding);
  }

  static final class Reader extends JsonDeserializer<Given> {
    private static final JsonFactory COPIES = new JsonFactory();

    @Override
    public Given deserialize(JsonParser in, DeserializationContext context) throws IOException {
      if (in.currentToken().isScalarValue()) {
        return new Given(in.getText(), in.hasToken(JsonToken.VALUE_STRING));
      }
      var json = new StringWriter();
      try (JsonGenerator out = COPIES.createGenerator(json)) {
        out.copyCurrentEvent(in);
        while (!out.getOutputContext().inRoot()) {
          if (in.nextToken().isNumeric()) {
            out.writeNumber(in.getText());
          } else {
            out.copyCurrentEvent(in);
          }
        }
      }
      return new Given(json.toString(), false);
    }

    @Override
    public Given getNullValue(DeserializationContext context) {
      return new Given(null, false);
    }

    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context) {
      return null;
    }
  }
}
