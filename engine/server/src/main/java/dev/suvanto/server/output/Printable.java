package dev.suvanto.server.output;

import java.util.HexFormat;

/**
 * Spells out the characters that would steer a terminal, break a line or reorder its text, and half
 * a surrogate pair, which UTF-8 cannot hold.
 */
public final class Printable {
  private Printable() {}

  /** The escapes are JSON's, so a line of JSON keeps its meaning. */
  public static String of(String text) {
    int at = 0;
    while (at < text.length() && !needsSpelling(text, at)) {
      at++;
    }
    if (at == text.length()) {
      return text;
    }
    var safe = new StringBuilder(text.length() + 16).append(text, 0, at);
    for (; at < text.length(); at++) {
      char c = text.charAt(at);
      if (needsSpelling(text, at)) {
        safe.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }

  private static boolean needsSpelling(String text, int at) {
    char c = text.charAt(at);
    if (c < 0x7f) {
      return c < ' ';
    }
    if (Character.isSurrogate(c)) {
      int pairAt = Character.isLowSurrogate(c) ? Math.max(0, at - 1) : at;
      return !Character.isSupplementaryCodePoint(text.codePointAt(pairAt));
    }
    return c <= 0x9f
        || c == 0x061c
        || c == 0x200e
        || c == 0x200f
        || (c >= 0x2028 && c <= 0x202e)
        || (c >= 0x2066 && c <= 0x2069);
  }
}
