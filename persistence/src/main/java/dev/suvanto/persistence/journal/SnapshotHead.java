package dev.suvanto.persistence.journal;

/** One snapshot of an entity, which is the values of a run of records. */
public record SnapshotHead(long sequenceNr, long timestampMs, long firstOffset, int chunks) {
  public long endOffset() {
    return firstOffset + chunks;
  }
}
