package dev.suvanto.kafka;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.engine.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A real engine with a listener on loopback, and Kafka's clients for it, which close with it. */
public final class Served implements AutoCloseable {
  private final Path directory;
  private final Suvanto engine;
  private final Deque<Runnable> clients = new ArrayDeque<>();
  private Admin admin;

  /** Each setting is a line of configuration. */
  public Served(String... settings) {
    try {
      directory = Files.createTempDirectory("suvanto-kafka");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    engine =
        Suvanto.open(
            directory,
            ConfigFactory.parseString(
                "suvanto.kafka.listen = \"127.0.0.1:0\"\n" + String.join("\n", settings)));
  }

  public static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  public Suvanto engine() {
    return engine;
  }

  public String address() {
    return KafkaListener.of(engine).orElseThrow().bootstrapServers();
  }

  /** A client's configuration, from names and values in turn. */
  public Map<String, Object> config(String... pairs) {
    var config = new HashMap<String, Object>();
    config.put("bootstrap.servers", address());
    config.put("retry.backoff.ms", "10");
    config.put("metric.reporters", "");
    for (int i = 0; i < pairs.length; i += 2) {
      config.put(pairs[i], pairs[i + 1]);
    }
    return config;
  }

  public synchronized Admin admin() {
    if (admin == null) {
      admin = Admin.create(config());
      clients.push(() -> admin.close(Duration.ZERO));
    }
    return admin;
  }

  public synchronized KafkaProducer<String, String> producer(String... pairs) {
    var producer =
        new KafkaProducer<>(config(pairs), new StringSerializer(), new StringSerializer());
    clients.push(() -> producer.close(Duration.ZERO));
    return producer;
  }

  /** Starts at the oldest record, and does not wait long for more. */
  public synchronized KafkaConsumer<String, String> consumer(String... pairs) {
    var config = config(pairs);
    config.putIfAbsent("auto.offset.reset", "earliest");
    config.putIfAbsent("fetch.max.wait.ms", "50");
    var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    clients.push(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
    return consumer;
  }

  /** Creates a topic through Kafka's client, with configs as names and values in turn. */
  public List<TopicPartition> create(String topic, int partitions, String... pairs) {
    var configs = new HashMap<String, String>();
    for (int i = 0; i < pairs.length; i += 2) {
      configs.put(pairs[i], pairs[i + 1]);
    }
    var wanted = new NewTopic(topic, Optional.of(partitions), Optional.empty()).configs(configs);
    await(admin().createTopics(List.of(wanted)).all().toCompletionStage());
    return IntStream.range(0, partitions)
        .mapToObj(index -> new TopicPartition(topic, index))
        .toList();
  }

  /** Creates a topic of one partition, unless it exists. */
  public void ensure(String topic) {
    var catalog = ((Engine) engine).context().node().catalog();
    await(catalog.ensureTopic(topic, 1, Map.of()));
  }

  /** All that a consumer with no group finds in these partitions, up to their ends. */
  public List<ConsumerRecord<String, String>> read(
      List<TopicPartition> partitions, String... pairs) {
    var consumer = consumer(pairs);
    consumer.assign(partitions);
    var ends = consumer.endOffsets(partitions);
    var records = new ArrayList<ConsumerRecord<String, String>>();
    while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
      consumer.poll(Duration.ofMillis(20)).forEach(records::add);
    }
    return records;
  }

  @Override
  public void close() throws IOException {
    clients.forEach(Runnable::run);
    await(engine.closeAsync());
    try (var files = Files.walk(directory)) {
      for (var file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
