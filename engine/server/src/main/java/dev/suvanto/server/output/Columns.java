package dev.suvanto.server.output;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Rows in aligned columns, and how their cells are spelled. */
final class Columns {
  static final String NONE = "-";

  private Columns() {}

  /** Writes the rows under their headings, which are separated by spaces. */
  static void table(Results out, String headings, Stream<? extends List<?>> rows) {
    var cells =
        Stream.<List<?>>concat(Stream.of(List.of(headings.split(" "))), rows)
            .map(row -> row.stream().map(c -> Printable.of(c.toString())).toList())
            .toList();
    var widths = new ArrayList<Integer>();
    for (List<String> row : cells) {
      for (int i = 0; i < row.size(); i++) {
        if (i == widths.size()) {
          widths.add(0);
        }
        widths.set(i, Math.max(widths.get(i), row.get(i).length()));
      }
    }
    for (List<String> row : cells) {
      var line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        line.append(row.get(i)).append(" ".repeat(widths.get(i) - row.get(i).length() + 2));
      }
      out.line(line.toString().stripTrailing());
    }
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static Object orNone(OptionalLong number) {
    return number.isPresent() ? number.getAsLong() : NONE;
  }
}
