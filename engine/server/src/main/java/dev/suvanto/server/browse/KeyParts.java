package dev.suvanto.server.browse;

import dev.suvanto.codec.Codec;
import dev.suvanto.codec.KeyJson;
import dev.suvanto.codec.Shapes;
import dev.suvanto.server.output.Shown;
import dev.suvanto.streams.window.Windowed;
import java.util.Optional;

/** Takes a binary key apart for people to read. Only its look says that a key has a window. */
final class KeyParts {
  /** In the year 2248. */
  private static final long LATEST_MS = 1L << 43;

  private static final Codec<Windowed<byte[]>> WINDOWED = Windowed.codec(Codec.bytes());

  private KeyParts() {}

  static Optional<String> of(byte[] key, Shapes shapes) {
    return KeyJson.of(key, shapes).or(() -> windowed(key, shapes));
  }

  private static Optional<String> windowed(byte[] key, Shapes shapes) {
    if (key.length <= 2 * Long.BYTES) {
      return Optional.empty();
    }
    var window = WINDOWED.decode(key, 0, key.length);
    if (window.startMs() < 0 || window.startMs() > window.endMs() || window.endMs() > LATEST_MS) {
      return Optional.empty();
    }
    var inner =
        KeyJson.of(window.key(), shapes)
            .map(json -> new Shown(json, false))
            .orElseGet(() -> Shown.asText(window.key()));
    return Optional.of(
        "{\"key\":%s%s,\"start\":\"%s\",\"end\":\"%s\"}"
            .formatted(
                inner.json(),
                inner.base64() ? ",\"keyEncoding\":\"base64\"" : "",
                window.start(),
                window.end()));
  }
}
