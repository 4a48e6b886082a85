package dev.suvanto.sql.capture;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Applies a stream's messages to the topic, and knows the checkpoint that follows them.
 *
 * <p>PostgreSQL replays a transaction alike each time, so a checkpoint can lie inside one, as a
 * count of its changes. A change that cannot be made into a whole row is never written in part: it
 * is passed over, and the checkpoint is marked for a copy, which repairs the row.
 */
final class Changes {
  private final Destination destination;
  private final SystemCatalog catalog;

  /** The columns whose fields in earlier records are of another column or another type. */
  private final Set<String> redefined = new HashSet<>();

  private Checkpoint checkpoint;
  private @Nullable RowFormat format;
  private Optional<Instant> committedAt = Optional.empty();

  /** Whether the table that was copied has made way for another under its name. */
  private boolean retired;

  /** How many changes of the present transaction have arrived. */
  private long arrived;

  Changes(Destination destination, SystemCatalog catalog, Checkpoint start) {
    this.destination = destination;
    this.catalog = catalog;
    checkpoint = start;
  }

  Checkpoint checkpoint() {
    return checkpoint;
  }

  boolean isInTransaction() {
    return committedAt.isPresent();
  }

  /** Moves past a stretch of the log that has nothing for this table. */
  void passTo(long lsn) {
    if (lsn > checkpoint.lsn()) {
      checkpoint = checkpoint.at(lsn, 0);
    }
  }

  void notice(SourceTable table) {
    checkpoint = checkpoint.suits(table) ? checkpoint.inStepWith(table) : checkpoint.spoiled();
  }

  void begin(Message.Begin begin) {
    passTo(begin.commitLsn());
    committedAt = Optional.of(begin.committedAt());
    arrived = 0;
  }

  void commit(Message.Commit commit) {
    passTo(commit.endLsn());
    committedAt = Optional.empty();
  }

  /** Takes the columns of the next changes, which may be older than the table's present ones. */
  void describe(Message.Relation relation, SourceTable table) throws SQLException {
    if (relation.table() != copied().oid()) {
      return;
    }
    retired = table.oid() != relation.table() && !relation.name().equals(table.name());
    var columns = relation.columns();
    var names = columns.stream().map(Message.Column::name).toList();
    var types = columns.stream().map(Message.Column::type).toList();
    var identity = columns.stream().filter(Message.Column::identifies).map(Message.Column::name);
    var key = table.key().columns();
    format = identity.toList().containsAll(key) ? catalog.format(names, types, key) : null;
    for (var column : columns) {
      var then = copied().column(column.name());
      var now = table.column(column.name());
      if (then.isPresent()
          && (then.get().type() != column.type()
              || (now.isPresent() && now.get().number() != then.get().number()))) {
        redefined.add(column.name());
      }
    }
    if (!table.columnNames().containsAll(names)) {
      checkpoint = checkpoint.spoiled();
    }
  }

  void apply(Message.RowChange change) throws SQLException {
    if (change.table() == copied().oid() && isNew()) {
      if (retired || format == null || !write(format, change.before(), change.after())) {
        checkpoint = checkpoint.spoiled();
      }
      applied();
    }
  }

  /** Deletes each key that has a value. Done again after a crash, it finds only those left. */
  void truncate(Message.Truncate truncate) throws SQLException {
    if (truncate.tables().contains(copied().oid()) && isNew() && !retired) {
      makeRecentRowsKnown();
      destination.keysToDelete().forEachKey(this::delete);
      applied();
    }
  }

  private SourceTable copied() {
    return requireNonNull(checkpoint.copied());
  }

  private boolean isNew() {
    return ++arrived > checkpoint.changes();
  }

  private void applied() throws SQLException {
    checkpoint = checkpoint.at(checkpoint.lsn(), arrived);
    commitIfOverdue();
  }

  private boolean write(RowFormat rows, @Nullable Tuple before, @Nullable Tuple after)
      throws SQLException {
    if (before != null && after != null) {
      rows.fill(after, before);
    }
    if ((before != null && !rows.hasKey(before)) || (after != null && !rows.hasKey(after))) {
      return false;
    }
    if (after == null) {
      destination.write(rows.key(requireNonNull(before)), null, committedAt);
      return true;
    }
    var key = rows.key(after);
    var formerKey = before == null ? key : rows.key(before);
    var value = rows.value(after, Map.of());
    if (value == null) {
      makeRecentRowsKnown();
      var earlier = RowFormat.fields(destination.value(formerKey).orElse("{}"));
      earlier.keySet().removeAll(redefined);
      value = rows.value(after, earlier);
    }
    if (value == null) {
      return false;
    }
    if (!formerKey.equals(key)) {
      destination.write(formerKey, null, committedAt);
    }
    destination.write(key, value, committedAt);
    return true;
  }

  private void delete(String key) throws SQLException {
    destination.write(key, null, committedAt);
    commitIfOverdue();
  }

  private void makeRecentRowsKnown() throws SQLException {
    if (!destination.remembersAll()) {
      destination.commit(checkpoint);
    }
  }

  private void commitIfOverdue() throws SQLException {
    if (destination.isOverdue()) {
      destination.commit(checkpoint);
    }
  }
}
