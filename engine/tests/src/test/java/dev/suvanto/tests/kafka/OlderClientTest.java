package dev.suvanto.tests.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Suvanto;
import dev.suvanto.kafka.KafkaListener;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * An application that has a 3.x client, and no other, on one class path with the listener. That
 * takes the packaged jar, so this passes under {@code mvn verify} and not under {@code mvn test}.
 */
@Tag("integration")
class OlderClientTest {
  private static final String OLDER = "target/kafka-3/kafka-clients.jar";

  @Test
  void worksBesideTheListenersOwnCopy(@TempDir Path scratch) throws Exception {
    var classPath =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(entry -> !entry.contains("kafka-clients"))
            .collect(Collectors.joining(File.pathSeparator, OLDER + File.pathSeparator, ""));
    var said = scratch.resolve("said");
    var java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var process =
        new ProcessBuilder(
                java,
                "-cp",
                classPath,
                Application.class.getName(),
                scratch.resolve("data").toString())
            .redirectErrorStream(true)
            .redirectOutput(said.toFile())
            .start();
    try {
      process.waitFor(90, TimeUnit.SECONDS);
    } finally {
      process.destroyForcibly().waitFor();
    }

    assertThat(Files.readString(said)).contains("Kafka version: 3.", "read [committed] up to 4");
  }

  static final class Application {
    public static void main(String[] arguments) throws Exception {
      try (var engine = Suvanto.open(Path.of(arguments[0]))) {
        var address = KafkaListener.start(engine, "127.0.0.1:0").bootstrapServers();
        try (var admin = Admin.create(Map.<String, Object>of("bootstrap.servers", address))) {
          admin.createTopics(List.of(new NewTopic("t", 1, (short) 1))).all().get();
        }
        write(address);
        read(address);
      }
    }

    private static void write(String address) {
      Map<String, Object> config =
          Map.of("bootstrap.servers", address, "transactional.id", "x", "compression.type", "lz4");
      try (var producer =
          new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>("t", "aborted"));
        producer.flush();
        producer.abortTransaction();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>("t", "committed"));
        producer.commitTransaction();
      }
    }

    private static void read(String address) {
      Map<String, Object> config =
          Map.of(
              "bootstrap.servers",
              address,
              "group.id",
              "g",
              "isolation.level",
              "read_committed",
              "auto.offset.reset",
              "earliest");
      var partition = new TopicPartition("t", 0);
      try (var consumer =
          new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
        consumer.subscribe(List.of("t"));
        var values = new ArrayList<String>();
        while (values.isEmpty() || consumer.position(partition) < 4) {
          consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
        }
        consumer.commitSync();
        System.out.println(
            "read "
                + values
                + " up to "
                + consumer.committed(Set.of(partition)).get(partition).offset());
      }
    }
  }
}
