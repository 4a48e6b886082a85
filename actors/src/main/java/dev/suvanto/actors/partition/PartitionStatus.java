package dev.suvanto.actors.partition;

/**
 * A partition at one moment.
 *
 * @param startOffset retention has deleted everything before this
 * @param stableOffset everything before this is acknowledged and in no open transaction
 * @param highWatermark everything before this is acknowledged
 * @param endOffset the offset that the next record will get
 * @param snapshotEndOffset everything before this has been compacted
 * @param tombstoneHorizon every tombstone that compaction has purged lay before this offset
 * @param historyStartMs the earliest time as of which the log still gives each key's value; {@code
 *     Long.MIN_VALUE} while compaction and retention have removed nothing
 * @param coldBytes how much of the size lies in the leader's cold storage
 * @param coldMissing whether there are such bytes and they are out of reach, so that their readers
 *     wait or fail
 */
public record PartitionStatus(
    int leaderEpoch,
    long startOffset,
    long stableOffset,
    long highWatermark,
    long endOffset,
    long sizeBytes,
    long snapshotEndOffset,
    long tombstoneHorizon,
    long historyStartMs,
    long coldBytes,
    boolean coldMissing) {

  public LogPosition oldest() {
    return new LogPosition(startOffset, leaderEpoch);
  }

  /** Where a reader stands that has seen all there is to see. */
  public LogPosition newest(Isolation isolation) {
    return new LogPosition(
        isolation == Isolation.COMMITTED ? stableOffset : highWatermark, leaderEpoch);
  }
}
