package dev.suvanto.sql;

import static java.util.Objects.requireNonNull;

import dev.suvanto.Launchable;
import dev.suvanto.OnError;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.sql.sink.SinkPlan;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Writes a topic's JSON objects or Kryo records to a table, each field to the column of its name.
 * An immutable value, which {@link Suvanto#run} starts. See {@code docs/sql.md}.
 *
 * <p>Each record takes effect exactly once, and a partition's records in order: the offsets are
 * stored in the table {@code suvanto_offsets}, in the transaction that writes the rows. Only
 * committed records are read.
 */
public final class SqlSink implements Launchable<Connector> {
  private static final int MAX_CONNECTIONS = 32;

  private final SinkPlan plan;

  private SqlSink(SinkPlan plan) {
    this.plan = plan;
  }

  /** Appends a topic, created if it is missing, to the table of the same name. */
  public static SqlSink of(TopicSpec<?, ?> topic, Database database) {
    return new SqlSink(new SinkPlan(topic, true, database));
  }

  /** Likewise for a topic whose keys are text. If it does not exist yet, it is waited for. */
  public static SqlSink of(String topic, Database database) {
    return new SqlSink(
        new SinkPlan(TopicSpec.of(topic, Codec.bytes(), Codec.bytes()), false, database));
  }

  /** How keys are decoded, in place of the topic's own way. */
  public SqlSink keys(Codec<?> codec) {
    return with(
        copy -> {
          copy.keys = requireNonNull(codec);
          copy.keysAreText = false;
        });
  }

  /** The table's name as it is, with no quotes, or {@code schema.table}. */
  public SqlSink table(String name) {
    return with(copy -> copy.table = requireNonNull(name));
  }

  /**
   * Keeps one row for each key, and deletes it at a tombstone. A record replaces its whole row:
   * columns that it lacks get their defaults. The columns need a unique index of their own.
   */
  public SqlSink upsertBy(String... keyColumns) {
    var columns = List.of(keyColumns);
    check(
        !columns.isEmpty() && Set.copyOf(columns).size() == columns.size(),
        "An upsert needs one or more key columns, each named once.");
    return with(copy -> copy.keyColumns = columns);
  }

  /** Columns that an upsert leaves as they are in a row that exists. */
  public SqlSink keep(String... columns) {
    return with(copy -> copy.keptColumns = List.of(columns));
  }

  /** Creates the table if it is missing, with types that suit the first records. */
  public SqlSink createTable() {
    return with(copy -> copy.createsTable = true);
  }

  /** Adds a column for a field that has none. By default such a record fails. */
  public SqlSink addColumns() {
    return with(copy -> copy.addsColumns = true);
  }

  /** Leaves out a field that has no column, unless {@link #addColumns} is chosen. */
  public SqlSink ignoreUnknownFields() {
    return with(copy -> copy.ignoresUnknown = true);
  }

  /** A text that stands for null in any column, such as {@code NA}. */
  public SqlSink nullText(String text) {
    return with(copy -> copy.nullText = requireNonNull(text));
  }

  /**
   * What becomes of a record that cannot be converted, or that the database refuses. It fails
   * alone. By default its partition stops. An unavailable database never counts as such a failure.
   */
  public SqlSink onError(OnError policy) {
    return with(copy -> copy.onError = requireNonNull(policy));
  }

  /** Goes on when retention or compaction has removed records that the table never got. */
  public SqlSink skipDeleted() {
    return with(copy -> copy.skipsDeleted = true);
  }

  /** How many partitions one instance writes at once. By default 4. */
  public SqlSink connections(int count) {
    check(
        count >= 1 && count <= MAX_CONNECTIONS,
        "A sink can have 1 to %d connections, not %d.".formatted(MAX_CONNECTIONS, count));
    return with(copy -> copy.connections = count);
  }

  /** Instances of one name share the work. By default it is made of topic, table and database. */
  public SqlSink named(String name) {
    return with(copy -> copy.name = Optional.of(name));
  }

  /** Ends at the topic's present end. */
  public SqlSink once() {
    return with(copy -> copy.once = true);
  }

  /** The name that its connector will have. */
  public String name() {
    return plan.identity().name();
  }

  @Override
  public Connector launch(Suvanto engine) {
    return plan.launch(engine);
  }

  private SqlSink with(Consumer<SinkPlan> change) {
    return new SqlSink(plan.with(change));
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new RefusedException(RefusedException.Reason.INVALID, otherwise);
    }
  }
}
