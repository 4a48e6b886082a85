package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.compactor.Compactor;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.log.SegmentCache;
import dev.suvanto.persistence.storage.Storage;

/** What the partitions of one node share. */
record Host(
    Stage stage,
    Storage storage,
    Catalog catalog,
    Compactor compactor,
    SegmentCache segments,
    CacheBudget cacheBudget,
    PartitionSettings settings) {}
