package dev.suvanto.sql.capture;

import java.util.List;
import java.util.Optional;

/**
 * A table's definition at one moment. It is stored in a {@link Checkpoint}.
 *
 * @param name with its schema, quoted for SQL
 * @param storage the number of its file, which changes when it is rewritten or truncated
 * @param edits a number that changes when any of its columns is altered
 * @param membership empty unless the publication safely gives all its changes. It differs once the
 *     table has been out of the publication, or the publication has been altered
 * @param columns without generated ones, which PostgreSQL does not replicate
 */
record SourceTable(
    String name,
    long oid,
    long storage,
    long edits,
    String membership,
    List<Column> columns,
    Key key) {

  /** A column, and whether adding it gave the rows that were there a value. */
  record Column(int number, String name, long type, int modifier, boolean filled) {
    boolean isLike(Column other) {
      return equals(new Column(other.number, other.name, other.type, other.modifier, filled));
    }
  }

  /** A key that is dropped and added again has another number, and may have had duplicates. */
  record Key(long oid, List<String> columns) {}

  boolean isPublished() {
    return !membership.isEmpty();
  }

  List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  Optional<Column> column(String columnName) {
    return columns.stream().filter(column -> column.name().equals(columnName)).findFirst();
  }

  /** Whether the definition is the earlier one, with no more than columns of NULL added. */
  boolean hasRowsOf(SourceTable earlier) {
    int kept = earlier.columns.size();
    boolean rewritten = storage != earlier.storage && edits != earlier.edits;
    if (rewritten
        || !membership.equals(earlier.membership)
        || !key.equals(earlier.key)
        || columns.size() < kept) {
      return false;
    }
    for (int place = 0; place < kept; place++) {
      if (!columns.get(place).isLike(earlier.columns.get(place))) {
        return false;
      }
    }
    return columns.stream().skip(kept).noneMatch(Column::filled);
  }
}
