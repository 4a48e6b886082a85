package dev.suvanto.server.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.server.input.TextLines.Line;
import java.io.InputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The records of an input, read one at a time in bounded memory. For one thread. */
public interface Rows {
  /**
   * The next record, or null at the end.
   *
   * @throws BadInputException naming the line and what is wrong with it
   * @throws java.io.UncheckedIOException if the stream fails
   */
  @Nullable Row next();

  /**
   * Starts reading, and fails as {@link #next} does. The caller closes the stream.
   *
   * @param notes is told of each choice made from the content that the user may want to overrule
   */
  static Rows open(InputStream in, Layout layout, Consumer<String> notes) {
    var lines = new TextLines(in);
    Format format = layout.format() != null ? layout.format() : recognize(lines, layout, notes);
    return switch (format) {
      case CSV -> CsvRows.open(lines, layout, notes);
      case JSONL -> new JsonRows(lines, layout);
      case LINES ->
          () -> {
            Line line = lines.next();
            return line == null
                ? null
                : new Row(line.number(), null, null, line.text().getBytes(UTF_8));
          };
    };
  }

  private static Format recognize(TextLines lines, Layout layout, Consumer<String> notes) {
    if (layout.separator() != null || layout.headerLine() != null) {
      return Format.CSV;
    }
    Line first = lines.peekText();
    if (first == null || JsonRows.resembles(first.text())) {
      return first == null && layout.fields().isEmpty() ? Format.LINES : Format.JSONL;
    }
    if (!layout.fields().isEmpty()) {
      return Format.CSV;
    }
    if (new HeaderSearch(lines, layout).findsPlainTable()) {
      notes.accept("Reading CSV with a header. For plain text, add --format lines.");
      return Format.CSV;
    }
    notes.accept("Reading each line as a record. For a table, add --format csv.");
    return Format.LINES;
  }
}
