package dev.suvanto.server.input;

import static dev.suvanto.server.input.BadInputException.quote;

import dev.suvanto.server.input.CsvCells.Cells;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A CSV header. A column with no name is allowed for as long as it holds nothing. */
final class Columns {
  private static final Pattern NUMERIC = Pattern.compile("[-+.]?\\d[-+.,:/TZ \\d]*");

  private final long line;
  private final List<String> names;

  Columns(Cells header) {
    List<String> all = header.texts().stream().map(String::strip).toList();
    int width = all.size();
    while (width > 0 && all.get(width - 1).isEmpty()) {
      width--;
    }
    line = header.line();
    names = all.subList(0, width);
  }

  /** Up to the last column that has a name. */
  List<String> names() {
    return names;
  }

  /** How many names are numbers or dates, as a row of data would have. */
  long numericNames() {
    return names.stream().filter(name -> NUMERIC.matcher(name).matches()).count();
  }

  boolean has(String field) {
    return names.stream().anyMatch(field::equalsIgnoreCase);
  }

  void requireDistinctNames() {
    var seen = new HashSet<String>();
    for (String name : names) {
      if (!name.isEmpty() && !seen.add(name)) {
        throw new BadInputException(
            line, "the header names two columns " + quote(name) + ". Rename one.");
      }
    }
  }

  /** Why a row does not belong under this header; null if it does. */
  @Nullable String misfit(Cells row) {
    List<String> texts = row.texts();
    boolean ragged = texts.size() < names.size();
    for (int i = 0; i < texts.size() && !ragged; i++) {
      if (i >= names.size()) {
        ragged = !texts.get(i).isEmpty();
      } else if (names.get(i).isEmpty() && !texts.get(i).isEmpty()) {
        return "column %d holds %s, but has no name in the header on line %d."
            .formatted(i + 1, quote(texts.get(i)), line);
      }
    }
    return ragged
        ? "the row has %s, but the header on line %d names %s."
            .formatted(count(texts.size(), "cell"), line, count(names.size(), "column"))
        : null;
  }

  private static String count(int count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
