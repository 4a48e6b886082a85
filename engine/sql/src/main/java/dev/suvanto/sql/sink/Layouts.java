package dev.suvanto.sql.sink;

import static java.util.stream.Collectors.joining;

import dev.suvanto.RefusedException;
import dev.suvanto.engine.consumer.Destination;
import dev.suvanto.sql.connection.Pool;
import dev.suvanto.sql.connection.Sql;
import dev.suvanto.sql.connection.SqlFailures;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Knows the table's columns, and makes those that the sink may make. Thread-safe; it blocks. */
final class Layouts {
  /** Below PostgreSQL's 1,600, so that records with ever new fields fail one by one. */
  private static final int MAX_COLUMNS = 1500;

  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  private final SinkPlan plan;
  private final Pool pool;
  private final TableName table;
  private final Offsets offsets;
  private volatile @Nullable Layout current;

  /** Refuses a table that cannot take what the plan would write. */
  Layouts(SinkPlan plan, Pool pool, TableName table, Offsets offsets) throws SQLException {
    this.plan = plan;
    this.pool = pool;
    this.table = table;
    this.offsets = offsets;
    var layout = reload();
    if (layout != null && plan.upserts()) {
      requireUniqueKey(layout);
    }
    for (String name : plan.keyColumns) {
      if (!Sql.isName(name)) {
        throw new RefusedException(
            RefusedException.Reason.INVALID, "'" + name + "' cannot be a column's name.");
      }
    }
  }

  /** Null while the table is still to be created. */
  @Nullable Layout current() {
    return current;
  }

  synchronized @Nullable Layout reload() throws SQLException {
    current =
        pool.transact(connection -> Optional.ofNullable(Layout.read(connection, table, plan)))
            .orElse(null);
    if (current == null && !plan.createsTable) {
      throw new RefusedException(
          RefusedException.Reason.NOT_FOUND,
          "Table %s does not exist in %s, so nothing was written. Create it, or let the sink do so with --create-table."
              .formatted(table, plan.database));
    }
    return current;
  }

  /** Makes the table and the columns that the records need, as far as the plan allows. */
  synchronized @Nullable Layout fit(List<Change> changes) throws SQLException {
    var layout = reload();
    while (layout == null || plan.addsColumns) {
      var missing = missingColumns(layout, changes);
      if (missing.isEmpty()) {
        break;
      }
      var before = layout;
      try {
        pool.transact(
            connection -> before == null ? create(connection, missing) : add(connection, missing));
      } catch (SQLException e) {
        if (Objects.equals(reload(), before)) {
          throw e; // Otherwise another instance was quicker.
        }
      }
      layout = reload();
    }
    return layout;
  }

  private int create(Connection connection, Map<String, String> columns) throws SQLException {
    var parts = new ArrayList<String>();
    columns.forEach((name, type) -> parts.add(Sql.quote(name) + " " + type));
    if (plan.upserts()) {
      parts.add(
          plan.keyColumns.stream().map(Sql::quote).collect(joining(", ", "PRIMARY KEY (", ")")));
    }
    Sql.update(connection, "CREATE TABLE %s (%s)".formatted(table.sql(), String.join(", ", parts)));
    offsets.forgetAll(connection);
    return columns.size();
  }

  private int add(Connection connection, Map<String, String> columns) throws SQLException {
    var parts = new ArrayList<String>();
    columns.forEach((name, type) -> parts.add("ADD COLUMN " + Sql.quote(name) + " " + type));
    return Sql.update(connection, "ALTER TABLE " + table.sql() + " " + String.join(", ", parts));
  }

  /**
   * Their types by their names. A field that is always null gets its column when it has a value.
   */
  private Map<String, String> missingColumns(@Nullable Layout layout, List<Change> changes) {
    var types = new LinkedHashMap<String, String>();
    var untyped = new LinkedHashSet<String>(layout == null ? plan.keyColumns : List.of());
    var spellings = new HashMap<String, String>();
    plan.keyColumns.forEach(name -> spellings.put(Layout.fold(name), name));
    boolean anyRow = false;
    for (var change : changes) {
      var fields = change.fields();
      if (fields == null) {
        continue;
      }
      anyRow = true;
      var named = new HashSet<String>();
      for (var field : fields) {
        String name = spellings.getOrDefault(Layout.fold(field.name()), field.name());
        if (layout == null || layout.placeOf(name) == Layout.NONE) {
          named.add(name);
          note(field.named(name), types, untyped);
        }
      }
      if (layout == null) {
        change.key().stream()
            .filter(part -> !named.contains(part.name()) || part.kind() == Field.Kind.UUID)
            .forEach(part -> note(part, types, untyped));
      }
    }
    var columns = new LinkedHashMap<String, String>();
    for (String name : anyRow ? untyped : Set.<String>of()) {
      if (types.containsKey(name) || !plan.addsColumns || plan.keyColumns.contains(name)) {
        columns.put(name, types.getOrDefault(name, "text"));
      }
    }
    if (columns.size() + (layout == null ? 0 : layout.columns().size()) > MAX_COLUMNS
        && !columns.isEmpty()) {
      throw new Destination.Unfit(
          "Table %s would get over %d columns.".formatted(table, MAX_COLUMNS));
    }
    if (layout == null && anyRow && columns.isEmpty()) {
      throw new Destination.Unfit("The record has no value to make a column of " + table + " for.");
    }
    return columns;
  }

  private void note(Field field, Map<String, String> types, Set<String> names) {
    if (names.add(field.name()) && !Sql.isName(field.name())) {
      throw new Destination.Unfit(
          "Field '%s' cannot name a column, whose name has 1 to 63 bytes.".formatted(field.name()));
    }
    if (SYSTEM_COLUMNS.contains(field.name())) {
      throw new Destination.Unfit(
          "Field '%s' has the name of one of PostgreSQL's system columns. Add a column '%s_' for it."
              .formatted(field.name(), field.name()));
    }
    if (field.kind() != Field.Kind.NULL
        && !field.text().isEmpty()
        && !field.text().equals(plan.nullText)) {
      types.merge(field.name(), Form.typeFor(field), Layouts::wider);
    } else if (field.kind() == Field.Kind.STRING && field.text().isEmpty()) {
      types.putIfAbsent(field.name(), "text");
    }
  }

  private static String wider(String one, String other) {
    if (one.equals(other) || one.equals("uuid") || other.equals("uuid")) {
      return other.equals("uuid") ? other : one;
    }
    return Set.of("bigint", "numeric").containsAll(List.of(one, other)) ? "numeric" : "text";
  }

  /** The database itself says whether it would take the upsert. */
  private void requireUniqueKey(Layout layout) throws SQLException {
    try {
      pool.transact(connection -> new Statements(connection, layout).explainUpsert());
    } catch (SQLException e) {
      if (!SqlFailures.is(e, "42P10")) {
        throw e;
      }
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "Table %s has no unique index on exactly %s, so rows cannot be upserted, and nothing was written. Make those columns its primary key."
              .formatted(table, plan.keyColumns));
    }
  }
}
