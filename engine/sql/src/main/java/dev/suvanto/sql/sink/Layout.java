package dev.suvanto.sql.sink;

import static java.util.Objects.requireNonNull;

import dev.suvanto.RefusedException;
import dev.suvanto.sql.connection.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The table as it was when it was last looked at.
 *
 * @param copies whether {@code COPY} does to it what {@code INSERT} would
 * @param keys the places of the key columns
 * @param kept the places of the columns that an upsert leaves alone
 * @param places by each column's name, and by its {@link #fold} if no other column shares that
 */
record Layout(
    TableName table,
    List<Column> columns,
    boolean copies,
    List<Integer> keys,
    List<Integer> kept,
    Map<String, Integer> places) {
  static final int NONE = -1;

  private static final String COLUMNS =
      """
      SELECT a.attname, a.atttypid, a.attgenerated::text, a.attidentity::text,
        pg_get_expr(d.adbin, d.adrelid)
      FROM pg_catalog.pg_attribute a
      LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
      WHERE a.attrelid = to_regclass(?) AND a.attnum > 0 AND NOT a.attisdropped
      ORDER BY a.attnum""";

  private static final String TYPES =
      """
      SELECT oid, typname, format_type(oid, -1), typbasetype,
        CASE WHEN typcategory = 'A' THEN typelem::bigint ELSE 0 END, typdefault IS NOT NULL
      FROM pg_catalog.pg_type WHERE oid::bigint = ANY (?)""";

  /** The distributed databases have a {@code COPY} of their own making, so they get inserts. */
  private static final String COPIES =
      """
      SELECT relkind IN ('r', 'p') AND NOT relrowsecurity AND NOT relhasrules
        AND version() LIKE 'PostgreSQL%' AND version() NOT LIKE '%-YB-%'
      FROM pg_catalog.pg_class WHERE oid = to_regclass(?)""";

  private record Attribute(String name, long type, Column.Origin origin) {}

  private record Type(
      long id, String name, String sql, long base, long element, boolean hasDefault) {}

  /** Null if the table does not exist. */
  static @Nullable Layout read(Connection connection, TableName table, SinkPlan plan)
      throws SQLException {
    var copies = Sql.query(connection, COPIES, row -> row.getBoolean(1), table.sql());
    if (copies.isEmpty()) {
      return null;
    }
    var attributes =
        Sql.query(
            connection,
            COLUMNS,
            row -> new Attribute(row.getString(1), row.getLong(2), origin(row)),
            table.sql());
    var types = types(connection, attributes);
    var columns = attributes.stream().map(attribute -> column(attribute, types)).toList();
    var places = places(columns);
    var bare = new Layout(table, columns, false, List.of(), List.of(), places);
    return new Layout(
        table,
        columns,
        copies.get(0),
        bare.require(plan.keyColumns),
        bare.require(plan.keptColumns),
        places);
  }

  /** What {@code createdAt} and {@code created_at} have in common. */
  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "");
  }

  /** The place of a field's column, or {@link #NONE}. */
  int placeOf(String field) {
    var place = places.get(field);
    return place != null ? place : places.getOrDefault("\0" + fold(field), NONE);
  }

  private List<Integer> require(List<String> names) {
    for (String name : names) {
      if (placeOf(name) == NONE) {
        throw new RefusedException(
            RefusedException.Reason.INVALID,
            "Table %s has no column '%s', so nothing was written. It has %s."
                .formatted(table, name, columns.stream().map(Column::name).toList()));
      }
    }
    return names.stream().map(this::placeOf).toList();
  }

  private static Map<String, Integer> places(List<Column> columns) {
    var places = new HashMap<String, Integer>();
    for (int i = 0; i < columns.size(); i++) {
      places.put(columns.get(i).name(), i);
      places.merge("\0" + fold(columns.get(i).name()), i, (one, another) -> NONE);
    }
    return places;
  }

  private static Column.Origin origin(ResultSet row) throws SQLException {
    String identity = Objects.toString(row.getString(4), "");
    String initial = row.getString(5);
    if (!Objects.toString(row.getString(3), "").isEmpty()) {
      return Column.Origin.GENERATED;
    }
    if (identity.equals("a")) {
      return Column.Origin.IDENTITY;
    }
    if (!identity.isEmpty() || (initial != null && initial.startsWith("nextval("))) {
      return Column.Origin.SEQUENCE;
    }
    return initial == null ? Column.Origin.NULL : Column.Origin.DEFAULT;
  }

  /** The columns' types, and all that those are made of. */
  private static Map<Long, Type> types(Connection connection, List<Attribute> attributes)
      throws SQLException {
    var types = new HashMap<Long, Type>();
    long[] wanted = attributes.stream().mapToLong(Attribute::type).toArray();
    while (wanted.length > 0) {
      var found =
          Sql.query(
              connection,
              TYPES,
              row ->
                  new Type(
                      row.getLong(1),
                      row.getString(2),
                      row.getString(3),
                      row.getLong(4),
                      row.getLong(5),
                      row.getBoolean(6)),
              (Object) wanted);
      found.forEach(type -> types.put(type.id(), type));
      wanted =
          found.stream()
              .flatMapToLong(type -> LongStream.of(type.base(), type.element()))
              .filter(id -> id != 0 && !types.containsKey(id))
              .toArray();
    }
    return types;
  }

  private static Column column(Attribute attribute, Map<Long, Type> types) {
    var type = base(attribute.type(), types);
    boolean array = type.element() != 0;
    var scalar = array ? base(type.element(), types) : type;
    boolean inheritsDefault =
        attribute.origin() == Column.Origin.NULL
            && requireNonNull(types.get(attribute.type())).hasDefault();
    return new Column(
        attribute.name(),
        type.sql(),
        Form.of(scalar.name()),
        array,
        inheritsDefault ? Column.Origin.DEFAULT : attribute.origin());
  }

  private static Type base(long id, Map<Long, Type> types) {
    var type = requireNonNull(types.get(id));
    return type.base() == 0 ? type : base(type.base(), types);
  }
}
