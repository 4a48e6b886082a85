package dev.suvanto.sql.capture;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How far a topic has got. It is committed with the rows, as this JSON object:
 *
 * <pre>
 * {"version":1,
 *  "origin":{"system":"7300000000000000001/shop","table":"\"public\".\"orders\"","topic":"UUID"},
 *  "lsn":24000000,"changes":0,
 *  "copied":{"name":"\"public\".\"orders\"","oid":16384,"storage":16385,"edits":730,
 *    "membership":"16390/731",
 *    "columns":[{"number":1,"name":"id","type":23,"modifier":-1,"filled":false}],
 *    "key":{"oid":16388,"columns":["id"]}},
 *  "stale":false}
 * </pre>
 *
 * @param lsn the topic holds every transaction whose commit record starts below this
 * @param changes and this many changes of the one whose commit record starts there
 * @param copied the last definition that all rows were known to fit, or null while the slot has
 *     nothing to add to the next copy
 * @param stale whether some rows are known to need another copy
 */
record Checkpoint(
    int version,
    Origin origin,
    long lsn,
    long changes,
    @Nullable SourceTable copied,
    boolean stale) {
  static final int VERSION = 1;

  /** What the position is valid for: a database system, a table and one life of the topic. */
  record Origin(String system, String table, UUID topic) {}

  static Checkpoint first(Origin origin) {
    return new Checkpoint(VERSION, origin, 0, 0, null, true);
  }

  Checkpoint at(long newLsn, long newChanges) {
    return new Checkpoint(VERSION, origin, newLsn, newChanges, copied, stale);
  }

  Checkpoint inStepWith(SourceTable table) {
    return new Checkpoint(VERSION, origin, lsn, changes, table, false);
  }

  Checkpoint spoiled() {
    return new Checkpoint(VERSION, origin, lsn, changes, copied, true);
  }

  Checkpoint uncopied() {
    return new Checkpoint(VERSION, origin, lsn, changes, null, true);
  }

  /** Whether following the changes is enough to keep the topic equal to the table. */
  boolean suits(SourceTable table) {
    return copied != null && !stale && table.hasRowsOf(copied);
  }
}
