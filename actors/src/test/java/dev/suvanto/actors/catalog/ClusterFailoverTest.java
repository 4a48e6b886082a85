package dev.suvanto.actors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ClusterFailoverTest {
  private static List<PartitionInfo> partitions(CatalogCluster.Host host) {
    return host.state().topics().stream().flatMap(topic -> topic.partitions().stream()).toList();
  }

  private static void awaitCalm(CatalogCluster cluster) {
    cluster.until(
        "every partition has three in sync and its preferred leader",
        () ->
            cluster.running().stream()
                .flatMap(host -> partitions(host).stream())
                .allMatch(
                    at ->
                        at.inSync().size() == 3
                            && at.replicas().size() == 3
                            && at.leader() == at.preferred()));
  }

  private static CatalogCluster serving(long seed, int nodes) {
    var cluster = new CatalogCluster(seed);
    cluster.wires.delay(Duration.ZERO, Duration.ofMillis(3));
    cluster.grow(nodes).await(cluster.host(2).catalog.createTopic("orders", 12, Map.of()));
    cluster.scheduler.advance(Duration.ofSeconds(5));
    awaitCalm(cluster);
    return cluster;
  }

  @Property(tries = 12, seed = "1")
  void whicheverNodeIsKilledOthersLeadWithinThreeSeconds(@ForAll long seed) {
    var cluster = serving(seed, seed % 2 == 0 ? 3 : 6);
    for (var victim : cluster.running()) {
      int id = victim.id();
      cluster.scheduler.advance(Duration.ofMillis(cluster.scheduler.random().nextInt(1_000)));
      victim.kill();

      var gap =
          cluster.until(
              "all know of new leaders",
              () ->
                  cluster.running().stream()
                      .flatMap(host -> partitions(host).stream())
                      .allMatch(at -> at.hasLeader() && !at.inSync().contains(id)));

      assertThat(gap).isLessThan(Duration.ofMillis(2_600));
      victim.start();
      awaitCalm(cluster);
    }
  }

  @Test
  void aHundredNodesFailOverTogether() {
    var cluster = new CatalogCluster(3).grow(100);
    cluster.await(cluster.host(100).catalog.createTopic("orders", 100, Map.of()));
    cluster.scheduler.advance(Duration.ofSeconds(1));
    cluster.host(1).kill();

    var gap =
        cluster.until(
            "all know",
            () -> cluster.running().stream().allMatch(host -> host.state().load(1).leaders() == 0));

    assertThat(gap).isLessThan(Duration.ofMillis(2_600));
    cluster.scheduler.advance(Duration.ofSeconds(5));
    assertThat(cluster.host(100).state().nodes()).filteredOn(NodeInfo::up).hasSize(99);
  }

  @Property(tries = 6, seed = "2")
  void aCleanStopLeavesNothingToFailOver(@ForAll long seed) {
    var cluster = serving(seed, 3);
    for (var leaving : cluster.running()) {
      int id = leaving.id();
      long beganMs = cluster.scheduler.clock().monotonicMs();

      cluster.await(leaving.catalog.handOver());
      assertThat(partitions(leaving)).allMatch(at -> at.hasLeader() && at.leader() != id);
      leaving.stopCleanly();
      cluster.await(cluster.running().get(0).catalog.createTopic("after-" + id, 1, Map.of()));

      assertThat(cluster.scheduler.clock().monotonicMs() - beganMs).isLessThan(1_000);
      leaving.start();
    }
    awaitCalm(cluster);
  }
}
