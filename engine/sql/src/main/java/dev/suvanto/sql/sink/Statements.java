package dev.suvanto.sql.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.suvanto.engine.consumer.Destination;
import dev.suvanto.sql.connection.Sql;
import dev.suvanto.sql.sink.Rows.Row;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Writes many rows with each statement: by {@code COPY}, or from one array of text for each column.
 * Names are quoted, and no value is ever part of a statement's text.
 */
record Statements(Connection connection, Layout layout) {
  /** The database starts on the first part of a copy while the rest is being written. */
  private static final int COPY_CHARS = 32 << 10;

  private static final Set<String> PLAIN_TEXT = Set.of("text", "character varying");

  /** With {@code replacing}, a row takes the place of the one with its key. */
  void write(Rows rows, boolean replacing) throws SQLException {
    var statements = alike(rows.insertions());
    if (statements.size() + (rows.deletions().isEmpty() ? 0 : 1) > 1 && !keysHaveOneSpelling()) {
      requireDistinctKeys(rows);
    }
    if (!rows.deletions().isEmpty()) {
      delete(rows.deletions());
    }
    for (var alike : statements) {
      var places = alike.get(0).given.stream().boxed().toList();
      if (places.isEmpty()) {
        for (int i = 0; i < alike.size(); i++) {
          Sql.update(connection, "INSERT INTO " + layout.table().sql() + " DEFAULT VALUES");
        }
      } else if (replacing || !layout.copies()) {
        String sql = insert(places) + (replacing ? onConflict(places) : "");
        Sql.update(connection, sql, arrays(places, alike));
      } else {
        copy(places, alike);
      }
    }
  }

  /** Plans an upsert without making it. */
  List<String> explainUpsert() throws SQLException {
    String sql = "EXPLAIN " + insert(layout.keys()) + onConflict(layout.keys());
    return Sql.query(connection, sql, row -> row.getString(1), arrays(layout.keys(), List.of()));
  }

  /**
   * Rows that name the same columns. Appended rows keep their order; rows of distinct keys need
   * not.
   */
  private Collection<List<Row>> alike(List<Row> rows) {
    if (!rows.isEmpty() && rows.stream().allMatch(row -> row.given.equals(rows.get(0).given))) {
      return List.of(rows);
    }
    if (!layout.keys().isEmpty()) {
      return rows.stream()
          .collect(Collectors.groupingBy(row -> row.given, LinkedHashMap::new, Collectors.toList()))
          .values();
    }
    var runs = new ArrayList<List<Row>>();
    for (int from = 0, to = 1; to <= rows.size(); to++) {
      if (to == rows.size() || !rows.get(to).given.equals(rows.get(from).given)) {
        runs.add(rows.subList(from, to));
        from = to;
      }
    }
    return runs;
  }

  private boolean keysHaveOneSpelling() {
    return layout.keys().stream().allMatch(place -> PLAIN_TEXT.contains(column(place).type()));
  }

  /**
   * Statements do not keep the records' order, which matters if the database holds two keys equal,
   * such as 7 and 007. The refusal has the batch written in parts.
   */
  private void requireDistinctKeys(Rows rows) throws SQLException {
    var all = new ArrayList<>(rows.insertions());
    rows.deletions().stream().filter(row -> row.deleted).forEach(all::add);
    String sql =
        "SELECT count(*) FROM (SELECT DISTINCT * FROM (%s) AS cast_keys) AS distinct_keys"
            .formatted(select(layout.keys()));
    if (Sql.query(connection, sql, row -> row.getLong(1), arrays(layout.keys(), all)).get(0)
        < all.size()) {
      throw new Destination.Unfit("Two records spell one key differently.");
    }
  }

  private void delete(List<Row> rows) throws SQLException {
    var keys = layout.keys();
    Sql.update(
        connection,
        "DELETE FROM %s WHERE (%s) IN (%s)"
            .formatted(layout.table().sql(), names(keys), select(keys)),
        arrays(keys, rows));
  }

  private String insert(List<Integer> places) {
    boolean overrides =
        places.stream().anyMatch(place -> column(place).origin() == Column.Origin.IDENTITY);
    return "INSERT INTO %s (%s)%s %s"
        .formatted(
            layout.table().sql(),
            names(places),
            overrides ? " OVERRIDING SYSTEM VALUE" : "",
            select(places));
  }

  /** Every column is set, or the row would depend on which earlier records a batch left out. */
  private String onConflict(List<Integer> given) {
    String changes =
        IntStream.range(0, layout.columns().size())
            .filter(place -> !layout.keys().contains(place) && !layout.kept().contains(place))
            .filter(
                place ->
                    switch (column(place).origin()) {
                      case NULL, DEFAULT -> true;
                      case SEQUENCE -> given.contains(place);
                      case IDENTITY, GENERATED -> false;
                    })
            .mapToObj(place -> Sql.quote(column(place).name()))
            .map(name -> name + " = excluded." + name)
            .collect(joining(", "));
    return " ON CONFLICT (%s) DO %s"
        .formatted(names(layout.keys()), changes.isEmpty() ? "NOTHING" : "UPDATE SET " + changes);
  }

  private String select(List<Integer> places) {
    return "SELECT %s FROM unnest(%s) AS given (%s)"
        .formatted(
            list(places, place -> "c" + place + "::" + column(place).type()),
            list(places, place -> "?::text[]"),
            list(places, place -> "c" + place));
  }

  private static Object[] arrays(List<Integer> places, List<Row> rows) {
    return places.stream()
        .map(place -> rows.stream().map(row -> row.cells[place]).toArray(String[]::new))
        .toArray();
  }

  private void copy(List<Integer> places, List<Row> rows) throws SQLException {
    var copy =
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("COPY %s (%s) FROM STDIN".formatted(layout.table().sql(), names(places)));
    try {
      var text = new StringBuilder();
      for (int i = 0; i < rows.size(); i++) {
        for (int place : places) {
          escape(rows.get(i).cells[place], text);
          text.append('\t');
        }
        text.setCharAt(text.length() - 1, '\n');
        if (text.length() >= COPY_CHARS || i == rows.size() - 1) {
          byte[] bytes = text.toString().getBytes(UTF_8);
          copy.writeToCopy(bytes, 0, bytes.length);
          text.setLength(0);
        }
      }
      copy.endCopy();
    } catch (SQLException | RuntimeException | Error e) {
      if (copy.isActive()) {
        connection.abort(Runnable::run); // Within a copy, even a rollback would wait for ever.
      }
      throw e;
    }
  }

  private static void escape(@Nullable String cell, StringBuilder text) {
    if (cell == null) {
      text.append("\\N");
    } else if (cell.indexOf('\\') < 0
        && cell.indexOf('\t') < 0
        && cell.indexOf('\n') < 0
        && cell.indexOf('\r') < 0) {
      text.append(cell); // Searching uses vector instructions, and replacing does not.
    } else {
      text.append(
          cell.replace("\\", "\\\\")
              .replace("\t", "\\t")
              .replace("\n", "\\n")
              .replace("\r", "\\r"));
    }
  }

  private String names(List<Integer> places) {
    return list(places, place -> Sql.quote(column(place).name()));
  }

  private static String list(List<Integer> places, Function<Integer, String> spelling) {
    return places.stream().map(spelling).collect(joining(", "));
  }

  private Column column(int place) {
    return layout.columns().get(place);
  }
}
