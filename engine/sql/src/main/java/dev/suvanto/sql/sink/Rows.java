package dev.suvanto.sql.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.suvanto.Entry;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.consumer.Destination;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a batch of records does to the table: for an upsert, only each key's last record. */
record Rows(Layout layout, List<Row> deletions, List<Row> insertions, int records) {
  /** One row's cells, in the table's order. */
  static final class Row {
    final @Nullable String[] cells;

    /** The columns to be named in its statement. The others get their defaults. */
    final BitSet given;

    final boolean deleted;

    /** Whether the row that it replaces must be deleted first, for its kept columns to go. */
    private boolean afresh;

    private Row(int columns, boolean deleted) {
      cells = new String[columns];
      given = new BitSet(columns);
      this.deleted = deleted;
    }

    /** Gives the kept columns what they would hold if the earlier row had been written too. */
    private void follow(Row earlier, List<Integer> kept) {
      afresh = earlier.deleted || earlier.afresh;
      if (!earlier.deleted) {
        for (int place : kept) {
          cells[place] = earlier.cells[place];
          given.set(place, earlier.given.get(place));
        }
      }
    }
  }

  static Rows of(
      SinkPlan plan, Layout layout, RecordFields fields, List<Entry<byte[], byte[]>> entries) {
    var nullable = new BitSet();
    for (int i = 0; i < layout.columns().size(); i++) {
      nullable.set(i, layout.columns().get(i).origin() == Column.Origin.NULL);
    }
    var latest = new LinkedHashMap<Object, Row>(2 * entries.size());
    var insertions = new ArrayList<Row>(entries.size());
    var deletions = new ArrayList<Row>();
    var named = new BitSet();
    fields.read(
        entries,
        change -> {
          var row = row(plan, layout, change);
          named.or(row.given);
          if (plan.upserts()) {
            var earlier = latest.put(keyOf(layout, row), row);
            if (earlier != null && !row.deleted && !layout.kept().isEmpty()) {
              row.follow(earlier, layout.kept());
            }
          } else if (!row.deleted) {
            insertions.add(row);
          }
        });
    for (var row : latest.values()) {
      if (row.deleted || row.afresh) {
        deletions.add(row);
      }
      if (!row.deleted) {
        insertions.add(row);
      }
    }
    // Where no default stands behind a missing field, null lets rows share a statement.
    nullable.and(named);
    insertions.forEach(row -> row.given.or(nullable));
    return new Rows(layout, deletions, insertions, entries.size());
  }

  /** Whether it has at least so many rows, and no sign that keys come again. */
  boolean mayBeNew(int least) {
    return insertions.size() == records && records >= least;
  }

  private static Row row(SinkPlan plan, Layout layout, Change change) {
    var fields = change.fields();
    var row = new Row(layout.columns().size(), fields == null);
    for (var field : fields == null ? List.<Field>of() : fields) {
      int place = layout.placeOf(field.name());
      boolean isNull = field.kind() == Field.Kind.NULL || field.text().equals(plan.nullText);
      if (place == Layout.NONE) {
        if (!isNull && (plan.addsColumns || !plan.ignoresUnknown)) {
          throw new Destination.Unfit(
              "Table %s has no column for the field '%s'. Add one, or choose add-columns or ignore-unknown-fields."
                  .formatted(layout.table(), field.name()));
        }
        continue;
      }
      var column = layout.columns().get(place);
      if (row.given.get(place)) {
        throw new Destination.Unfit("Two fields are for the column '" + column.name() + "'.");
      }
      if (column.origin() != Column.Origin.GENERATED) {
        row.given.set(place);
        row.cells[place] = isNull ? null : Form.cell(column, field, isUntyped(column, change));
      }
    }
    for (int i = 0; i < change.key().size(); i++) {
      int place = layout.keys().get(i);
      putKey(layout, row, place, keyFor(layout.columns().get(place), change.key().get(i), plan));
    }
    return row;
  }

  private static boolean isUntyped(Column column, Change change) {
    return column.form() == Form.JSON
        && requireNonNull(change.fields()).stream()
            .allMatch(field -> field.kind() == Field.Kind.STRING);
  }

  /** Bytes can look like text by chance, which must not change what they stand for. */
  private static Field keyFor(Column column, Field part, SinkPlan plan) {
    if (column.form() == Form.BYTES && part.kind() == Field.Kind.BYTES && plan.keysAreText) {
      throw new Destination.Unfit("The key is not text. Choose the key-format bytes.");
    }
    boolean binary =
        column.form() == Form.UUID
            ? part.text().length() <= Form.UUID_BYTES
                && part.text().getBytes(UTF_8).length == Form.UUID_BYTES
            : column.form() == Form.BYTES && !plan.keysAreText;
    return binary
            && part.kind() == Field.Kind.STRING
            && plan.keyColumns.size() == 1
            && plan.keys.equals(Codec.bytes())
        ? Field.ofBytes(part.name(), part.text().getBytes(UTF_8))
        : part;
  }

  /** A row stored under another key than its record's would escape its tombstone. */
  private static void putKey(Layout layout, Row row, int place, Field part) {
    var column = layout.columns().get(place);
    String key = Form.cell(column, part, true);
    String stated = row.cells[place];
    if (key != null && stated != null && !column.form().same(key, stated)) {
      throw new Destination.Unfit(
          "The record's key is '%s', but its field for the key column '%s' is '%s'. Name the column that the topic is keyed by."
              .formatted(key, column.name(), stated));
    }
    row.given.set(place);
    row.cells[place] = key == null ? stated : key;
  }

  private static Object keyOf(Layout layout, Row row) {
    var keys = layout.keys();
    return keys.size() == 1
        ? keyPart(layout, row, keys.get(0))
        : keys.stream().map(place -> keyPart(layout, row, place)).toList();
  }

  private static String keyPart(Layout layout, Row row, int place) {
    String part = row.cells[place];
    if (part == null) {
      throw new Destination.Unfit(
          "The record has neither a key nor a field for the key column '%s'."
              .formatted(layout.columns().get(place).name()));
    }
    return part;
  }
}
