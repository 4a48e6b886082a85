package dev.suvanto.testkit.workload;

import dev.suvanto.testkit.ClusterNode;
import dev.suvanto.testkit.SimulatedFaults.Death;
import dev.suvanto.testkit.history.Trouble;
import java.time.Duration;

/**
 * One node of a cluster. Nothing here waits, since a node cannot get ready while the majority is
 * away: its clients attach to a life that is still starting.
 */
final class NodeHost extends Host {
  final ClusterNode node;
  final Fleet fleet;
  private boolean closing;
  private boolean diskMayFail;

  NodeHost(ClusterNode node, Fleet fleet, Scene scene) {
    super(node, scene);
    this.node = node;
    this.fleet = fleet;
  }

  @Override
  void record(Trouble trouble) {
    diskMayFail |= trouble == Trouble.FAILED_FORCE;
    fleet.margin.record(node, trouble);
  }

  @Override
  Runnable doom(int storageSteps, Death death) {
    diskMayFail = true;
    return super.doom(storageSteps, death);
  }

  @Override
  void restart() {
    if (node.isRunning()) {
      fleet.margin.recordStop();
      closing = true;
      node.stopAsync();
    }
    node.start();
    attachIfNew();
  }

  @Override
  boolean isRestarting() {
    return closing || node.id().isEmpty();
  }

  @Override
  void slowDown(Duration longest) {
    fleet.margin.recordDelay(longest);
  }

  @Override
  void damage(String topic, int partition) {
    if (fleet.margin.canSpare(node)) {
      try {
        node.faults().damage(topic, partition);
      } catch (IllegalStateException nothingStored) {
        return;
      }
      fleet.margin.recordDamage(node);
    }
  }

  @Override
  NodeHost inCluster() {
    return this;
  }

  Runnable stop() {
    fleet.margin.recordStop();
    closing |= node.isRunning();
    node.stopAsync();
    return this::revive;
  }

  Runnable wipe() {
    if (!fleet.margin.canSpare(node)) {
      return () -> {};
    }
    record(Trouble.POWER_CUT);
    node.wipe();
    return this::revive;
  }

  Runnable pause() {
    scene.history.trouble(Trouble.NETWORK);
    node.pause();
    return node::resume;
  }

  /** Attaches the clients to a new life, and tries a failed start again. */
  void tend() {
    var failure = node.startFailure();
    if (failure.isPresent() && !node.isRunning()) {
      if (!diskMayFail) {
        throw new AssertionError(
            node + " did not start, though no fault stood in its way: " + failure.get(),
            failure.get());
      }
      scene.meter.count(Occurrence.START_FAILED);
      record(Trouble.CRASH);
      node.start();
    }
    attachIfNew();
  }

  private void attachIfNew() {
    if (node.isRunning() && life().isEmpty()) {
      closing = false;
      attachClients();
    }
  }
}
