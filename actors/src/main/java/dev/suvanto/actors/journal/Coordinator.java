package dev.suvanto.actors.journal;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Address;

/**
 * One coordinator: its rules, and the partition that is its journal and nobody else's.
 *
 * @param outcomes told what became of each round, in order
 */
public record Coordinator<C, E, R>(
    Rules<C, E, R> rules,
    Partitions partitions,
    PartitionId partition,
    JournalSettings settings,
    Address<Outcome<C, R>> outcomes) {}
