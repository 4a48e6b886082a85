package dev.suvanto.testkit.simulation;

import dev.suvanto.TopicSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one seed of the cluster's simulation stands for.
 *
 * @param nodes that store, at the start
 * @param client whether there is also a member that stores nothing
 */
record ClusterScenario(int nodes, boolean client, Scenario scenario) {

  static ClusterScenario draw(long seed) {
    var dice = new Dice(~seed);
    int nodes = dice.oneOf(List.of(1, 2, 3, 3, 3, 3, 3, 4, 4, 5));
    var workload =
        Scenario.traffic(
            seed, dice.between(4000, 10_000), dice, spec -> replicated(spec, nodes, dice));
    var settings = Scenario.settings(dice);
    settings.put("group.session-timeout", dice.oneOf(List.of("2s", "6s")));
    tight(dice)
        .forEach(
            (name, value) -> {
              if (dice.oneIn(2)) {
                settings.put(name, value);
              }
            });
    var troubled = ClusterTroubles.addTo(workload, nodes, dice);
    return new ClusterScenario(
        nodes,
        nodes > 1 && dice.oneIn(4),
        ColdTroubles.addTo(new Scenario(dice.seed(), settings, troubled), true));
  }

  @Override
  public String toString() {
    return "  " + nodes + " storage nodes" + (client ? " and a client\n" : "\n") + scenario;
  }

  private static TopicSpec<String, byte[]> replicated(
      TopicSpec<String, byte[]> spec, int nodes, Dice dice) {
    if (nodes == 1 || !dice.oneIn(5)) {
      return spec;
    }
    int replicas = dice.between(2, nodes);
    return spec.setting("replicas", Integer.toString(replicas))
        .setting("min.insync.replicas", Integer.toString(dice.between(1, replicas)));
  }

  private static Map<String, String> tight(Dice dice) {
    var tight = new TreeMap<String, String>();
    tight.put("cluster.link.timeout", dice.scale(750, 1500) + "ms");
    tight.put("cluster.link.idle-timeout", dice.scale(3000, 10_000) + "ms");
    tight.put("catalog.call-timeout", dice.scale(1000, 10_000) + "ms");
    tight.put("catalog.steady-after", dice.scale(100, 3000) + "ms");
    tight.put("catalog.replace-voter-after", dice.scale(500, 5000) + "ms");
    tight.put("catalog.moves-per-node", Integer.toString(dice.scale(1, 16)));
    tight.put("replication.max-lag", dice.scale(200, 5000) + "ms");
    tight.put("replication.window", dice.scale(500, 100_000) + "B");
    tight.put("replication.catch-up-rate", dice.scale(5000, 500_000) + "B");
    tight.put("routing.leader-wait", dice.scale(1000, 10_000) + "ms");
    tight.put("routing.window", dice.scale(1000, 100_000) + "B");
    return tight;
  }
}
