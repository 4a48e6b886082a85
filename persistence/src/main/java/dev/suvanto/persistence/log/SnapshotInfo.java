package dev.suvanto.persistence.log;

import java.util.OptionalLong;

/**
 * The compacted part of a log.
 *
 * @param endOffset everything before this has been compacted
 * @param tombstoneHorizon every tombstone that compaction has purged lay before this offset
 * @param nextTombstoneExpiryMs when the first of its tombstones may be purged
 */
public record SnapshotInfo(
    long endOffset, long sizeBytes, long tombstoneHorizon, OptionalLong nextTombstoneExpiryMs) {}
