package dev.suvanto.testkit.simulation;

import dev.suvanto.testkit.ClusterEvent;
import dev.suvanto.testkit.SimulatedCluster;
import dev.suvanto.testkit.workload.Result;
import java.util.Map;

/** The {@link Simulation} of several nodes: replication, the catalog and routing under faults. */
public final class ClusterSimulation {
  /** What the clients of a run saw, and what happened to its cluster once it had formed. */
  public record Report(Result result, Map<ClusterEvent, Long> events) {}

  private ClusterSimulation() {}

  /**
   * Runs and checks one seed. Its history is the same on every JVM.
   *
   * @throws AssertionError with the seed, what it drew, what went wrong and how to replay it
   */
  public static Report run(long seed) {
    var drawn = ClusterScenario.draw(seed);
    var scenario = drawn.scenario();
    var replay = Simulation.replayCommand("ClusterSimulationTest", seed);
    try (var cluster =
        SimulatedCluster.start(drawn.nodes(), scenario.engineSeed(), scenario.config())) {
      if (drawn.client()) {
        cluster.addClient();
        cluster.awaitSettled();
      }
      var founding = cluster.counts();
      var result = scenario.workload().run(cluster, replay);
      var events = cluster.counts();
      events.replaceAll((event, count) -> count - founding.getOrDefault(event, 0L));
      events.values().removeIf(count -> count == 0);
      return new Report(result, events);
    } catch (AssertionError | RuntimeException failure) {
      throw new AssertionError(
          failure.getMessage() + "\nSeed " + seed + " drew:\n" + drawn, failure);
    }
  }
}
