package dev.suvanto.server.input;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.suvanto.server.input.TextLines.Line;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Cuts lines into rows of cells with FastCSV, leaving out blank rows and padding outside quotes.
 */
final class CsvCells {
  static final int MAX_COLUMNS = 16_384;

  record Cells(long line, List<String> texts) {
    int filled() {
      return (int) texts.stream().filter(text -> !text.isBlank()).count();
    }
  }

  private final Supplier<@Nullable Line> lines;
  private final Iterator<List<String>> parsed;
  private long rowLine;
  private long rowChars;
  private boolean exhausted;

  CsvCells(Supplier<@Nullable Line> lines, char separator) {
    this.lines = lines;
    this.parsed =
        CsvReader.builder()
            .fieldSeparator(separator)
            .trimWhitespacesAroundQuotes(true)
            .skipEmptyLines(false)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .maxBufferSize(2 * TextLines.MAX_LINE_BYTES)
            .build(new Collector(), new Feed())
            .iterator();
  }

  /** The next row that is not blank; null at the end. */
  @Nullable Cells next() {
    try {
      while (parsed.hasNext()) {
        List<String> texts = parsed.next();
        // FastCSV lets the end of input close a quote. Nothing else reads past Feed's last line
        // end.
        if (exhausted) {
          throw new BadInputException(rowLine, "a quote opens in this row and is never closed.");
        }
        for (String text : texts) {
          if (!text.isEmpty()) {
            return new Cells(rowLine, texts);
          }
        }
      }
      return null;
    } catch (CsvParseException e) {
      if (e.getCause() instanceof CsvParseException) {
        throw new BadInputException(
            rowLine,
            "a quoted cell in this row is not closed, or has text after its closing quote."
                + " Inside quotes, write a quote twice.");
      }
      throw e.getCause() instanceof RuntimeException fromFeed ? fromFeed : e;
    }
  }

  private final class Collector extends AbstractBaseCsvCallbackHandler<List<String>> {
    private List<String> texts = new ArrayList<>();

    @Override
    protected void handleBegin(long unused) {
      texts = new ArrayList<>();
      rowChars = 0;
    }

    @Override
    protected void handleField(int index, char[] chars, int start, int length, boolean quoted) {
      if (index == MAX_COLUMNS) {
        throw new BadInputException(rowLine, "the row has over " + MAX_COLUMNS + " cells.");
      }
      String text = new String(chars, start, length);
      texts.add(quoted ? text : text.strip());
    }

    @Override
    protected List<String> buildRecord() {
      return texts;
    }
  }

  /** Hands the parser one line at a time, so that the line on which a row starts is known. */
  private final class Feed extends Reader {
    private String text = "";
    private int at;
    private boolean lastSent;

    @Override
    public int read(char[] into, int start, int room) {
      if (at == text.length() && !advance()) {
        exhausted = true;
        return -1;
      }
      int count = Math.min(room, text.length() - at);
      text.getChars(at, at + count, into, start);
      at += count;
      return count;
    }

    private boolean advance() {
      if (lastSent) {
        return false;
      }
      Line line = lines.get();
      at = 0;
      if (line == null) {
        lastSent = true;
        text = "\n";
        return true;
      }
      if (rowChars == 0) {
        rowLine = line.number();
      }
      // After a lone CR the parser would read on, looking for an LF, before it ends the row.
      text = line.text() + (line.ending().equals("\r\n") ? "\r\n" : "\n");
      rowChars += text.length();
      if (rowChars > TextLines.MAX_LINE_BYTES + 2) {
        throw new BadInputException(
            rowLine,
            "a quote opens in this row and is not closed within the limit of %d MiB."
                .formatted(TextLines.MAX_LINE_BYTES >> 20));
      }
      return true;
    }

    @Override
    public void close() {}
  }
}
