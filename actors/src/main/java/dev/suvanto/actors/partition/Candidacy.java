package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.LogSummary;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.replication.Turn;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Alarm;
import dev.suvanto.actors.stage.Backoff;
import dev.suvanto.persistence.log.Log;
import java.util.Optional;

/** Tells the catalog how this replica's log ends, when an election has to compare them. */
final class Candidacy {
  private final PartitionId id;
  private final Catalog catalog;
  private final Address<Turn> self;
  private final Runnable reconsider;
  private final Alarm retry;
  private final Backoff backoff = new Backoff(100, 5_000);
  private boolean reporting;
  private boolean stopped;

  /** {@code reconsider} is run after a report, which may have failed or been overtaken. */
  Candidacy(PartitionId id, Host host, Address<Turn> self, Runnable reconsider) {
    this.id = id;
    this.self = self;
    this.reconsider = reconsider;
    catalog = host.catalog();
    retry = new Alarm(host.stage().clock(), () -> self.tell(this::onRetryDue));
  }

  void report(Assignment assignment, Optional<Log> log) {
    int node = assignment.self().nodeId();
    if (!assignment.info().awaitsLogOf(node)) {
      backoff.reset();
    } else if (!reporting && !stopped) {
      reporting = true;
      var summary =
          LogSummary.of(
              node,
              log.map(open -> open.lastEpochUpTo(Integer.MAX_VALUE)).orElse(Log.NO_EPOCH),
              epoch -> log.map(open -> open.endOffsetOfEpoch(epoch)).orElse(0L));
      catalog
          .reportLog(id, assignment.info().leaderEpoch(), summary)
          .whenComplete((done, failure) -> self.tell(this::onAnswer));
    }
  }

  void stop() {
    stopped = true;
    retry.clear();
  }

  private void onAnswer() {
    if (!stopped) {
      retry.ringWithin(backoff.nextMs());
    }
  }

  private void onRetryDue() {
    retry.clear();
    reporting = false;
    reconsider.run();
  }
}
