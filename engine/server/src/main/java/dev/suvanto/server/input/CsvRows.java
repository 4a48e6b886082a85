package dev.suvanto.server.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.suvanto.server.input.CsvCells.Cells;
import dev.suvanto.server.input.HeaderSearch.Table;
import dev.suvanto.server.input.TextLines.Line;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns each row of a CSV table into a JSON object of its cells, as text. */
final class CsvRows implements Rows {
  private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([^\"])\"?[,;\\s]*");
  private static final Pattern TOTALS = Pattern.compile("(?i)(grand )?(totals?|sum):?");
  private static final JsonStringEncoder JSON = JsonStringEncoder.getInstance();

  private final CsvCells cells;
  private final Columns columns;
  private final Consumer<String> notes;
  private final int keyColumn;
  private final int timeColumn;

  /** Each column's name as JSON, up to the quote that opens its value; empty if it has no name. */
  private final List<String> openings;

  private final StringBuilder json = new StringBuilder();
  private @Nullable Cells last;

  static Rows open(TextLines lines, Layout given, Consumer<String> notes) {
    Layout layout = takeSeparatorLine(lines, given);
    var search = new HeaderSearch(lines, layout);
    char separator;
    if (layout.headerLine() != null) {
      skipTo(lines, layout.headerLine());
      separator = search.separatorOfNextRow();
    } else {
      Optional<Table> table = search.find();
      separator = table.map(Table::separator).orElseGet(search::separatorOfNextRow);
      table.ifPresent(found -> skipTitle(lines, found, notes));
    }
    var cells = new CsvCells(lines::next, separator);
    Cells header = cells.next();
    if (header == null) {
      return () -> null;
    }
    if (layout.headerLine() == null && new Columns(header).numericNames() == header.filled()) {
      throw new BadInputException(
          header.line(),
          "the first row holds only numbers, so the header seems to be missing. Add one, or if"
              + " this is the header, add --header-line %d.".formatted(header.line()));
    }
    return new CsvRows(cells, header, layout, notes);
  }

  /** Spreadsheets name the separator on a first line such as {@code sep=;}. */
  private static Layout takeSeparatorLine(TextLines lines, Layout layout) {
    Line first = lines.peek(0);
    Matcher named = SEPARATOR_LINE.matcher(first == null ? "" : first.text());
    if (!named.matches()) {
      return layout;
    }
    lines.next();
    char separator = layout.separator() != null ? layout.separator() : named.group(1).charAt(0);
    return new Layout(
        layout.format(), layout.keyField(), layout.timeField(), separator, layout.headerLine());
  }

  private static void skipTo(TextLines lines, int headerLine) {
    for (Line line = lines.peek(0); line != null; line = lines.peek(0)) {
      if (line.number() >= headerLine) {
        return;
      }
      lines.next();
    }
    throw new BadInputException(headerLine, "the input ends before this line, the --header-line.");
  }

  private static void skipTitle(TextLines lines, Table table, Consumer<String> notes) {
    boolean anyTitle = false;
    for (int i = 0; i < table.distance(); i++) {
      Line line = lines.next();
      anyTitle |= line != null && !HeaderSearch.isBlankRow(line, table.separator());
    }
    if (anyTitle) {
      notes.accept(
          "Took line %d as the header and skipped what is above it. --header-line chooses another."
              .formatted(table.header().line()));
    }
  }

  private CsvRows(CsvCells cells, Cells header, Layout layout, Consumer<String> notes) {
    this.cells = cells;
    this.notes = notes;
    columns = new Columns(header);
    columns.requireDistinctNames();
    keyColumn = columnOf(layout.keyField(), "--key", columns, header);
    timeColumn = columnOf(layout.timeField(), "--time", columns, header);
    openings =
        columns.names().stream()
            .map(name -> name.isEmpty() ? "" : '"' + new String(JSON.quoteAsString(name)) + "\":\"")
            .toList();
  }

  private static int columnOf(
      @Nullable String field, String option, Columns columns, Cells header) {
    return field == null ? -1 : FieldNames.indexOf(columns.names(), field, option, header.line());
  }

  @Override
  public @Nullable Row next() {
    Cells row = cells.next();
    if (row == null) {
      noteTotals();
      return null;
    }
    String misfit = columns.misfit(row);
    if (misfit != null) {
      throw new BadInputException(
          row.line(),
          last != null ? misfit : misfit + " If the header is elsewhere, give --header-line.");
    }
    last = row;
    return new Row(
        row.line(), cell(row, keyColumn, "--key"), cell(row, timeColumn, "--time"), toJson(row));
  }

  private @Nullable String cell(Cells row, int column, String option) {
    if (column < 0) {
      return null;
    }
    String text = row.texts().get(column);
    if (text.isEmpty()) {
      throw FieldNames.empty(columns.names().get(column), option, row.line());
    }
    return text;
  }

  private byte[] toJson(Cells row) {
    json.setLength(0);
    for (int i = 0; i < openings.size(); i++) {
      if (!openings.get(i).isEmpty()) {
        json.append(json.isEmpty() ? '{' : ',').append(openings.get(i));
        JSON.quoteAsString(row.texts().get(i), json);
        json.append('"');
      }
    }
    return json.append('}').toString().getBytes(UTF_8);
  }

  private void noteTotals() {
    if (last != null && TOTALS.matcher(last.texts().get(0)).matches()) {
      notes.accept(
          "Line %d looks like a row of totals. It is a record like any other."
              .formatted(last.line()));
    }
  }
}
