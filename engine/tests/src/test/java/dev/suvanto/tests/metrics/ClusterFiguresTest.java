package dev.suvanto.tests.metrics;

import static dev.suvanto.metrics.Metric.CLUSTER_UNDER_REPLICATED;
import static dev.suvanto.metrics.Metric.GROUP_LAG;
import static dev.suvanto.metrics.Metric.HEALTH;
import static dev.suvanto.metrics.Metric.NODES;
import static dev.suvanto.metrics.Metric.PARTITIONS_LED;
import static dev.suvanto.metrics.Metric.PIPELINE_READ;
import static dev.suvanto.metrics.Metric.PIPELINE_TASKS;
import static dev.suvanto.metrics.Metric.TOPIC_IN_SYNC;
import static dev.suvanto.metrics.Metric.TOPIC_SIZE;
import static dev.suvanto.metrics.Metric.WRITTEN_RECORDS;
import static dev.suvanto.tests.metrics.Figures.text;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Start;
import dev.suvanto.metrics.Health;
import dev.suvanto.metrics.Metric;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.testkit.ClusterNode;
import dev.suvanto.testkit.SimulatedCluster;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Sums over a cluster's nodes count everything once, wherever its leaders are. */
class ClusterFiguresTest {
  private final SimulatedCluster cluster = SimulatedCluster.start(3, 1);

  @AfterEach
  void stop() {
    cluster.close();
  }

  private List<Double> values(Metric metric, String... labels) {
    return cluster.nodes().stream()
        .filter(ClusterNode::isRunning)
        .flatMap(node -> Figures.of(node).values(metric, labels).stream())
        .toList();
  }

  private double sum(Metric metric, String... labels) {
    return values(metric, labels).stream().mapToDouble(Double::doubleValue).sum();
  }

  private void send(ClusterNode node, int records) {
    var orders = node.engine().topic(text("orders").partitions(3));
    for (int i = 0; i < records; i++) {
      cluster.await(orders.send("key-" + i, "value"));
    }
  }

  private static Health health(ClusterNode node) {
    return node.engine().metrics().health();
  }

  @Test
  void leadersAndCoordinatorsThatMoveAreCountedOnce() {
    send(cluster.node(0), 12);
    cluster.await(cluster.node(0).engine().admin().resetGroup("mail", "orders", Start.oldest()));
    double partitions = sum(PARTITIONS_LED);
    assertThat(partitions).isEqualTo(3 + 8);
    assertThat(sum(WRITTEN_RECORDS)).isEqualTo(12);
    assertThat(values(TOPIC_SIZE, "orders")).hasSize(3).allMatch(size -> size > 0);

    for (var node : cluster.nodes()) {
      node.crash();
      cluster.advance(ofSeconds(30));
      assertThat(values(GROUP_LAG, "mail")).containsExactly(12.0);
      assertThat(sum(PARTITIONS_LED)).isEqualTo(partitions);
      assertThat(values(CLUSTER_UNDER_REPLICATED)).containsOnly(partitions);
      assertThat(values(TOPIC_IN_SYNC, "orders")).containsOnly(2.0);
      assertThat(values(NODES, "unreachable")).containsOnly(1.0);
      node.start();
      cluster.awaitSettled();
      assertThat(values(GROUP_LAG, "mail")).containsExactly(12.0);
      assertThat(sum(CLUSTER_UNDER_REPLICATED)).isZero();
    }
    assertThat(sum(WRITTEN_RECORDS)).as("copies are not writes").isZero();
  }

  @Test
  void aTaskThatMovesDoesNotBringItsCounts() {
    send(cluster.node(0), 12);
    var pipeline = Pipeline.named("copy").from(text("orders").partitions(3)).to(text("copies"));
    var first = cluster.node(0).engine().run(pipeline);
    cluster.await(first.caughtUp());
    var second = cluster.node(1).engine().run(pipeline);
    cluster.advance(ofSeconds(30));
    send(cluster.node(2), 6);
    cluster.await(second.caughtUp());
    cluster.advance(ofSeconds(1));

    assertThat(values(PIPELINE_READ, "copy")).hasSize(2).allMatch(read -> read > 0);
    assertThat(sum(PIPELINE_READ, "copy")).isEqualTo(18);
    assertThat(values(PIPELINE_TASKS, "copy", "running")).containsExactly(3.0);
  }

  @Test
  void aNodeThatIsCutOffSaysSoAndStillAnswers() {
    send(cluster.node(0), 12);
    cluster.await(cluster.node(0).engine().admin().resetGroup("mail", "orders", Start.oldest()));
    for (var node : cluster.nodes()) {
      cluster.partition(node);
      cluster.awaitUntil(() -> health(node) == Health.NO_QUORUM);
      cluster.advance(ofSeconds(10));

      var begun = cluster.now();
      assertThat(Figures.of(node).value(HEALTH, "no_quorum")).isEqualTo(1);
      assertThat(cluster.now()).isBeforeOrEqualTo(begun.plusSeconds(2));
      assertThat(sum(HEALTH, "ready")).isEqualTo(2);
      assertThat(sum(PARTITIONS_LED)).as("it leads nothing any more").isEqualTo(3 + 8);
      assertThat(values(GROUP_LAG, "mail")).containsExactly(12.0);
      cluster.healNetwork();
      cluster.awaitSettled();
      assertThat(health(node)).isEqualTo(Health.READY);
    }
  }

  @Test
  void aNodeThatHasBeenRemovedIsNotLive() {
    var removed = cluster.addNode();
    cluster.awaitSettled();
    int id = removed.id().orElseThrow();
    cluster.partition(removed);
    cluster.advance(ofSeconds(30));
    cluster.await(cluster.node(0).engine().admin().removeNode(id, false));
    cluster.healNetwork();
    cluster.advance(ofSeconds(30));

    assertThat(health(removed)).isEqualTo(Health.DOWNED);
  }

  @Test
  void aNodeWithoutItsClusterIsLiveButNotReady() {
    cluster.nodes().forEach(ClusterNode::crash);
    cluster.node(0).start();
    cluster.advance(ofSeconds(30));

    assertThat(health(cluster.node(0))).isEqualTo(Health.STARTING).matches(Health::isLive);
    assertThat(Figures.of(cluster.node(0)).value(HEALTH, "starting")).isEqualTo(1);
  }
}
