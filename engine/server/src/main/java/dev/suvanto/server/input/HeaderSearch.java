package dev.suvanto.server.input;

import dev.suvanto.server.input.CsvCells.Cells;
import dev.suvanto.server.input.TextLines.Line;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a CSV table starts and what separates its cells, by looking ahead.
 *
 * <p>The header is the first line that has two or more names, among them the fields asked for, and
 * that the next row fits. Passing over a real header would turn data into names, so lines are
 * passed over only with evidence that they are a title: the header holds no numbers, and each line
 * above it is a comment, or is narrower and either has one cell, or is set off by a blank row, or
 * lacks the fields asked for. If no line qualifies, the first is the header, and reading names its
 * fault.
 */
final class HeaderSearch {
  private static final int MAX_TITLE_LINES = 50;
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

  /** {@code distance} counts the lines above the header. */
  record Table(int distance, char separator, Cells header, @Nullable Cells firstRow) {}

  private final TextLines lines;
  private final List<String> fields;
  private final List<Character> separators;

  HeaderSearch(TextLines lines, Layout layout) {
    this.lines = lines;
    this.fields = layout.fields();
    this.separators = layout.separator() == null ? SEPARATORS : List.of(layout.separator());
  }

  /** Whether text of unknown format is clearly a table, rather than prose or a log. */
  boolean findsPlainTable() {
    // A log that trickles in must not be held back in the hope of a header further down.
    return search(fields, lines::hasArrived)
        .filter(table -> table.firstRow() != null)
        .filter(table -> table.header().texts().stream().noneMatch(HeaderSearch::isProse))
        .isPresent();
  }

  private static boolean isProse(String name) {
    return !name.isEmpty()
        && (Character.isDigit(name.charAt(0)) || name.chars().filter(c -> c == ' ').count() > 3);
  }

  /** The table whose header has the fields, or failing that, the one to report their absence in. */
  Optional<Table> find() {
    return search(fields, any -> true).or(() -> search(List.of(), any -> true));
  }

  /** The separator for a header that is known to be the next row. */
  char separatorOfNextRow() {
    var tables = new ArrayList<Table>();
    for (char separator : separators) {
      Cells header = rowAt(0, separator);
      if (header != null) {
        tables.add(new Table(0, separator, header, null));
      }
    }
    return tables.stream()
        .max(Comparator.comparingInt(table -> table.header().filled()))
        .map(Table::separator)
        .orElse(separators.get(0));
  }

  private Optional<Table> search(List<String> wanted, IntPredicate worthLookingAt) {
    for (int distance = 0;
        distance <= MAX_TITLE_LINES && worthLookingAt.test(distance);
        distance++) {
      Line line = lines.peek(distance);
      if (line == null) {
        break;
      }
      var tables = new ArrayList<Table>();
      for (char separator : separators) {
        if (line.text().indexOf(separator) >= 0) {
          tableAt(distance, line, separator, wanted).ifPresent(tables::add);
        }
      }
      if (!tables.isEmpty()) {
        return Optional.of(widest(tables));
      }
    }
    return Optional.empty();
  }

  private static Table widest(List<Table> tables) {
    tables.sort(Comparator.comparingInt(table -> -table.header().filled()));
    Table best = tables.get(0);
    if (tables.size() > 1 && tables.get(1).header().filled() == best.header().filled()) {
      throw new BadInputException(
          best.header().line(),
          "the cells could be separated by '%c' or by '%c'. Say which with --separator."
              .formatted(best.separator(), tables.get(1).separator()));
    }
    return best;
  }

  private Optional<Table> tableAt(int distance, Line line, char separator, List<String> wanted) {
    var rows = new CsvCells(lines.peekFrom(distance), separator);
    Cells header = nextIfSound(rows);
    if (header == null || header.line() != line.number() || header.filled() < 2) {
      return Optional.empty();
    }
    var columns = new Columns(header);
    if (!wanted.stream().allMatch(columns::has)) {
      return Optional.empty();
    }
    Cells firstRow = nextIfSound(rows);
    var table = new Table(distance, separator, header, firstRow);
    boolean fits = firstRow == null || columns.misfit(firstRow) == null;
    return fits && onlyTitlesAbove(table, !wanted.isEmpty())
        ? Optional.of(table)
        : Optional.empty();
  }

  private boolean onlyTitlesAbove(Table table, boolean foundByField) {
    boolean setOff = false;
    boolean anyTitle = false;
    for (int distance = table.distance() - 1; distance >= 0; distance--) {
      Line line = lines.peek(distance);
      if (line == null || isBlankRow(line, table.separator())) {
        setOff = true;
        continue;
      }
      anyTitle = true;
      if (!line.text().startsWith("#")) {
        Cells title = rowAt(distance, table.separator());
        int width = title == null ? 1 : title.filled();
        if (width >= table.header().filled()
            || (width > 1 && !setOff && !foundByField)
            || headsAnotherTable(distance, table)) {
          return false;
        }
      }
    }
    return !anyTitle
        || (table.firstRow() != null && new Columns(table.header()).numericNames() == 0);
  }

  /** A header with another separator is one cell under this one, but it is no title. */
  private boolean headsAnotherTable(int distance, Table table) {
    return separators.stream()
        .filter(separator -> separator != table.separator())
        .map(separator -> rowAt(distance, separator))
        .anyMatch(row -> row != null && row.filled() > Math.max(2, table.header().filled()));
  }

  static boolean isBlankRow(Line line, char separator) {
    return line.text().chars().allMatch(c -> c == separator || c == '"' || c <= ' ');
  }

  private @Nullable Cells rowAt(int distance, char separator) {
    return nextIfSound(new CsvCells(lines.peekFrom(distance), separator));
  }

  /** A fault seen while looking ahead is reported when reading reaches it, if it is one then. */
  private static @Nullable Cells nextIfSound(CsvCells rows) {
    try {
      return rows.next();
    } catch (BadInputException e) {
      return null;
    }
  }
}
