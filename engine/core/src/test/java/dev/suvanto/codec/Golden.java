package dev.suvanto.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.HexFormat;

/** Stored formats as they were first written. These files never change. */
final class Golden {
  private Golden() {}

  static String text(String name) throws IOException {
    try (var in = Golden.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  static byte[] bytes(String name) throws IOException {
    return HexFormat.of().parseHex(text(name).replaceAll("\\s", ""));
  }
}
