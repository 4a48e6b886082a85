package dev.suvanto.server.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.suvanto.RefusedException;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a key or a value is spelled in a request or an answer. Numbers are as {@link Codec}'s. */
public enum Encoding {
  @JsonProperty("text")
  TEXT,
  @JsonProperty("json")
  JSON,
  @JsonProperty("base64")
  BASE64,
  @JsonProperty("int32")
  INT32,
  @JsonProperty("int64")
  INT64,
  @JsonProperty("float64")
  FLOAT64;

  /** The bytes that a field of a request stands for, which by default is text. */
  public static byte[] bytesOf(String field, String text, @Nullable Encoding given) {
    Encoding encoding = given == null ? TEXT : given;
    try {
      return switch (encoding) {
        case TEXT, JSON -> Codec.utf8().encode(text);
        case BASE64 -> Base64.getDecoder().decode(text);
        case INT32 -> Codec.int32().encode(Integer.valueOf(text));
        case INT64 -> Codec.int64().encode(Long.valueOf(text));
        case FLOAT64 -> Codec.float64().encode(Double.valueOf(text));
      };
    } catch (IllegalArgumentException | CodecException e) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "The request was refused: '%s' is not valid %s."
              .formatted(field, encoding.name().toLowerCase(Locale.ROOT)));
    }
  }
}
