package dev.suvanto.server.input;

import static dev.suvanto.server.input.BadInputException.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.suvanto.server.input.TextLines.Line;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks that each line is one JSON value, and keeps its text exactly. */
final class JsonRows implements Rows {
  private static final int MAX_NESTING = 500;
  private static final Pattern JSON_START = Pattern.compile("\\s*(\\{\\s*(\"|}|$)|\\[\\s*(\\{|$))");
  private static final Pattern ARRAY_OF_OBJECTS = Pattern.compile("\\[\\s*(\\{|$)");
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(MAX_NESTING).build())
          .build();

  private final TextLines lines;
  private final Layout layout;
  private final boolean needsFields;
  private final List<String> names = new ArrayList<>();

  /** The text of each field that may be the key or the time: empty for null, null if not scalar. */
  private final List<@Nullable String> texts = new ArrayList<>();

  private boolean first = true;

  JsonRows(TextLines lines, Layout layout) {
    this.lines = lines;
    this.layout = layout;
    this.needsFields = !layout.fields().isEmpty();
  }

  /** Whether a first line is meant as JSON, be it sound or not. */
  static boolean resembles(String line) {
    return JSON_START.matcher(line).lookingAt();
  }

  @Override
  public @Nullable Row next() {
    Line line = lines.next();
    while (line != null && line.text().isBlank()) {
      line = lines.next();
    }
    if (line == null) {
      return null;
    }
    String text = line.text().strip();
    if (first) {
      first = false;
      refuseArrayFile(line, text);
    }
    byte[] value = text.getBytes(UTF_8);
    long number = line.number();
    parse(value, number);
    return new Row(
        number,
        field(layout.keyField(), "--key", number),
        field(layout.timeField(), "--time", number),
        value);
  }

  private void refuseArrayFile(Line line, String text) {
    if (ARRAY_OF_OBJECTS.matcher(text).lookingAt()
        && (!text.endsWith("]") || lines.peekText() == null)) {
      throw new BadInputException(
          line.number(),
          "the input is one JSON array, not a value on each line. Convert it with: jq -c '.[]'");
    }
  }

  private void parse(byte[] value, long line) {
    try (JsonParser parser = JSON.createParser(value)) {
      if (parser.nextToken() == JsonToken.START_OBJECT && needsFields) {
        collectFields(parser);
      } else if (needsFields) {
        throw new BadInputException(
            line,
            "it is not a JSON object, so it has no field " + quote(layout.fields().get(0)) + ".");
      } else {
        parser.skipChildren();
      }
      if (parser.nextToken() != null) {
        throw new BadInputException(line, "it holds more than one JSON value.");
      }
    } catch (JsonProcessingException e) {
      throw new BadInputException(line, explain(e));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void collectFields(JsonParser parser) throws IOException {
    names.clear();
    texts.clear();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      JsonToken token = parser.nextToken();
      boolean wanted =
          name.equalsIgnoreCase(layout.keyField()) || name.equalsIgnoreCase(layout.timeField());
      names.add(name);
      if (wanted && token.isScalarValue()) {
        texts.add(token == JsonToken.VALUE_NULL ? "" : parser.getText());
      } else {
        texts.add(null);
        parser.skipChildren();
      }
    }
  }

  private @Nullable String field(@Nullable String field, String option, long line) {
    if (field == null) {
      return null;
    }
    String text = texts.get(FieldNames.indexOf(names, field, option, line));
    if (text == null) {
      throw new BadInputException(
          line,
          "the field %s holds an object or an array, and %s needs text or a number."
              .formatted(quote(field), option));
    }
    if (text.isEmpty()) {
      throw FieldNames.empty(field, option, line);
    }
    // Encoding would turn half of a pair into '?', and so make different keys equal.
    if (text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
      throw new BadInputException(
          line, "the field " + quote(field) + " holds half of a \\u surrogate pair.");
    }
    return text;
  }

  private static String explain(JsonProcessingException e) {
    if (e instanceof JsonEOFException || e.getOriginalMessage().contains("end-of-input")) {
      return "its JSON ends too early. Each value must be whole on one line; jq -c writes that.";
    }
    // What follows these marks speaks of Jackson's own settings and sources.
    String cause =
        e.getOriginalMessage().replaceFirst("(?s)(: enable|, from| \\((for|not rec)).*", "");
    return e instanceof StreamConstraintsException
        ? "its JSON is past a limit: " + cause + ")."
        : "it is not JSON: " + cause + ".";
  }
}
