package dev.suvanto.actors.transaction;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.stage.Clock;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets partitions on the coordinator's own node admit a busy producer's next transaction on their
 * own threads, which spares each two hops. Its {@link Line} collects what was admitted before it
 * decides anything, and withdraws it with the next change, at the latest when it records the last
 * decision as complete. Thread-safe.
 */
final class Pass {
  final ProducerEpoch stamp;
  private final Set<PartitionId> enlisted;
  private final Clock clock;
  private @Nullable Opening uncollected;
  private boolean withdrawn;

  Pass(Holder holder, Clock clock) {
    this.clock = clock;
    stamp = holder.producer();
    enlisted = holder.enlisted().partitions();
  }

  /** False only means that the desk has to be asked. */
  synchronized boolean admits(ProducerEpoch transaction, PartitionId partition) {
    if (withdrawn || !stamp.equals(transaction) || !enlisted.contains(partition)) {
      return false;
    }
    if (uncollected == null) {
      uncollected = new Opening(clock);
    }
    uncollected.add(partition);
    return true;
  }

  /** What has been admitted since the last call. */
  synchronized Optional<Opening> collect() {
    var admitted = Optional.ofNullable(uncollected);
    uncollected = null;
    return admitted;
  }

  synchronized void withdraw() {
    withdrawn = true;
  }
}
