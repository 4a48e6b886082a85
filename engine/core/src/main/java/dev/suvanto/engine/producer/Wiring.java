package dev.suvanto.engine.producer;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Lane;
import java.time.Duration;

/** What all of an engine's writers share. */
record Wiring(Node node, SendBuffer buffer, long deliveryTimeoutMs, long leaderWaitMs) {
  Clock clock() {
    return node.stage().clock();
  }

  /** Runs a task on the engine's lane after a while. */
  Cancellable after(long delayMs, Runnable task) {
    return clock()
        .schedule(
            Duration.ofMillis(delayMs), () -> node.stage().executor(Lane.ENGINE).execute(task));
  }

  /** Whether other nodes are missing, which is not worth the wait that a lone disk gets. */
  boolean lacksNodes(PartitionId partition, Fault fault) {
    var topic = node.catalog().state().topic(partition.topicId());
    return fault.kind() == Fault.Kind.NOT_LEADER
        || (fault.kind() == Fault.Kind.UNAVAILABLE
            && topic.isPresent()
            && topic.get().partitions().get(partition.index()).replicas().size() > 1);
  }
}
