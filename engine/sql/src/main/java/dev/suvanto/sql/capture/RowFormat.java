package dev.suvanto.sql.capture;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the rows of one set of columns into keys and JSON objects. */
final class RowFormat {
  /** A record's size is limit enough, since nothing here recurses or converts a number. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .build();

  private final List<String> names;
  private final List<CellType> types;
  private final String[] labels;
  private final int[] key;

  RowFormat(List<String> names, List<CellType> types, List<String> key) {
    this.names = names;
    this.types = types;
    this.key = key.stream().mapToInt(names::indexOf).toArray();
    labels = new String[names.size()];
    for (int column = 0; column < labels.length; column++) {
      var label = new StringBuilder();
      CellType.appendString(names.get(column), label);
      labels[column] = label.append(':').toString();
    }
  }

  String key(Tuple row) {
    if (key.length == 1) {
      return types.get(key[0]).bare(requireNonNull(row.text(key[0])));
    }
    var json = new StringBuilder();
    for (int column : key) {
      appendCell(row, column, json.append(json.isEmpty() ? '{' : ',').append(labels[column]));
    }
    return json.append('}').toString();
  }

  boolean hasKey(Tuple row) {
    for (int column : key) {
      if (row.text(column) == null) {
        return false;
      }
    }
    return true;
  }

  /** Gives a row the cells that it left out, as far as its earlier form has them. */
  void fill(Tuple row, Tuple before) {
    for (int column = 0; column < labels.length; column++) {
      var text = before.text(column);
      if (!row.has(column) && text != null) {
        row.set(column, text);
      }
    }
  }

  /** The row as an object, or null if a cell was left out and is not among the earlier fields. */
  @Nullable String value(Tuple row, Map<String, String> earlier) {
    var json = new StringBuilder(256);
    for (int column = 0; column < labels.length; column++) {
      json.append(column == 0 ? '{' : ',').append(labels[column]);
      if (row.has(column)) {
        appendCell(row, column, json);
      } else if (earlier.containsKey(names.get(column))) {
        json.append(earlier.get(names.get(column)));
      } else {
        return null;
      }
    }
    return json.append('}').toString();
  }

  /** The JSON text of each field that is not null. A value that is no object has none. */
  static Map<String, String> fields(String value) {
    var fields = new HashMap<String, String>();
    try (var parser = JSON.createParser(value.toCharArray())) {
      parser.nextToken();
      for (String name; (name = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        int start = (int) parser.currentTokenLocation().getCharOffset();
        parser.skipChildren().finishToken();
        var json = value.substring(start, (int) parser.currentLocation().getCharOffset());
        if (!json.equals("null")) {
          fields.put(name, json);
        }
      }
      return fields;
    } catch (IOException notJson) {
      return new HashMap<>();
    }
  }

  private void appendCell(Tuple row, int column, StringBuilder json) {
    var text = row.text(column);
    if (text == null) {
      json.append("null");
    } else {
      types.get(column).appendJson(text, json);
    }
  }
}
