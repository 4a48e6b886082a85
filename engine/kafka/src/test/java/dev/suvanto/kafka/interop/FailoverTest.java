package dev.suvanto.kafka.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.admin.NodeDescription;
import dev.suvanto.kafka.RawClient;
import dev.suvanto.kafka.Requests;
import dev.suvanto.kafka.Served;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kafka's clients on three nodes: this JVM's, and two in processes of their own. */
@Tag("integration")
class FailoverTest {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final int PARTITIONS = 6;

  @TempDir Path scratch;
  private final List<Program> others = new ArrayList<>();
  private Served served;

  /** One of the other nodes. */
  public static void main(String[] arguments) {
    var engine = Suvanto.open(Path.of(arguments[0]), ConfigFactory.parseString(arguments[1]));
    Served.await(engine.whenClosed());
  }

  private void start(String... listeners) throws IOException {
    var addresses = Program.freeAddresses(3).stream().map(address -> '"' + address + '"').toList();
    served = new Served(member(addresses, 0));
    for (int node = 1; node < 3; node++) {
      var settings =
          member(addresses, node) + "suvanto.kafka.listen = \"" + listeners[node - 1] + '"';
      var directory = scratch.resolve("node" + node).toString();
      others.add(new Program(scratch, "", Program.java(getClass().getName(), directory, settings)));
    }
    var admin = served.engine().admin();
    await()
        .atMost(PATIENCE)
        .until(
            () ->
                Served.await(admin.listNodes()).stream().filter(NodeDescription::voter).count()
                    == 3);
  }

  private static String member(List<String> addresses, int node) {
    return "suvanto.cluster { address = %s, seeds = %s, found = %s }%n"
        .formatted(addresses.get(node), addresses, node == 0);
  }

  @AfterEach
  void stop() throws IOException {
    served.close();
    others.forEach(Program::close);
  }

  private List<TopicPartitionInfo> describe(String topic) throws Exception {
    return served
        .admin()
        .describeTopics(List.of(topic))
        .allTopicNames()
        .get()
        .get(topic)
        .partitions();
  }

  private List<TopicPartition> createInSync(String topic) {
    var partitions = served.create(topic, PARTITIONS);
    await()
        .atMost(PATIENCE)
        .until(() -> describe(topic).stream().allMatch(each -> each.isr().size() == 3));
    return partitions;
  }

  private static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  @Test
  void nothingIsLostRepeatedOrReorderedWhenALeaderIsKilled() throws Exception {
    start("127.0.0.1:0", "127.0.0.1:0");
    await()
        .atMost(PATIENCE)
        .until(() -> served.admin().describeCluster().nodes().get().size() == 3);
    var plain = createInSync("plain");
    var atomic = createInSync("atomic");
    assertThat(describe("plain").stream().map(each -> each.leader().id()).distinct()).hasSize(3);
    for (Node node : served.admin().describeCluster().nodes().get()) {
      try (var client = new RawClient(node.host() + ":" + node.port())) {
        assertThat(Requests.store(client, "plain", new byte[0]))
            .isEqualTo(
                describe("plain").get(0).leader().id() == node.id()
                    ? Errors.INVALID_RECORD
                    : Errors.NOT_LEADER_OR_FOLLOWER);
      }
    }
    int rounds = 60;
    var seen =
        CompletableFuture.supplyAsync(
            () -> follow(plain, rounds * PARTITIONS), task -> new Thread(task).start());
    var idempotent = served.producer("linger.ms", "0");
    var transactional = served.producer("transactional.id", "x");
    transactional.initTransactions();
    var sends = new ArrayList<Future<RecordMetadata>>();

    for (int round = 0; round < rounds; round++) {
      transactional.beginTransaction();
      for (int partition = 0; partition < PARTITIONS; partition++) {
        sends.add(idempotent.send(new ProducerRecord<>("plain", partition, "k", "" + round)));
        transactional.send(new ProducerRecord<>("atomic", partition, "k", "" + round));
      }
      if (round == rounds / 2) {
        others.get(0).close();
      }
      transactional.commitTransaction();
    }

    for (int i = 0; i < sends.size(); i++) {
      assertThat(sends.get(i).get().offset()).isEqualTo(i / PARTITIONS);
    }
    assertThat(seen.get().values()).hasSize(PARTITIONS).containsOnly(numbers(rounds));
    for (var partition : atomic) {
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(served.read(List.of(partition), "isolation.level", "read_committed"))
                      .extracting(ConsumerRecord::value)
                      .isEqualTo(numbers(rounds)));
    }
    assertThat(served.admin().describeCluster().nodes().get()).hasSize(2);
  }

  private Map<Integer, List<String>> follow(List<TopicPartition> partitions, int count) {
    var consumer = served.consumer("auto.offset.reset", "none");
    consumer.assign(partitions);
    partitions.forEach(each -> consumer.seek(each, 0));
    var seen = new HashMap<Integer, List<String>>();
    for (int left = count; left > 0; ) {
      for (var record : consumer.poll(PATIENCE)) {
        seen.computeIfAbsent(record.partition(), first -> new ArrayList<>()).add(record.value());
        left--;
      }
    }
    return seen;
  }

  @Test
  void oneListenerStandsInForLeadersThatHaveNone() throws Exception {
    start("", "");
    var partitions = createInSync("t");
    var producer = served.producer();

    for (int partition = 0; partition < PARTITIONS; partition++) {
      producer.send(new ProducerRecord<>("t", partition, "k", "" + partition)).get();
    }

    assertThat(served.admin().describeCluster().nodes().get()).hasSize(1);
    assertThat(served.read(partitions))
        .extracting(ConsumerRecord::value)
        .containsExactlyInAnyOrderElementsOf(numbers(PARTITIONS));
  }
}
