package dev.suvanto.tests.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.testkit.RealEngine;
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
import java.util.regex.Pattern;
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
 * A test that has a 3.x client, and no other, on one class path with the test kit and the listener.
 * That takes the packaged jar, so this passes under {@code mvn verify} and not under {@code mvn
 * test}.
 */
@Tag("integration")
class OlderClientTest {
  private static final String OLDER = "target/kafka-3/*";

  /** In an application's build, the older client's versions of these can win over ours. */
  private static final Pattern REPLACED =
      Pattern.compile("kafka-clients|zstd-jni|lz4-java|snappy-java|slf4j-api");

  @Test
  void worksBesideTheListenersOwnCopy(@TempDir Path scratch) throws Exception {
    var classPath =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(entry -> !REPLACED.matcher(entry).find())
            .collect(Collectors.joining(File.pathSeparator, OLDER + File.pathSeparator, ""));
    var said = scratch.resolve("said");
    var java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var process =
        new ProcessBuilder(java, "-cp", classPath, Application.class.getName())
            .redirectErrorStream(true)
            .redirectOutput(said.toFile())
            .start();
    try {
      process.waitFor(90, TimeUnit.SECONDS);
    } finally {
      process.destroyForcibly().waitFor();
    }

    assertThat(Files.readString(said))
        .contains("kafka-3/kafka-clients", "read [gzip, snappy, lz4, zstd] up to 16");
  }

  static final class Application {
    public static void main(String[] arguments) throws Exception {
      try (var kit = RealEngine.start()) {
        System.out.println(KafkaProducer.class.getProtectionDomain().getCodeSource().getLocation());
        var address = kit.kafka();
        try (var admin = Admin.create(Map.<String, Object>of("bootstrap.servers", address))) {
          admin.createTopics(List.of(new NewTopic("t", 1, (short) 1))).all().get();
        }
        for (var codec : List.of("gzip", "snappy", "lz4", "zstd")) {
          write(address, codec);
        }
        read(address);
      }
    }

    private static void write(String address, String codec) {
      Map<String, Object> config =
          Map.of("bootstrap.servers", address, "transactional.id", "x", "compression.type", codec);
      try (var producer =
          new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>("t", "aborted"));
        producer.flush();
        producer.abortTransaction();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>("t", codec));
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
        while (values.isEmpty() || consumer.position(partition) < 16) {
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
