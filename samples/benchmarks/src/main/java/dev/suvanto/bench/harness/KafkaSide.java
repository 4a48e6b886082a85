package dev.suvanto.bench.harness;

import static java.util.stream.Collectors.toMap;

import dev.suvanto.Durability;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.jspecify.annotations.Nullable;

/** A fresh broker and Kafka's own clients, with the settings that suit them best. */
public final class KafkaSide implements AutoCloseable {
  public static final int THROUGHPUT_LINGER_MS = 10;

  private static final Duration POLL = Duration.ofMillis(100);

  private final List<String> addresses;
  private final List<Broker> brokers;
  private final @Nullable ChildJvm suvanto;
  private final Admin admin;
  private int topics;

  public KafkaSide(Method method) throws IOException, InterruptedException {
    this(method, 1, Map.of());
  }

  /** Every topic gets a replica on each broker. */
  public KafkaSide(Method method, int nodes, Map<String, String> settings)
      throws IOException, InterruptedException {
    addresses = Loopback.freeAddresses(nodes);
    brokers = Broker.start(method, addresses, settings);
    suvanto = null;
    admin = Admin.create(clientSettings());
  }

  private KafkaSide(String address, ChildJvm suvanto) {
    this.suvanto = suvanto;
    addresses = List.of(address);
    brokers = List.of();
    admin = Admin.create(clientSettings());
  }

  /** The same clients, with a Suvanto node in the broker's place, also in a JVM of its own. */
  public static KafkaSide onSuvanto(Method method) throws IOException, InterruptedException {
    var address = Loopback.freeAddresses(1).get(0);
    var settings = "suvanto.kafka.listen = \"" + address + "\"";
    return new KafkaSide(address, SuvantoCluster.launch(method.newDirectory(), settings));
  }

  /** The settings of a topic under which Kafka's acknowledgement means the same. */
  public static Map<String, String> settingsFor(Durability durability) {
    return durability == Durability.DISK ? Map.of("flush.messages", "1") : Map.of();
  }

  public Broker broker(int index) {
    return brokers.get(index);
  }

  public Map<String, Object> clientSettings() {
    return Map.of(
        "bootstrap.servers",
        String.join(",", addresses),
        "send.buffer.bytes",
        Broker.SOCKET_BUFFER_BYTES,
        "receive.buffer.bytes",
        Broker.SOCKET_BUFFER_BYTES,
        "enable.metrics.push",
        false);
  }

  public Admin admin() {
    return admin;
  }

  /**
   * Gives the name of a new topic once each partition serves. A producer whose first batch finds no
   * leader, while its second does, retries the first for ever.
   */
  public String createTopic(Map<String, String> settings)
      throws ExecutionException, InterruptedException {
    return createTopic(SuvantoSide.PARTITIONS, settings);
  }

  public String createTopic(int partitions, Map<String, String> settings)
      throws ExecutionException, InterruptedException {
    var name = requestTopic(partitions, settings);
    var ends =
        partitionsOf(name, partitions).stream()
            .collect(toMap(partition -> partition, partition -> OffsetSpec.latest()));
    while (true) {
      try {
        admin.listOffsets(ends).all().get();
        return name;
      } catch (ExecutionException e) {
        if (!(e.getCause() instanceof RetriableException)) {
          throw e;
        }
        Thread.sleep(POLL.toMillis());
      }
    }
  }

  /** Gives the name of a new topic as soon as the controller has it. */
  public String requestTopic(int partitions, Map<String, String> settings)
      throws ExecutionException, InterruptedException {
    var name = "topic" + ++topics;
    var configs = new HashMap<>(settings);
    if (suvanto != null && !settings.containsKey("flush.messages")) {
      configs.put("durability", "memory");
    }
    admin
        .createTopics(
            List.of(new NewTopic(name, partitions, (short) addresses.size()).configs(configs)))
        .all()
        .get();
    return name;
  }

