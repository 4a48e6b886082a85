package dev.suvanto.testkit.simulation;

import dev.suvanto.testkit.SimulatedFaults.ColdDisk;
import dev.suvanto.testkit.workload.Incident;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;

/** Gives a third of the seeds a cold directory, and most of those some trouble with it. */
final class ColdTroubles {
  private ColdTroubles() {}

  /** Its dice are its own, so that the rest of a scenario is the same with and without it. */
  static Scenario addTo(Scenario plain, boolean clustered) {
    var dice = new Dice(plain.engineSeed());
    if (!dice.oneIn(3)) {
      return plain;
    }
    var settings = new TreeMap<>(plain.settings());
    settings.put("cold.directory", "simulated");
    settings.put("cold.after", dice.scale(1, 2000) - 1 + "ms");
    settings.put("cold.check-interval", dice.scale(200, 5000) + "ms");
    settings.put("cold.readers", Integer.toString(dice.between(1, 4)));
    if (dice.oneIn(3)) {
      settings.put("cold.max-bytes-per-second", dice.scale(5000, 500_000) + "B");
    }
    var states = List.of(ColdDisk.UNMOUNTED, ColdDisk.UNMOUNTED, ColdDisk.FULL, ColdDisk.FAILING);
    var workload = plain.workload();
    for (int i = dice.between(0, 3); i > 0; i--) {
      var incident = Incident.coldDisk(dice.oneOf(states), dice.ms(50, 4000));
      workload =
          workload.at(
              dice.time(Duration.ZERO, workload.length()),
              clustered && dice.oneIn(2) ? incident.everywhere() : incident);
    }
    return new Scenario(plain.engineSeed(), settings, workload);
  }
}
