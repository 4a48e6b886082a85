package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.cold.ColdTier;
import dev.suvanto.actors.compactor.Compactor;
import dev.suvanto.actors.count.Counts;
import dev.suvanto.actors.replication.InSyncChanges;
import dev.suvanto.actors.replication.Link;
import dev.suvanto.actors.replication.Links;
import dev.suvanto.actors.replication.ReplicationSettings;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.actors.stage.Throttle;
import dev.suvanto.persistence.log.SegmentCache;
import dev.suvanto.persistence.storage.Storage;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * What the partitions of one node share.
 *
 * @param authority completes once the coordinators have been started
 * @param cold empty on a node with no cold directory
 * @param cluster empty on a node with no network
 */
record Host(
    Stage stage,
    Storage storage,
    Catalog catalog,
    Compactor compactor,
    Optional<ColdTier> cold,
    Counts counts,
    SegmentCache segments,
    CacheBudget cacheBudget,
    OpenSegments openSegments,
    PartitionSettings settings,
    ReplicationSettings replication,
    CompletableFuture<TransactionAuthority> authority,
    Optional<Cluster> cluster) {

  record Cluster(Links links, InSyncChanges inSyncChanges, Throttle catchUp, HeldLogs heldLogs) {}

  /** Where a read runs, by whether it needs cold storage. */
  Executor readers(boolean isCold) {
    return isCold ? cold.orElseThrow().readers() : stage.executor(Lane.DISK);
  }

  /** The way to another replica, if there is one. */
  Optional<Link> linkTo(int node, Assignment assignment) {
    var address = Optional.ofNullable(assignment.peers().get(node));
    return cluster.flatMap(present -> address.map(present.links()::to));
  }
}
