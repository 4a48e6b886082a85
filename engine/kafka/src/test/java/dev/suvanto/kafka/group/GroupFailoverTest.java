package dev.suvanto.kafka.group;

import static dev.suvanto.kafka.Served.await;
import static dev.suvanto.kafka.group.Poller.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.engine.Engine;
import dev.suvanto.kafka.Served;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kafka's consumers on three real engines, of which the group's coordinator stops. */
@Tag("integration")
class GroupFailoverTest {
  private static final String NAME = "billing";

  @Test
  void membersKeepTheirGenerationAndPartitions() throws Exception {
    var nodes = startCluster();
    try {
      var any = nodes.get(0);
      var partitions = any.create(NAME, 4);
      var catalog = ((Engine) any.engine()).context().node().catalog();
      until(
          () ->
              catalog.state().topics().stream()
                  .flatMap(topic -> topic.partitions().stream())
                  .allMatch(info -> info.inSync().size() == 3));
      until(() -> catalog.state().nodes().stream().filter(NodeInfo::voter).count() == 3);
      var journal = ((Engine) any.engine()).context().node().groups().classic().journalOf(NAME);
      int leader = catalog.state().partition(journal).orElseThrow().leader();
      var coordinator =
          nodes.stream()
              .filter(
                  node ->
                      await(((Engine) node.engine()).context().node().catalog().started()).nodeId()
                          == leader)
              .findAny()
              .orElseThrow();
      var survivor =
          nodes.stream().filter(node -> !node.equals(coordinator)).findAny().orElseThrow();

      try (var first = new Poller(survivor, NAME);
          var second = new Poller(survivor, NAME)) {
        until(() -> first.owned.size() == 2 && second.owned.size() == 2);
        send(survivor, partitions);
        until(() -> first.committedCount + second.committedCount == 4);
        assertThat(await(survivor.admin().listGroups().all().toCompletionStage()))
            .extracting(GroupListing::groupId)
            .containsExactly(NAME);
        int generation = first.generation;
        first.revoked.clear();
        second.revoked.clear();

        nodes.remove(coordinator);
        coordinator.close();
        send(survivor, partitions);
        until(() -> first.committedCount + second.committedCount == 8);
        assertThat(List.of(first.generation, second.generation)).containsOnly(generation);
        assertThat(Stream.concat(first.revoked.stream(), second.revoked.stream())).isEmpty();
        var offsets =
            survivor.admin().listConsumerGroupOffsets(NAME).partitionsToOffsetAndMetadata();
        assertThat(await(offsets.toCompletionStage()).values())
            .hasSize(4)
            .allMatch(each -> each.offset() == 2);

        second.close();
        until(() -> first.owned.size() == 4);
      }
    } finally {
      for (var node : nodes) {
        node.close();
      }
    }
  }

  /** A send that cannot get through fails with its cause, well before the test's own time is up. */
  private static void send(Served served, List<TopicPartition> partitions) throws Exception {
    try (var producer = served.producer("delivery.timeout.ms", "45000")) {
      for (var partition : partitions) {
        producer.send(new ProducerRecord<>(NAME, partition.partition(), "key", "value")).get();
      }
    }
  }

  private static List<Served> startCluster() throws IOException {
    // Each port is held until its node starts, or an earlier node's listener could be given it.
    var held = new ArrayList<ServerSocket>();
    while (held.size() < 3) {
      held.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    }
    var addresses = held.stream().map(port -> "\"127.0.0.1:" + port.getLocalPort() + "\"").toList();
    var nodes = new ArrayList<Served>();
    for (var address : addresses) {
      held.get(nodes.size()).close();
      nodes.add(
          new Served(
              "suvanto.cluster { address = %s, seeds = %s, found = %s }"
                  .formatted(address, addresses, nodes.isEmpty())));
    }
    nodes.forEach(node -> await(node.engine().ready()));
    return nodes;
  }
}
