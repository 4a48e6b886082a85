package dev.suvanto.sql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Reads the lines that {@code COPY TO} writes in its text format. */
final class CopyText {
  private CopyText() {}

  /** Reads one row, which ends with a line feed. The line is unescaped in place. */
  static Tuple parse(byte[] line, int columns) {
    var tuple = new Tuple(columns);
    int at = 0;
    for (int column = 0; column < columns; column++, at++) {
      if (line[at] == '\\' && line[at + 1] == 'N') {
        at += 2;
        continue;
      }
      int start = at;
      int end = at;
      for (; line[at] != '\t' && line[at] != '\n'; at++) {
        line[end++] = line[at] == '\\' ? unescape(line[++at]) : line[at];
      }
      tuple.set(column, new String(line, start, end - start, UTF_8));
    }
    return tuple;
  }

  private static byte unescape(byte letter) {
    return switch (letter) {
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'v' -> 0x0b;
      default -> letter;
    };
  }
}
