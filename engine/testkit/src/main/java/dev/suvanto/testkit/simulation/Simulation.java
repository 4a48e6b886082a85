package dev.suvanto.testkit.simulation;

import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.workload.Result;

/**
 * The deterministic simulation. One seed draws settings, topics, a workload and faults, and decides
 * every step of their run on a {@link SimulatedEngine}. Runs share nothing, so any number of
 * threads may each make one.
 */
public final class Simulation {
  private Simulation() {}

  /**
   * Runs and checks one seed. Its history is the same on every JVM.
   *
   * @throws AssertionError with the seed, what it drew, what went wrong and how to replay it
   */
  public static Result run(long seed) {
    var scenario = Scenario.draw(seed);
    try (var test = SimulatedEngine.start(scenario.engineSeed(), scenario.config())) {
      return scenario.workload().run(test, replayCommand("SimulationTest", seed));
    } catch (AssertionError failure) {
      throw new AssertionError(failure.getMessage() + "\nThe seed drew:\n" + scenario, failure);
    }
  }

  static String replayCommand(String test, long seed) {
    return "mvn test -Psoak -pl engine/testkit -am -Dtest="
        + test
        + " -Dsurefire.failIfNoSpecifiedTests=false"
        + " -Dseeds=1 -DfirstSeed="
        + seed;
  }
}
