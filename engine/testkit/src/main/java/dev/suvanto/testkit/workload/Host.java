package dev.suvanto.testkit.workload;

import dev.suvanto.Suvanto;
import dev.suvanto.testkit.SimulatedFaults;
import dev.suvanto.testkit.SimulatedFaults.Death;
import dev.suvanto.testkit.TestEngine;
import dev.suvanto.testkit.history.Trouble;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One engine of a run, with the clients that live in its process. It records each fault before it
 * causes it. Only {@link #life} may be called from other threads than the test's.
 */
abstract class Host {
  /** Something that uses the engine, and must begin anew with each of its lives. */
  interface Client {
    void attach(Suvanto life);
  }

  final TestEngine test;
  final Scene scene;
  private final List<Client> clients = new ArrayList<>();
  private volatile Suvanto attached;
  private int deaths;

  Host(TestEngine test, Scene scene) {
    this.test = test;
    this.scene = scene;
    attached = test.engine();
  }

  /** Records a fault that is about to strike here, with what it excuses. */
  abstract void record(Trouble trouble);

  /** Closes the engine cleanly if it is running, and begins its next life. */
  abstract void restart();

  /** Whether it is closing or starting. */
  abstract boolean isRestarting();

  abstract void damage(String topic, int partition);

  /** This host, for an incident that needs a cluster. */
  abstract NodeHost inCluster();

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
    record(troubleOf(death));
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
          record(troubleOf(death));
          deaths++;
          scene.meter.count(
              isRestarting() ? Occurrence.DEATH_IN_RESTART : Occurrence.DEATH_IN_STORAGE_STEP);
        });
    return () -> {
      if (deaths == deathsBefore) {
        kill(death);
      }
      revive();
    };
  }

  Runnable fillDisk() {
    record(Trouble.FULL_DISK);
    test.faults().fillDisk();
    return test.faults()::freeDisk;
  }

  void failForces(int count) {
    record(Trouble.FAILED_FORCE);
    test.faults().failForces(count);
  }

  /** The machine is about to slow down, by up to this much for a step. */
  void slowDown(Duration longest) {}

  void compact(String topic) {
    life().ifPresent(life -> scene.expect(life.admin().compact(topic), (done, failure) -> {}));
  }

  /** How often a {@link #doom} has come true. */
  int deaths() {
    return deaths;
  }

  void attachClients() {
    attached = test.engine();
    scene.meter.count(Occurrence.RESTART);
    clients.forEach(client -> life().ifPresent(client::attach));
  }

  void revive() {
    if (!test.isRunning()) {
      restart();
    }
  }

  private static Trouble troubleOf(Death death) {
    return death == Death.CRASH ? Trouble.CRASH : Trouble.POWER_CUT;
  }
}
