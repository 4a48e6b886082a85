package dev.suvanto.testkit.workload;

import dev.suvanto.SuvantoException;
import dev.suvanto.TopicPartition;
import dev.suvanto.testkit.TestEngine;
import dev.suvanto.testkit.history.Trouble;
import java.util.List;

/** An engine on its own, which is a whole site. Its restarts wait until it is ready. */
final class LoneHost extends Host implements Site {
  private boolean restarting;
  private boolean startFailed;
  private boolean forcesMayFail;

  LoneHost(TestEngine test, Scene scene) {
    super(test, scene);
  }

  @Override
  public List<Host> hosts() {
    return List.of(this);
  }

  @Override
  public void tend() {
    if (startFailed) {
      revive();
    }
  }

  @Override
  public void heal() {
    test.faults().heal();
    if (life().isEmpty()) {
      attachClients();
    }
  }

  @Override
  public void verify() {}

  @Override
  void record(Trouble trouble) {
    scene.history.trouble(trouble);
    forcesMayFail |= trouble == Trouble.FAILED_FORCE;
  }

  @Override
  void restart() {
    int deathsBefore = deaths();
    restarting = true;
    try {
      test.faults().restart();
      startFailed = false;
      attachClients();
    } catch (SuvantoException failure) {
      if (!forcesMayFail && deaths() == deathsBefore) {
        throw new AssertionError(
            "The engine did not start, though no fault stood in its way", failure);
      }
      startFailed = true;
      scene.meter.count(Occurrence.START_FAILED);
    } finally {
      restarting = false;
    }
  }

  @Override
  boolean isRestarting() {
    return restarting;
  }

  @Override
  void damage(String topic, int partition) {
    try {
      test.faults().damage(topic, partition);
    } catch (IllegalStateException nothingStored) {
      return;
    }
    scene.history.damaged(topic, partition);
    scene.damaged.add(new TopicPartition(topic, partition));
  }

  @Override
  NodeHost inCluster() {
    throw new IllegalArgumentException(
        "The workload has an incident that only a SimulatedCluster can have. Run it on one.");
  }
}
