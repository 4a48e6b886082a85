package dev.suvanto.server.output;

import java.util.HexFormat;

/** Spells out the characters that would steer a terminal, break a line or reorder its text. */
public final class Printable {
  private Printable() {}

  /** The escapes are JSON's, so a line of JSON keeps its meaning. */
  public static String of(String text) {
    int at = 0;
    while (at < text.length() && !steers(text.charAt(at))) {
      at++;
    }
    if (at == text.length()) {
      return text;
    }
    var safe = new StringBuilder(text.length() + 16).append(text, 0, at);
    for (; at < text.length(); at++) {
      char c = text.charAt(at);
      if (steers(c)) {
        safe.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }

  private static boolean steers(char c) {
    return c < 0x7f
        ? c < ' '
        : c <= 0x9f || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  }
}
