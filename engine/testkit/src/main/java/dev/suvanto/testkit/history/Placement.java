package dev.suvanto.testkit.history;

import org.jspecify.annotations.Nullable;

/** A write at a position, as an acknowledgement or a read reported it. Fields hold moments. */
final class Placement {
  final Attempt write;
  final Shelf shelf;
  final long offset;
  final int claimedAt;

  /** The position that was reported for this write before, if there is another. */
  final @Nullable Placement earlier;

  /** From when every reader of committed records is owed it. */
  int dueAt = Timeline.NEVER;

  int lastReadAt = Timeline.NONE;

  /** From when a fault may have lost it. Never, once it is known to have outlived them all. */
  int losableAt;

  /** When another write was seen to have taken its offset. */
  int replacedAt = Timeline.NEVER;

  /** From when compaction may have dropped it for a later record of its key. */
  int supersededAt = Timeline.NEVER;

  /** From when a tombstone may follow it. */
  int deletedAt = Timeline.NEVER;

  /** The tombstone that is its key's last record, if it is a value before that. */
  @Nullable Placement finalTombstone;

  Placement(Attempt write, Shelf shelf, long offset, int claimedAt) {
    this.write = write;
    this.shelf = shelf;
    this.offset = offset;
    this.claimedAt = claimedAt;
    earlier = write.placement;
    losableAt = write.exposedAt;
  }

  /** From when it may be missing, retention and the purging of tombstones aside. */
  int dispensableAt() {
    return dueAt == Timeline.NEVER ? 0 : Math.min(losableAt, supersededAt);
  }

  @Override
  public String toString() {
    return write + " at " + shelf + "@" + offset;
  }
}
