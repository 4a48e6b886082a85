package dev.suvanto.server.input;

import java.util.Locale;
import java.util.Optional;

/** How text is cut into records. */
public enum Format {
  /** A header, then rows, each of which becomes a JSON object of its cells as text. */
  CSV,
  /** A JSON value on each line. */
  JSONL,
  /** Each line as it is. */
  LINES;

  /** The format that a file's name promises, if any. */
  public static Optional<Format> ofName(String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT);
    return switch (name.substring(Math.max(0, name.lastIndexOf('.')))) {
      case ".csv", ".tsv" -> Optional.of(CSV);
      case ".jsonl", ".ndjson", ".json" -> Optional.of(JSONL);
      default -> Optional.empty();
    };
  }
}