  /** Returns once its files are gone, so that writing them back cannot slow the next round. */
  public void deleteTopic(String name)
      throws ExecutionException, InterruptedException, IOException {
    admin.deleteTopics(List.of(name)).all().get();
    for (var broker : brokers) {
      while (holds(broker, name)) {
        Thread.sleep(POLL.toMillis());
      }
    }
  }

  private static boolean holds(Broker broker, String topic) throws IOException {
    try (var folders = Files.list(broker.logs())) {
      return folders.anyMatch(folder -> folder.getFileName().toString().startsWith(topic + "-"));
    }
  }

  public KafkaProducer<Long, byte[]> producer(int lingerMs) {
    return producer(lingerMs, Map.of());
  }

  public KafkaProducer<Long, byte[]> producer(int lingerMs, Map<String, Object> extra) {
    var settings = new HashMap<>(clientSettings());
    settings.putAll(
        Map.of(
            "batch.size", 262_144, "linger.ms", lingerMs, "acks", "all", "retry.backoff.ms", 10));
    settings.putAll(extra);
    return new KafkaProducer<>(settings, new LongSerializer(), new ByteArraySerializer());
  }

  public KafkaConsumer<Long, byte[]> consumer(Map<String, Object> extra) {
    var settings = new HashMap<>(clientSettings());
    settings.putAll(Map.of("max.poll.records", 10_000, "auto.offset.reset", "earliest"));
    settings.putAll(extra);
    return new KafkaConsumer<>(settings, new LongDeserializer(), new ByteArrayDeserializer());
  }

  /** Returns at the last acknowledgement. A null time is the producer's own. */
  public static void send(
      KafkaProducer<Long, byte[]> producer, String topic, Records records, @Nullable Long timeMs) {
    sendTimed(producer, topic, records, index -> timeMs);
  }

  /** As {@link #send}, with a time for each record's index. */
  public static void sendTimed(
      KafkaProducer<Long, byte[]> producer,
      String topic,
      Records records,
      IntFunction<? extends @Nullable Long> timesMs) {
    var failure = new AtomicReference<Exception>();
    Callback note =
        (stored, exception) -> {
          if (exception != null) {
            failure.set(exception);
          }
        };
    for (int i = 0; i < records.count(); i++) {
      producer.send(
          new ProducerRecord<>(topic, null, timesMs.apply(i), records.key(i), records.value(i)),
          note);
    }
    producer.flush();
    if (failure.get() != null) {
      throw new IllegalStateException("Kafka failed a send", failure.get());
    }
  }

  /** A new topic that holds the records. */
  public String fill(Records records, Map<String, String> settings)
      throws ExecutionException, InterruptedException {
    var topic = createTopic(settings);
    try (var producer = producer(THROUGHPUT_LINGER_MS)) {
      send(producer, topic, records, null);
    }
    return topic;
  }

  public static List<TopicPartition> partitionsOf(String topic) {
    return partitionsOf(topic, SuvantoSide.PARTITIONS);
  }

  public static List<TopicPartition> partitionsOf(String topic, int count) {
    return IntStream.range(0, count).mapToObj(index -> new TopicPartition(topic, index)).toList();
  }

  /** Reads from the start, with no group, until it has {@code count} records. */
  public static Tally read(KafkaConsumer<Long, byte[]> consumer, String topic, long count) {
    var tally = new Tally();
    consumer.assign(partitionsOf(topic));
    consumer.seekToBeginning(partitionsOf(topic));
    int emptyPolls = 0;
    while (tally.count() < count && emptyPolls < 100) {
      var polled = consumer.poll(POLL);
      emptyPolls = polled.isEmpty() ? emptyPolls + 1 : 0;
      polled.forEach(record -> tally.add(record.key(), record.value()));
    }
    return tally;
  }

  @Override
  public void close() throws IOException {
    admin.close(Duration.ZERO);
    if (suvanto != null) {
      suvanto.close();
    }
    for (var broker : brokers) {
      broker.close();
    }
  }
}
