package dev.suvanto.actors.journal;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Address;
import java.util.function.BooleanSupplier;

/**
 * One coordinator: its rules, and the partition that is its journal and nobody else's.
 *
 * @param inOffice whether no other coordinator can have run since this one was started. If one may
 *     have, this one is not recovered again, since its waiting commands are out of date.
 * @param outcomes told what became of each round, in order
 */
public record Coordinator<C, E, R>(
    Rules<C, E, R> rules,
    Partitions partitions,
    PartitionId partition,
    BooleanSupplier inOffice,
    JournalSettings settings,
    Address<Outcome<C, R>> outcomes) {}
