package dev.suvanto.codec.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.codec.CodecException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a shape travels over Kafka's protocol, which has no call for it. It is described as the
 * configs of the topic {@code TOPIC#shape=HASH}, a name that no topic can have. They are {@code
 * part.0}, {@code part.1} and so on, which together are its description in Base64.
 */
public final class ShapeTransfer {
  /** Stands for the hash of a value that has none. */
  public static final long NONE = 0;

  /** In one request. A shape has up to 65,536 characters, so this bounds a reply. */
  public static final int MAX_ASKED = 32;

  /** The protocol's strings end at 32,767 bytes. */
  private static final int PART_CHARS = 32_000;

  private static final String PART = "part.";
  private static final Pattern RESOURCE = Pattern.compile("([^#]{1,249})#shape=([0-9a-f]{16})");

  /** A request for a shape, by one who may see the topic's configs. */
  public record Wanted(String topic, long hash) {}

  private ShapeTransfer() {}

  /** The hash that a value starts with, if it starts like one of Kryo's. */
  public static long hashIn(byte @Nullable [] value) {
    return value != null && Wire.hasHeader(value, 0, value.length)
        ? ByteBuffer.wrap(value)
            .order(ByteOrder.LITTLE_ENDIAN)
            .getLong(Wire.HEADER_BYTES - Long.BYTES)
        : NONE;
  }

  public static String resource(String topic, long hash) {
    return "%s#shape=%016x".formatted(topic, hash);
  }

  public static Optional<Wanted> wanted(String resource) {
    var name = RESOURCE.matcher(resource);
    return name.matches()
        ? Optional.of(new Wanted(name.group(1), Long.parseUnsignedLong(name.group(2), 16)))
        : Optional.empty();
  }

  public static Map<String, String> split(String description) {
    var text = Base64.getEncoder().encodeToString(description.getBytes(UTF_8));
    var parts = new LinkedHashMap<String, String>();
    for (int at = 0; at < text.length(); at += PART_CHARS) {
      parts.put(PART + parts.size(), text.substring(at, Math.min(text.length(), at + PART_CHARS)));
    }
    return parts;
  }

  /**
   * The description, or nothing if there are no parts.
   *
   * @throws CodecException if it is not the one that has this hash
   */
  public static Optional<String> join(long hash, Map<String, String> parts) {
    if (parts.isEmpty()) {
      return Optional.empty();
    }
    var text = new StringBuilder();
    for (int i = 0; i < parts.size(); i++) {
      text.append(parts.getOrDefault(PART + i, ""));
    }
    var description = new String(Base64.getDecoder().decode(text.toString()), UTF_8);
    if (Schema.hash(description) != hash) {
      throw new CodecException(
          "What the source gave as shape %016x has another hash, so it was not stored."
              .formatted(hash));
    }
    return Optional.of(description);
  }
}
