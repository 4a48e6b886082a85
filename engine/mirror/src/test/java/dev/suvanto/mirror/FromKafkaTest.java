package dev.suvanto.mirror;

import static dev.suvanto.kafka.Served.await;
import static dev.suvanto.mirror.Clusters.entries;
import static dev.suvanto.mirror.Clusters.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Entry;
import dev.suvanto.Suvanto;
import dev.suvanto.kafka.interop.Program;
import dev.suvanto.kafka.interop.RealKafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("integration")
@Timeout(value = 240, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FromKafkaTest {
  private static final String TOPIC = "stock";
  private static final TopicPartition PARTITION = new TopicPartition(TOPIC, 0);
  private static final int ROUNDS = 12;
  private static final int ROUND_RECORDS = 500;

  @TempDir Path scratch;

  /** Copies in small steps, and dies with no clean-up as soon as some have been committed. */
  public static void main(String[] arguments) {
    System.setProperty("suvanto.mirror.commit-interval", "1ms");
    var slow = Mirror.from(arguments[1], TOPIC).client("max.poll.records", "1");
    var run =
        Suvanto.open(Path.of(arguments[0])).run(slow.client("max.partition.fetch.bytes", "1"));
    Awaitility.await()
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofSeconds(90))
        .until(() -> run.status().records() >= 100);
    System.out.println("copying");
    Runtime.getRuntime().halt(0);
  }

  @Test
  void aKilledMirrorResumesOverGapsAndAGroupGoesOnWithNothingSkipped() throws Exception {
    try (var kafka = new RealKafka(scratch, "log.cleaner.backoff.ms=100");
        var admin = Admin.create(Map.of("bootstrap.servers", kafka.address()))) {
      var configs = Map.of("cleanup.policy", "compact", "segment.ms", "100");
      var topic = new NewTopic(TOPIC, 1, (short) 1).configs(configs);
      admin.createTopics(List.of(topic)).all().get();
      fill(kafka, admin);
      var expected = read(kafka);
      int handled = expected.size() / 3;
      var position = new OffsetAndMetadata(expected.get(handled - 1).offset() + 1);
      admin.alterConsumerGroupOffsets("billing", Map.of(PARTITION, position)).all().get();

      var data = scratch.resolve("data");
      var command = Program.java(getClass().getName(), data.toString(), kafka.address());
      try (var killed = new Program(scratch, "", command)) {
        killed.awaitSaying("copying");
      }

      try (var engine = Suvanto.open(data)) {
        var run = engine.run(Mirror.from(kafka.address(), "*").once());
        await(run.done());

        assertThat(run.status().records()).isBetween(1L, expected.size() - 100L);
        assertThat(entries(engine, text(TOPIC)).stream().map(FromKafkaTest::line))
            .containsExactlyElementsOf(expected.stream().map(FromKafkaTest::line).toList());
        assertThat(Clusters.rest(engine, TOPIC, "billing"))
            .isEqualTo(expected.stream().skip(handled).map(ConsumerRecord::value).toList());
        assertThat(await(engine.admin().describeTopic(TOPIC)).topic().settings())
            .containsEntry("cleanup.policy", "compact");
      }
    }
  }

  /** Leaves a compacted start, and then a tail that the cleaner may not touch. */
  private static void fill(RealKafka kafka, Admin admin) throws Exception {
    var configs =
        Map.<String, Object>of(
            "bootstrap.servers", kafka.address(), "transactional.id", "filler", "batch.size", 1024);
    try (var producer =
        new KafkaProducer<>(configs, new StringSerializer(), new StringSerializer())) {
      producer.initTransactions();
      write(producer, 0);
      Awaitility.await()
          .atMost(Duration.ofSeconds(60))
          .until(
              () -> {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(TOPIC, "roll" + System.nanoTime(), "on"));
                producer.commitTransaction();
                return read(kafka).stream().filter(each -> each.key().startsWith("hot")).count()
                    < ROUND_RECORDS;
              });
      var lag = new ConfigEntry("min.compaction.lag.ms", "3600000");
      var change = List.of(new AlterConfigOp(lag, AlterConfigOp.OpType.SET));
      var topic = new ConfigResource(ConfigResource.Type.TOPIC, TOPIC);
      admin.incrementalAlterConfigs(Map.of(topic, change)).all().get();
      write(producer, ROUNDS);
    }
  }

  /** Every third transaction is aborted. Among the first ones, every third record is replaced. */
  private static void write(KafkaProducer<String, String> producer, int firstRound) {
    for (int round = firstRound; round < firstRound + ROUNDS; round++) {
      boolean aborted = round % 3 == 1;
      producer.beginTransaction();
      for (int i = 0; i < ROUND_RECORDS; i++) {
        var key = firstRound == 0 && i % 3 == 0 ? "hot" + i % 2 : round + "/" + i;
        producer.send(new ProducerRecord<>(TOPIC, key, aborted ? "aborted" : round + "/" + i));
      }
      producer.flush();
      if (aborted) {
        producer.abortTransaction();
      } else {
        producer.commitTransaction();
      }
    }
  }

  private static List<ConsumerRecord<String, String>> read(RealKafka kafka) {
    var configs =
        Map.<String, Object>of(
            "bootstrap.servers",
            kafka.address(),
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            20);
    try (var consumer =
        new KafkaConsumer<>(configs, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(PARTITION));
      long end = consumer.endOffsets(List.of(PARTITION)).get(PARTITION);
      var records = new ArrayList<ConsumerRecord<String, String>>();
      while (consumer.position(PARTITION) < end) {
        consumer.poll(Duration.ofMillis(20)).forEach(records::add);
      }
      return records;
    }
  }

  private static String line(Entry<String, String> entry) {
    return entry.timestampMs() + " " + entry.key() + " " + entry.value();
  }

  private static String line(ConsumerRecord<String, String> record) {
    return record.timestamp() + " " + record.key() + " " + record.value();
  }
}
