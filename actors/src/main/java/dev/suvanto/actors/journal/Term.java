package dev.suvanto.actors.journal;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.PartitionInfo;
import dev.suvanto.actors.fault.Fault;

/**
 * A time in which this node has led a journal partition, and no other has. Sessions mean something
 * only within one: a member that seems silent may have been talking to another coordinator.
 * Thread-safe.
 */
public final class Term {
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

  public PartitionId journal() {
    return journal;
  }

  /** The journal's leader epoch, which is higher than that of any earlier term. */
  public synchronized int epoch() {
    return epoch;
  }

  /** What a request is told once the term is over. */
  public Fault ended() {
    return new Fault(
        Fault.Kind.NOT_LEADER,
        "The coordinator of " + journal + " has moved to another node. Nothing was changed.");
  }

  /** As far as this node's catalog knows. Once false, it stays so. */
  public synchronized boolean lasts() {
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
