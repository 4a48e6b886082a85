package dev.suvanto.sql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.UUID;

/**
 * A table's definition at one moment.
 *
 * @param name with its schema, quoted for SQL
 * @param storage the number of its file, which changes when the table is rewritten
 * @param membership the number of its entry in the publication, or 0. It changes if the table was
 *     out of the publication for a while, or another has taken its name
 * @param columns without generated ones, which PostgreSQL does not replicate
 */
record SourceTable(
    String name, long oid, long storage, long membership, List<Column> columns, List<String> key) {

  /** A column, and whether adding it gave the rows that were there a value. */
  record Column(int number, String name, long type, int modifier, boolean filled) {}

  /** Enough of a definition to tell whether a later one has changed the rows. */
  record Fingerprint(long storage, int columns, UUID digest) {}

  List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  Fingerprint fingerprint() {
    return new Fingerprint(storage, columns.size(), digest(columns.size()));
  }

  /** Whether the definition is the earlier one, with no more than columns of NULL added. */
  boolean hasRowsOf(Fingerprint earlier) {
    if (columns.size() < earlier.columns() || !digest(earlier.columns()).equals(earlier.digest())) {
      return false;
    }
    var added = columns.subList(earlier.columns(), columns.size());
    return added.isEmpty()
        || (storage == earlier.storage() && added.stream().noneMatch(Column::filled));
  }

  private UUID digest(int count) {
    var text = new StringBuilder(membership + "\0" + String.join("\0", key));
    for (var column : columns.subList(0, count)) {
      text.append("\0" + column.number() + "\0" + column.name())
          .append("\0" + column.type() + "\0" + column.modifier());
    }
    return UUID.nameUUIDFromBytes(text.toString().getBytes(UTF_8));
  }
}
