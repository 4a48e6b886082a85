package dev.suvanto.testkit.simulation;

import dev.suvanto.testkit.SimulatedFaults.Death;
import dev.suvanto.testkit.workload.Incident;
import dev.suvanto.testkit.workload.Workload;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Draws a cluster's schedule of incidents: like {@link Troubles}, from only some of the kinds. */
final class ClusterTroubles {
  private enum Kind {
    CRASH,
    POWER_CUT,
    STOP,
    RESTART,
    ROLLING_RESTART,
    BLACKOUT,
    DEATH_AT_WORK,
    DEATH_IN_RESTART,
    WIPE,
    PAUSE,
    PARTITION,
    ONE_WAY,
    LEADER_AFTER_LEADER,
    LOSS,
    DELAY,
    FULL_DISK,
    FAILED_FORCES,
    STALL,
    DAMAGE,
    DRAIN,
    GROWTH,
    COMPACTION
  }

  private static final int MAX_NODES = 5;

  private final Dice dice;
  private Workload workload;
  private int nodes;

  private ClusterTroubles(Workload workload, int nodes, Dice dice) {
    this.workload = workload;
    this.nodes = nodes;
    this.dice = dice;
  }

  static Workload addTo(Workload workload, int nodes, Dice dice) {
    return new ClusterTroubles(workload, nodes, dice).draw();
  }

  private Workload draw() {
    var length = workload.length();
    // With no time between a write and its copies, no fault could come between them.
    if (!dice.oneIn(8)) {
      at(Duration.ZERO, Incident.delay(dice.ms(1, 40), length));
    }
    if (!dice.oneIn(4)) {
      at(Duration.ZERO, Incident.slowDisk(dice.ms(1, 40), length).everywhere());
    }
    if (dice.oneIn(3)) {
      at(Duration.ZERO, Incident.busyProcessor(dice.ms(1, 40), length).everywhere());
    }
    for (int more = nodes == 1 ? dice.between(1, 3) : 0; more > 0; more--) {
      add(Kind.GROWTH, dice.time(Duration.ZERO, length.dividedBy(2)));
    }
    var kinds =
        Stream.generate(() -> dice.oneOf(List.of(Kind.values())))
            .limit(dice.between(1, 6))
            .toList();
    for (int i = dice.between(1, 8); i > 0; i--) {
      add(dice.oneOf(kinds), dice.time(Duration.ZERO, length));
    }
    if (dice.oneIn(8)) {
      // Whatever only seems to be stored is found out here.
      at(length, Incident.powerCut(Duration.ZERO).everywhere());
    }
    return workload;
  }

  private void add(Kind kind, Duration time) {
    var spec = dice.oneOf(workload.topics());
    var topic = spec.name();
    int partition = dice.between(0, spec.partitionCount().orElse(1) - 1);
    // Some end before the others notice, and some only after they have taken over.
    var length = dice.oneIn(3) ? dice.ms(1, 1500) : dice.ms(1500, 6000);
    boolean atLeader = dice.oneIn(2);
    Consumer<Incident> strike =
        incident -> at(time, atLeader ? incident.atLeaderOf(topic, partition) : incident);
    switch (kind) {
      case CRASH -> strike.accept(Incident.crash(length));
      case POWER_CUT -> strike.accept(Incident.powerCut(length));
      case STOP -> strike.accept(Incident.stop(length));
      case RESTART -> strike.accept(Incident.restart());
      case ROLLING_RESTART -> at(time, Incident.rollingRestart());
      case BLACKOUT ->
          at(
              time,
              dice.oneOf(
                      List.of(
                          Incident.crash(length), Incident.powerCut(length), Incident.stop(length)))
                  .everywhere());
      case DEATH_AT_WORK -> strike.accept(death());
      case DEATH_IN_RESTART -> {
        at(time, death().atLeaderOf(topic, partition));
        at(time, Incident.restart().atLeaderOf(topic, partition));
      }
      case WIPE -> strike.accept(Incident.wipe(length));
      case PAUSE -> strike.accept(Incident.pause(length));
      case PARTITION -> strike.accept(Incident.partition(dice.between(1, 2), length));
      case ONE_WAY ->
          strike.accept(Incident.cutOneWay(dice.oneOf(List.of(Incident.Way.values())), length));
      case LEADER_AFTER_LEADER -> hound(topic, partition, time);
      case LOSS -> at(time, Incident.loss(dice.scale(1, 50) / 100.0, length));
      case DELAY -> at(time, Incident.delay(dice.ms(50, 2000), length));
      case FULL_DISK -> strike.accept(Incident.fullDisk(length));
      case FAILED_FORCES -> strike.accept(Incident.failedForces(dice.scale(1, 8)));
      case STALL -> {
        var longest = dice.ms(200, 3000);
        strike.accept(
            dice.oneIn(2)
                ? Incident.slowDisk(longest, length)
                : Incident.stallingDisk(longest, length));
      }
      case DAMAGE -> {
        at(time, Incident.damage(topic, partition).atLeaderOf(topic, partition));
        at(
            time,
            dice.oneOf(
                    List.of(Incident.restart(), Incident.crash(length), Incident.compaction(topic)))
                .atLeaderOf(topic, partition));
      }
      case DRAIN -> strike.accept(Incident.drain(length));
      case GROWTH -> {
        if (nodes++ < MAX_NODES) {
          at(time, Incident.newNode());
        }
      }
      case COMPACTION -> at(time, Incident.compaction(topic));
    }
  }

  /** Strikes each new leader at about the time that it takes over, so that logs part repeatedly. */
  private void hound(String topic, int partition, Duration from) {
    for (var time = from;
        time.compareTo(workload.length()) <= 0;
        time = time.plus(dice.ms(1200, 3500))) {
      var length = dice.ms(1000, 3000);
      var blow =
          dice.oneOf(
              List.of(
                  Incident.partition(1, length),
                  Incident.crash(length),
                  Incident.powerCut(length),
                  Incident.pause(length)));
      at(time, blow.atLeaderOf(topic, partition));
    }
  }

  private Incident death() {
    var manner = dice.oneOf(List.of(Death.CRASH, Death.POWER_CUT, Death.POWER_CUT));
    return Incident.deathAfter(dice.scale(1, 80) - 1, manner, dice.ms(600, 4000));
  }

  private void at(Duration time, Incident incident) {
    workload = workload.at(time, incident);
  }
}
