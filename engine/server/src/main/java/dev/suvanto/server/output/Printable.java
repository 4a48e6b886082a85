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
    int at = plainLength(text);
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

  /** Every answer and line passes through here, and an array is quicker to scan than a string. */
  private static int plainLength(String text) {
    char[] chars = text.toCharArray();
    for (int at = 0; at < chars.length; at++) {
      if ((chars[at] < ' ' || chars[at] >= 0x7f) && needsSpelling(text, at)) {
        return at;
      }
    }
    return chars.length;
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
