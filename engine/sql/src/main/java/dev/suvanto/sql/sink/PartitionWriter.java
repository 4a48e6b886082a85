package dev.suvanto.sql.sink;

import dev.suvanto.Entry;
import dev.suvanto.RefusedException;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.engine.consumer.Destination;
import dev.suvanto.sql.connection.Pool;
import dev.suvanto.sql.connection.SqlFailures;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Stores one partition's records and its offset, a transaction at a time. */
final class PartitionWriter implements Destination.Outlet<byte[], byte[]> {
  /** The most upserts that follow a failed try at plain inserts before the next such try. */
  private static final int MAX_CAUTION = 1 << 16;

  /** With fewer rows, trying plain inserts could save next to nothing. */
  private static final int MIN_ROWS_TO_RISK = 500;

  private static final String UNIQUE_VIOLATION = "23505";

  private final SinkPlan plan;
  private final Pool pool;
  private final RecordFields fields;
  private final Layouts layouts;
  private final LongAdder records;
  private final Optional<LogPosition> found;
  private volatile Offsets.Claim claim;
  private int caution = 1;
  private int upsertsToGo;

  PartitionWriter(
      SinkPlan plan,
      Pool pool,
      RecordFields fields,
      Layouts layouts,
      Offsets.Claim claim,
      LongAdder records) {
    this.plan = plan;
    this.pool = pool;
    this.fields = fields;
    this.layouts = layouts;
    this.claim = claim;
    this.records = records;
    found = claim.position();
  }

  Offsets.Claim claim() {
    return claim;
  }

  @Override
  public Optional<LogPosition> found() {
    return found;
  }

  @Override
  public Destination.Write prepare(List<Entry<byte[], byte[]>> entries, PartitionStatus log) {
    var layout = layouts.current();
    try {
      var rows = layout == null ? null : Rows.of(plan, layout, fields, entries);
      return after -> store(entries, rows, moved(after, log));
    } catch (Destination.Unfit maybe) {
      // The table may have changed, or may have to.
      return after -> store(entries, null, moved(after, log));
    }
  }

  /** Refuses to pass a purged tombstone whose key the table may hold. */
  private Offsets.Claim moved(LogPosition after, PartitionStatus log) {
    if (claim.position().isEmpty()) {
      // What is compacted already holds no value that one of its own tombstones deletes.
      return claim.movedTo(after, Math.max(log.snapshotEndOffset(), log.tombstoneHorizon()));
    }
    long offset = claim.position().orElseThrow().offset();
    if (plan.upserts()
        && !plan.skipsDeleted
        && log.tombstoneHorizon() > Math.max(claim.tombstoneHorizon(), offset)) {
      throw new RefusedException(
          RefusedException.Reason.CONFLICT,
          "Table '%s' is at offset %d of %s, where compaction has since purged tombstones up to offset %d, so it would keep deleted rows. The sink has stopped. Empty the table and delete its rows from suvanto_offsets, or choose skip-deleted."
              .formatted(plan.table, offset, claim.partition(), log.tombstoneHorizon()));
    }
    return claim.movedTo(after, claim.tombstoneHorizon());
  }

  private void store(
      List<Entry<byte[], byte[]>> entries, @Nullable Rows prepared, Offsets.Claim next) {
    if (next.equals(claim)) {
      return;
    }
    try {
      if (prepared == null || !writeUnlessAltered(prepared, next)) {
        var changes = new ArrayList<Change>();
        fields.read(entries, changes::add);
        var layout = layouts.fit(changes);
        if (layout == null) {
          return; // Only deletions, from a table that is still to be created.
        }
        write(Rows.of(plan, layout, fields, entries), next);
      }
    } catch (SQLException e) {
      throw SqlFailures.isOfARow(e)
          ? new Destination.Unfit(
              "Table '%s' refuses the row: %s".formatted(plan.table, SqlFailures.words(e)))
          : SqlFailures.explain(plan.database, e);
    }
    claim = next;
    records.add(entries.size());
  }

  /** False if the rows were made for columns that the table no longer has. */
  private boolean writeUnlessAltered(Rows rows, Offsets.Claim next) throws SQLException {
    try {
      write(rows, next);
      return true;
    } catch (SQLException e) {
      boolean suspect = SqlFailures.isOfARow(e) || SqlFailures.is(e, "42");
      if (!suspect || rows.layout().equals(layouts.reload())) {
        throw e;
      }
      return false;
    }
  }

  /**
   * Copying is about twice as fast as upserting, so it is tried while the keys keep being new, as
   * in a first load. Each failure makes the next try much rarer.
   */
  private void write(Rows rows, Offsets.Claim next) throws SQLException {
    if (plan.upserts()
        && rows.layout().copies()
        && rows.mayBeNew(MIN_ROWS_TO_RISK)
        && upsertsToGo-- <= 0) {
      try {
        commit(rows, next, false);
        upsertsToGo = 0;
        return;
      } catch (SQLException e) {
        if (!SqlFailures.is(e, UNIQUE_VIOLATION)) {
          throw e;
        }
        caution = Math.min(16 * caution, MAX_CAUTION);
        upsertsToGo = caution;
      }
    }
    commit(rows, next, plan.upserts());
  }

  private void commit(Rows rows, Offsets.Claim next, boolean replacing) throws SQLException {
    pool.transact(
        connection -> {
          claim.offsets().move(connection, claim, next);
          new Statements(connection, rows.layout()).write(rows, replacing);
          return rows;
        });
  }
}
