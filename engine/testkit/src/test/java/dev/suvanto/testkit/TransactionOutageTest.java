package dev.suvanto.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Durability;
import dev.suvanto.Outgoing;
import dev.suvanto.RefusedException;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** Transactions when machines lose their power, and when some of them stay away. */
class TransactionOutageTest {
  private static final TopicSpec<String, String> BOOKS =
      TopicSpec.of("books", Codec.utf8(), Codec.utf8()).partitions(2);

  private static CompletionStage<Void> write(TestEngine node, String value) {
    var books = node.engine().topic(BOOKS);
    return node.engine()
        .transact(
            tx -> {
              tx.send(books, Outgoing.of("k", value).toPartition(0));
              tx.send(books, Outgoing.of("k", value).toPartition(1));
            });
  }

  private static List<String> read(TestEngine node, TopicSpec<String, String> spec) {
    var values = new ArrayList<String>();
    node.await(
        node.engine()
            .topic(spec)
            .reader()
            .stopAtEnd()
            .forEach(entry -> values.add(entry.value()))
            .done());
    return values;
  }

  @Test
  void diskTopicsGoOnAfterAPowerCutOfAllNodesFromWhichOneNeverReturns() {
    for (int seed = 0; seed < 6; seed++) {
      try (var cluster = SimulatedCluster.start(3, seed)) {
        var node = cluster.node(seed % 3);
        var other = cluster.node((seed + 1) % 3);
        cluster.await(write(node, "first"));
        cluster.awaitSettled();
        cluster.await(write(node, "acknowledged"));
        cluster.await(
            node.engine().transactor("open").begin().send(node.engine().topic(BOOKS), "k", "open"));
        cluster.delay(Duration.ofMillis(1), Duration.ofMillis(3));
        write(node, "under way");
        cluster.advance(Duration.ofMillis(8L * seed));

        cluster.nodes().forEach(ClusterNode::powerCut);
        node.start();
        other.start();
        cluster.advance(Duration.ofMinutes(1));

        node.await(write(node, "after"));
        var values = read(node, BOOKS);
        assertThat(values).doesNotContain("open");
        assertThat(Collections.frequency(values, "under way")).isIn(0, 2);
        assertThat(Collections.frequency(values, "acknowledged")).isEqualTo(2);
        assertThat(Collections.frequency(values, "after")).isEqualTo(2);
        cluster.heal();
        cluster.verifyReplicas();
      }
    }
  }

  @Test
  void withAMemoryTopicTheCoordinatorsWaitForTheNodeThatMayHaveItsDecisions() {
    try (var cluster = SimulatedCluster.start(3, 1)) {
      var fast = TopicSpec.of("fast", Codec.utf8(), Codec.utf8()).durability(Durability.MEMORY);
      cluster.await(cluster.node(0).engine().topic(fast).ready());
      cluster.await(write(cluster.node(0), "first"));
      cluster.awaitSettled();

      cluster.nodes().forEach(ClusterNode::powerCut);
      cluster.node(0).start();
      cluster.node(1).start();
      cluster.advance(Duration.ofMinutes(1));
      assertThat(cluster.leaderOf("__transactions", 0)).isEmpty();

      cluster.heal();
      cluster.awaitSettled();
      cluster.await(write(cluster.node(0), "after"));
    }
  }

  @Test
  void aPartitionThatIsOutOfReachHoldsUpNoTransactionOnOtherTopics() {
    try (var cluster = SimulatedCluster.start(3, 1)) {
      var single = TopicSpec.of("single", Codec.utf8(), Codec.utf8()).setting("replicas", "1");
      cluster.await(cluster.node(0).engine().topic(single).ready());
      var home = cluster.leaderOf("single", 0).orElseThrow();
      var node = cluster.node((cluster.nodes().indexOf(home) + 1) % 3);
      node.await(write(node, "first"));
      cluster.awaitSettled();
      home.crash();
      cluster.advance(Duration.ofMinutes(1));

      assertThatThrownBy(
              () ->
                  node.await(
                      node.engine()
                          .transact(tx -> tx.send(node.engine().topic(single), "k", "lost"))))
          .isInstanceOf(RefusedException.class);
      node.await(write(node, "after"));
      assertThat(read(node, BOOKS)).containsOnly("first", "after").hasSize(4);
    }
  }

  @Test
  void aKafkaClientThatCommitsAfterAPowerCutHasLostNoRecordOfAMemoryTopic() throws Exception {
    var fast =
        TopicSpec.of("fast", Codec.utf8(), Codec.utf8())
            .durability(Durability.MEMORY)
            .setting("flush.ms", "600000");
    try (var test = RealEngine.start()) {
      test.await(test.engine().topic(fast).send("k", "plain"));
      Map<String, Object> config =
          Map.of("bootstrap.servers", test.kafka(), "transactional.id", "client");
      try (var producer =
          new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
        producer.initTransactions();
        producer.beginTransaction();
        for (int i = 0; i < 20; i++) {
          producer.send(new ProducerRecord<>("fast", "sent")).get();
        }
        test.faults().powerCut();
        test.faults().restart();
        producer.commitTransaction();
      }
      assertThat(Collections.frequency(read(test, fast), "sent")).isEqualTo(20);
    }
  }
}
