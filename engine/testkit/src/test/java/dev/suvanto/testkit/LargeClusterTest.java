package dev.suvanto.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Outgoing;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.NodeDescription;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Placement and failover with whole engines: Raft, links and replication, all simulated. */
class LargeClusterTest {
  private static final int TOPICS_PER_NODE = 5;
  private static final int PARTITIONS = 100;
  private static final int KEYS = 1000;

  @Test
  void tenNodesWithFiveThousandPartitions() {
    placesAndFailsOver(10);
  }

  @Test
  @Tag("soak")
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void aHundredNodesWithFiftyThousandPartitions() {
    placesAndFailsOver(100);
  }

  private static void placesAndFailsOver(int size) {
    try (var cluster = SimulatedCluster.start(size, 1)) {
      var engine = cluster.node(size - 1).engine();
      IntStream.range(0, TOPICS_PER_NODE * size)
          .mapToObj(topic -> engine.admin().createTopic("t" + topic, PARTITIONS, Map.of()))
          .toList()
          .forEach(cluster::await);
      cluster.awaitSettled();
      var before = cluster.await(engine.admin().listNodes());
      assertThat(before)
          .hasSize(size)
          .allSatisfy(
              node -> {
                assertThat(node.replicas()).isBetween(1500, 1510);
                assertThat(node.leaders()).isBetween(499, 502);
              });
      var topic = engine.topic(TopicSpec.of("t0", Codec.int32(), Codec.int32()));
      cluster.await(topic.sendAll(records(0)));

      // The founder, which leads the catalog too.
      var crashedAt = cluster.now();
      cluster.node(0).crash();
      cluster.await(topic.sendAll(records(KEYS)));

      assertThat(Duration.between(crashedAt, cluster.now())).isLessThan(Duration.ofSeconds(3));
      var after = cluster.await(engine.admin().listNodes());
      assertThat(after.get(0).leaders()).isZero();
      assertThat(leaders(after)).isEqualTo(leaders(before));
      var read = new ArrayList<Integer>();
      cluster.await(topic.reader().stopAtEnd().forEach(entry -> read.add(entry.value())).done());
      assertThat(read.stream().sorted()).isEqualTo(IntStream.range(0, 2 * KEYS).boxed().toList());
    }
  }

  private static int leaders(List<NodeDescription> nodes) {
    return nodes.stream().mapToInt(NodeDescription::leaders).sum();
  }

  private static List<Outgoing<Integer, Integer>> records(int first) {
    return IntStream.range(first, first + KEYS).mapToObj(key -> Outgoing.of(key, key)).toList();
  }
}
