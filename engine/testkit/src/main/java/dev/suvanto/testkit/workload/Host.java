package dev.suvanto.testkit.workload;

import dev.suvanto.Suvanto;
import dev.suvanto.SuvantoException;
import dev.suvanto.TopicPartition;
import dev.suvanto.testkit.SimulatedFaults;
import dev.suvanto.testkit.SimulatedFaults.Death;
import dev.suvanto.testkit.TestEngine;
import dev.suvanto.testkit.history.Trouble;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One engine of a run, with the clients that live in its process. It records each fault before it
 * causes it. Only {@link #life} may be called from other threads than the test's.
 */
final class Host {
  /** Something that uses the engine, and must begin anew with each of its lives. */
  interface Client {
    void attach(Suvanto life);
  }

  private final TestEngine test;
  private final Scene scene;
  private final List<Client> clients = new ArrayList<>();
  private volatile Suvanto attached;
  private boolean restarting;
  private boolean startFailed;
  private boolean forcesMayFail;
  private int deaths;

  Host(TestEngine test, Scene scene) {
    this.test = test;
    this.scene = scene;
    attached = test.engine();
  }

  /** The engine that the clients are attached to, unless it has stopped. */
  Optional<Suvanto> life() {
    return Optional.of(attached).filter(life -> test.isRunning() && life.equals(test.engine()));
  }

  void add(Client client) {
    clients.add(client);
    life().ifPresent(client::attach);
  }

  SimulatedFaults simulated() {
    if (test.faults() instanceof SimulatedFaults faults) {
      return faults;
    }
    throw new IllegalArgumentException(
        "The workload has an incident that only a SimulatedEngine can have. Run it on one.");
  }

  Runnable kill(Death death) {
    scene.history.trouble(troubleOf(death));
    if (death == Death.CRASH) {
      test.faults().crash();
    } else {
      test.faults().powerCut();
    }
    return this::revive;
  }

  Runnable doom(int storageSteps, Death death) {
    int deathsBefore = deaths;
    scene.when(
        simulated().dieAfter(storageSteps, death),
        (now, failure) -> {
          scene.history.trouble(troubleOf(death));
          deaths++;
          scene.meter.count(
              restarting ? Occurrence.DEATH_IN_RESTART : Occurrence.DEATH_IN_STORAGE_STEP);
        });
    return () -> {
      if (deaths == deathsBefore) {
        kill(death);
      }
      revive();
    };
  }

  void restart() {
    int deathsBefore = deaths;
    restarting = true;
    try {
      test.faults().restart();
      attachClients();
    } catch (SuvantoException failure) {
      if (!forcesMayFail && deaths == deathsBefore) {
        throw new AssertionError(
            "The engine did not start, though no fault stood in its way", failure);
      }
      startFailed = true;
      scene.meter.count(Occurrence.START_FAILED);
    } finally {
      restarting = false;
    }
  }

  /** Tries again, as an operator would, if the last start failed. */
  void retryStart() {
    if (startFailed) {
      revive();
    }
  }

  Runnable fillDisk() {
    scene.history.trouble(Trouble.FULL_DISK);
    test.faults().fillDisk();
    return test.faults()::freeDisk;
  }

  void failForces(int count) {
    scene.history.trouble(Trouble.FAILED_FORCE);
    forcesMayFail = true;
    test.faults().failForces(count);
  }

  void damage(String topic, int partition) {
    try {
      test.faults().damage(topic, partition);
    } catch (IllegalStateException nothingStored) {
      return;
    }
    scene.history.damaged(topic, partition);
    scene.damaged.add(new TopicPartition(topic, partition));
  }

  void compact(String topic) {
    life().ifPresent(life -> scene.expect(life.admin().compact(topic), (done, failure) -> {}));
  }

  /** Ends every fault. From here on a start must work. */
  void heal() {
    test.faults().heal();
    if (life().isEmpty()) {
      attachClients();
    }
  }

  private void attachClients() {
    startFailed = false;
    attached = test.engine();
    scene.meter.count(Occurrence.RESTART);
    clients.forEach(client -> life().ifPresent(client::attach));
  }

  private void revive() {
    if (!test.isRunning()) {
      restart();
    }
  }

  private static Trouble troubleOf(Death death) {
    return death == Death.CRASH ? Trouble.CRASH : Trouble.POWER_CUT;
  }
}
