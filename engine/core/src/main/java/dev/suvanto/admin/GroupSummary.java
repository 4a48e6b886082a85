package dev.suvanto.admin;

import java.time.Instant;
import java.util.Optional;

/**
 * A group in one line.
 *
 * @param at the engine's time
 * @param lag that of all the partitions that could be reached
 * @param stuckPartitions how many are {@linkplain GroupDescription.Partition#stuck stuck}
 * @param lastProgress the latest of its partitions'
 * @param worst see {@link GroupDescription#worst}
 */
public record GroupSummary(
    String name,
    Instant at,
    int members,
    int partitions,
    long lag,
    int stuckPartitions,
    Optional<Instant> lastProgress,
    Optional<GroupDescription.Partition> worst) {}
