package dev.suvanto.server.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Stored bytes as JSON.
 *
 * @param json one JSON value, on one line
 * @param base64 whether that is a string that holds the bytes in Base64, as they are not text
 */
public record Shown(String json, boolean base64) {
  private static final Pattern SCALAR =
      Pattern.compile("true|false|-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][-+]?\\d++)?");
  private static final JsonFactory JSON =
      JsonFactory.builder().disable(JsonFactory.Feature.CHARSET_DETECTION).build();

  /** Always a string. */
  public static Shown asText(byte[] data) {
    String text = decode(data);
    return text == null ? binary(data) : quoted(text);
  }

  /** Nested if it is JSON. The text {@code null} stays a string, since null means a tombstone. */
  static Shown asValue(byte[] data) {
    String text = decode(data);
    if (text == null) {
      return binary(data);
    }
    if (isEnclosed(text.trim()) ? parses(data) : SCALAR.matcher(text).matches()) {
      // In sound JSON these three can only be white space between tokens.
      return new Shown(text.trim().replace('\n', ' ').replace('\r', ' ').replace('\t', ' '), false);
    }
    return quoted(text);
  }

  public static Shown quoted(String text) {
    var json = new StringBuilder(text.length() + 2).append('"');
    JsonStringEncoder.getInstance().quoteAsString(text, json);
    return new Shown(json.append('"').toString(), false);
  }

  public static Shown binary(byte[] data) {
    return new Shown('"' + Base64.getEncoder().encodeToString(data) + '"', true);
  }

  /** A string of its first characters, or null if it has no more. Base64 stays decodable. */
  public @Nullable Shown cutAt(int length) {
    String text = json.length() > length && json.charAt(0) == '"' ? unquoted() : json;
    if (text.length() <= length) {
      return null;
    }
    int end = base64 ? length - length % 4 : length;
    end -= Character.isLowSurrogate(text.charAt(end)) && end > 0 ? 1 : 0;
    return new Shown(quoted(text.substring(0, end)).json, base64);
  }

  private String unquoted() {
    try (JsonParser parser = JSON.createParser(json)) {
      return parser.nextTextValue();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Null unless the bytes are UTF-8 with no NUL, which binary numbers mostly hold. */
  private static @Nullable String decode(byte[] data) {
    try {
      String text = Codec.utf8().decode(data, 0, data.length);
      return text.indexOf(0) < 0 ? text : null;
    } catch (CodecException e) {
      return null;
    }
  }

  /** Spares plain text the cost of a parser's exception. */
  private static boolean isEnclosed(String text) {
    int kind = text.length() < 2 ? -1 : "{[\"".indexOf(text.charAt(0));
    return kind >= 0 && text.charAt(text.length() - 1) == "}]\"".charAt(kind);
  }

  private static boolean parses(byte[] data) {
    try (JsonParser parser = JSON.createParser(data)) {
      parser.nextToken();
      parser.skipChildren();
      return parser.nextToken() == null;
    } catch (IOException e) {
      return false;
    }
  }
}
