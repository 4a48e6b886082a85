package dev.suvanto.persistence.compaction;

import dev.suvanto.persistence.batch.Compression;

/**
 * What one merge may remove, and how it stores the rest. Times are those of the engine's clock.
 *
 * @param nowMs tombstones whose time is up by now are purged
 * @param appendedByMs the merge ends before the first batch of the tail that is younger than this
 * @param tombstoneExpiryMs when the time is up for the tombstones that this merge is first to meet
 * @param ageStepMs records share a segment only if appended within the same step of this length, so
 *     no number of merges makes a record younger than that in the eyes of retention
 */
public record MergeRules(
    long nowMs,
    long appendedByMs,
    long tombstoneExpiryMs,
    long ageStepMs,
    Compression compression) {}
