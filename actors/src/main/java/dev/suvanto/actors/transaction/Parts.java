package dev.suvanto.actors.transaction;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.group.Groups;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.journal.JournalSettings;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.routing.Barrier;
import dev.suvanto.actors.stage.Stage;
import java.util.Map;

/**
 * What a node's desks share.
 *
 * @param journals this node's own partitions
 * @param partitions the way to any participant
 * @param passes by producer id
 */
record Parts(
    Stage stage,
    Catalog catalog,
    Barrier barrier,
    Partitions journals,
    Partitions partitions,
    Groups groups,
    Coordinators coordinators,
    TransactionSettings settings,
    JournalSettings journalSettings,
    Map<Long, Pass> passes) {}
