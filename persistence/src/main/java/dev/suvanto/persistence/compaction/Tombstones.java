package dev.suvanto.persistence.compaction;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.log.SnapshotInfo;
import java.util.OptionalLong;

/**
 * Decides the fate of each key's last tombstone, met in offset order. They are purged in that order
 * too, so one offset tells a reader whether it may have missed any.
 */
final class Tombstones {
  private final MergeRules rules;
  private final long cleanedOffset;
  private long horizon;
  private boolean holding;
  private OptionalLong nextExpiryMs = OptionalLong.empty();

  Tombstones(MergeRules rules, SnapshotInfo previous) {
    this.rules = rules;
    cleanedOffset = previous.endOffset();
    horizon = previous.tombstoneHorizon();
  }

  /** When the tombstone at this offset of this batch expires, or nothing if it is purged now. */
  OptionalLong keep(Batch source, long offset) {
    // In the tail, a delete horizon is a producer's claim and not the trace of an earlier merge.
    var stored = offset < cleanedOffset ? source.deleteHorizonMs() : OptionalLong.empty();
    if (!holding && stored.isPresent() && stored.getAsLong() <= rules.nowMs()) {
      horizon = offset + 1;
      return OptionalLong.empty();
    }
    var expiryMs = OptionalLong.of(stored.orElse(rules.tombstoneExpiryMs()));
    if (!holding) {
      holding = true;
      nextExpiryMs = expiryMs;
    }
    return expiryMs;
  }

  long horizon() {
    return horizon;
  }

  OptionalLong nextExpiryMs() {
    return nextExpiryMs;
  }
}
