package dev.suvanto.persistence.compaction;

import org.jspecify.annotations.Nullable;

/** A record as a reader sees it. */
record Stored(
    long offset, int leaderEpoch, long timestampMs, @Nullable String key, @Nullable String value) {
  boolean isTombstone() {
    return key != null && value == null;
  }
}
