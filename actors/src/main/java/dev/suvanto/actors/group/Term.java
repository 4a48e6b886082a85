package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.PartitionInfo;

/**
 * A time in which this node has led a journal partition, and no other has. Sessions mean something
 * only within one: a member that seems silent may have been talking to another coordinator.
 * Thread-safe.
 */
final class Term {
  private final Catalog catalog;
  private final PartitionId journal;
  private final int node;
  private int epoch;
  private boolean over;

  Term(Catalog catalog, PartitionId journal, int node) {
    this.catalog = catalog;
    this.journal = journal;
    this.node = node;
    epoch = catalog.state().partition(journal).map(PartitionInfo::leaderEpoch).orElse(0);
  }

  PartitionId journal() {
    return journal;
  }

  /** As far as this node's catalog knows. Once false, it stays so. */
  synchronized boolean lasts() {
    var info = catalog.state().partition(journal).orElse(null);
    // The very next epoch, as after a failed write, leaves no room for another leader between.
    if (info == null || info.leader() != node || info.leaderEpoch() > epoch + 1) {
      over = true;
    } else {
      epoch = info.leaderEpoch();
    }
    return !over;
  }
}
