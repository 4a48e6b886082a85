package dev.suvanto.testkit.simulation;

import dev.suvanto.TopicSpec;
import dev.suvanto.testkit.SimulatedFaults.Death;
import dev.suvanto.testkit.workload.Incident;
import dev.suvanto.testkit.workload.Workload;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Draws a schedule of incidents. Each seed uses only some kinds, since every fault excuses
 * something: a run with all of them would be held to the weakest promises.
 */
final class Troubles {
  private enum Kind {
    CRASH,
    POWER_CUT,
    RESTART,
    DEATH_AT_WORK,
    DEATH_IN_SHUTDOWN,
    DEATH_IN_RECOVERY,
    FULL_DISK,
    FAILED_FORCES,
    STALL,
    DAMAGE,
    COMPACTION
  }

  private final Dice dice;
  private Workload workload;

  private Troubles(Workload workload, Dice dice) {
    this.workload = workload;
    this.dice = dice;
  }

  static Workload addTo(Workload workload, Dice dice) {
    return new Troubles(workload, dice).draw();
  }

  private Workload draw() {
    if (!dice.oneIn(4)) {
      at(Duration.ZERO, Incident.slowDisk(dice.ms(1, 60), workload.length()));
    }
    if (dice.oneIn(2)) {
      at(Duration.ZERO, Incident.busyProcessor(dice.ms(1, 60), workload.length()));
    }
    if (dice.oneIn(3)) {
      at(Duration.ZERO, Incident.stallingDisk(dice.ms(300, 3000), workload.length()));
    }
    var kinds = Stream.of(Kind.values()).filter(kind -> dice.oneIn(3)).toList();
    for (int i = kinds.isEmpty() ? 0 : dice.between(1, 6); i > 0; i--) {
      add(dice.oneOf(kinds), dice.time(Duration.ZERO, workload.length()));
    }
    if (workload.topics().stream().anyMatch(Troubles::forcesLate) && dice.oneIn(2)) {
      add(Kind.POWER_CUT, dice.time(Duration.ZERO, workload.length()));
    }
    if (dice.oneIn(4)) {
      // Whatever only seems to be stored is found out here.
      at(workload.length(), Incident.powerCut(Duration.ZERO));
    }
    return workload;
  }

  private void add(Kind kind, Duration time) {
    var topic = dice.oneOf(workload.topics());
    var down = dice.ms(1, 500);
    switch (kind) {
      case CRASH -> at(time, Incident.crash(down));
      case POWER_CUT -> at(time, Incident.powerCut(down));
      case RESTART -> at(time, Incident.restart());
      case DEATH_AT_WORK -> at(time, death());
      case DEATH_IN_SHUTDOWN -> {
        at(time, death());
        at(time, Incident.restart());
      }
      case DEATH_IN_RECOVERY -> {
        at(time, dice.oneIn(2) ? Incident.crash(down) : Incident.powerCut(down));
        at(time, death());
      }
      case FULL_DISK -> at(time, Incident.fullDisk(dice.ms(50, 3000)));
      case FAILED_FORCES -> {
        at(time, Incident.failedForces(dice.scale(1, 8)));
        if (dice.oneIn(2)) {
          // What a failed force left behind stays readable for as long as the power is on.
          at(dice.time(time, workload.length()), Incident.powerCut(down));
        }
      }
      case STALL -> at(time, Incident.slowDisk(dice.ms(200, 2000), dice.ms(100, 2000)));
      case DAMAGE ->
          at(
              time,
              Incident.damage(topic.name(), dice.between(0, topic.partitionCount().orElse(1) - 1)));
      case COMPACTION -> at(time, Incident.compaction(topic.name()));
    }
  }

  private static boolean forcesLate(TopicSpec<?, ?> topic) {
    return "memory".equals(topic.settings().get("durability"));
  }

  private Incident death() {
    var manner = dice.oneOf(List.of(Death.CRASH, Death.POWER_CUT, Death.POWER_CUT));
    return Incident.deathAfter(dice.scale(1, 80) - 1, manner, dice.ms(600, 1200));
  }

  private void at(Duration time, Incident incident) {
    workload = workload.at(time, incident);
  }
}
