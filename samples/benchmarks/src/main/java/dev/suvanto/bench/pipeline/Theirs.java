package dev.suvanto.bench.pipeline;

import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Sample;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers;

/**
 * What an operation builds Kafka Streams' topology from. The clock runs from its first poll that
 * brings records to its last, which leaves out its start, its last commit and the wait for that.
 */
record Theirs(StreamsBuilder builder, String leftTopic, String rightTopic, String output) {
  private static final Duration COMMIT = Duration.ofSeconds(1);
  private static final Duration LOOK = Duration.ofMillis(200);
  private static final Duration STALLED = Duration.ofMinutes(2);
  private static final int WARM_UPS = 2;
  private static final Map<String, String> KEPT = Map.of("retention.ms", "-1");

  KStream<Long, byte[]> left() {
    return builder.stream(leftTopic, Consumed.with(Serdes.Long(), Serdes.ByteArray()));
  }

  KStream<Long, byte[]> right() {
    return builder.stream(rightTopic);
  }

  KTable<Long, byte[]> leftTable() {
    return builder.table(leftTopic);
  }

  KTable<Long, byte[]> rightTable() {
    return builder.table(rightTopic);
  }

  void bytes(KStream<Long, byte[]> results) {
    results.to(output);
  }

  void numbers(KStream<Long, Long> results) {
    results.to(output, Produced.with(Serdes.Long(), Serdes.Long()));
  }

  /** The keys have the serde that the aggregate gave them. */
  void windows(KTable<Windowed<Long>, Long> results) {
    results.toStream().to(output, Produced.valueSerde(Serdes.Long()));
  }

  static KafkaSide startBroker(Method method) throws IOException, InterruptedException {
    return new KafkaSide(
        method,
        1,
        Map.of(
            "transaction.state.log.replication.factor", "1",
            "transaction.state.log.min.isr", "1",
            "transaction.state.log.num.partitions", "1"));
  }

  static double measure(KafkaSide side, Operation.Trial trial) throws Exception {
    var left = fill(side, trial.left());
    var right = fill(side, trial.right());
    return trial.method().median(WARM_UPS, () -> round(side, trial, left, right));
  }

  private static Sample round(KafkaSide side, Operation.Trial trial, String left, String right)
      throws ExecutionException, InterruptedException, IOException {
    var output = side.createTopic(KEPT);
    var application = output + "-app";
    var polls = new Polls.Span();
    var config = configOf(side, application, trial.method().newDirectory().toString(), polls);
    var builder = new StreamsBuilder(new TopologyConfig(config));
    trial.operation().theirs().accept(new Theirs(builder, left, right, output));
    var topology = builder.build();
    // What crosses a repartition is polled only after a commit.
    long quietNanos =
        topology.describe().subtopologies().size() > 1 ? COMMIT.multipliedBy(3).toNanos() : 0;
    long global = topology.describe().globalStores().isEmpty() ? 0 : trial.right().count();

    System.gc();
    try (var streams = new KafkaStreams(topology, config)) {
      streams.start();
      while (polls.quietNanos() < quietNanos
          || committed(side, application, left, right) < trial.records() - global) {
        if (streams.state().hasStartedOrFinishedShuttingDown()
            || polls.quietNanos() > STALLED.toNanos()) {
          throw new IllegalStateException("Kafka Streams has stopped, in state " + streams.state());
        }
        Thread.sleep(LOOK.toMillis());
      }
    }

    trial.check(read(side, output, trial.newResult()));
    for (var topic : side.admin().listTopics().names().get()) {
      if (topic.startsWith(application)) {
        side.deleteTopic(topic);
      }
    }
    side.deleteTopic(output);
    return new Sample(trial.records() * 1e9 / polls.nanos(), polls.nanos());
  }

  private static StreamsConfig configOf(
      KafkaSide side, String application, String directory, Polls.Span polls) {
    var settings = new HashMap<>(side.clientSettings());
    settings.put("application.id", application);
    settings.put("state.dir", directory);
    settings.put("processing.guarantee", "exactly_once_v2");
    settings.put("commit.interval.ms", COMMIT.toMillis());
    settings.put("num.stream.threads", 2);
    settings.put("statestore.cache.max.bytes", 256L << 20);
    settings.put("dsl.store.suppliers.class", InMemoryDslStoreSuppliers.class);
    settings.put("default.key.serde", Serdes.LongSerde.class);
    settings.put("default.value.serde", Serdes.ByteArraySerde.class);
    settings.put("max.poll.records", 10_000);
    settings.put("batch.size", 262_144);
    settings.put("linger.ms", KafkaSide.THROUGHPUT_LINGER_MS);
    settings.put("transaction.timeout.ms", 60_000);
    settings.put("main.consumer.interceptor.classes", Polls.class.getName());
    settings.put("main.consumer." + Polls.SPAN, polls);
    return new StreamsConfig(settings);
  }

  private static long committed(KafkaSide side, String application, String left, String right)
      throws ExecutionException, InterruptedException {
    return side
        .admin()
        .listConsumerGroupOffsets(application)
        .partitionsToOffsetAndMetadata()
        .get()
        .entrySet()
        .stream()
        .filter(at -> at.getKey().topic().equals(left) || at.getKey().topic().equals(right))
        .map(Map.Entry::getValue)
        .mapToLong(OffsetAndMetadata::offset)
        .sum();
  }

  private static Result read(KafkaSide side, String topic, Result result) {
    var settings = new HashMap<>(side.clientSettings());
    settings.putAll(Map.of("isolation.level", "read_committed", "max.poll.records", 10_000));
    var bytes = new ByteArrayDeserializer();
    try (var consumer = new KafkaConsumer<>(settings, bytes, bytes)) {
      var partitions = KafkaSide.partitionsOf(topic);
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      var ends = consumer.endOffsets(partitions).entrySet();
      while (ends.stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        consumer.poll(LOOK).forEach(record -> result.add(record.key(), record.value()));
      }
    }
    return result;
  }

  private static String fill(KafkaSide side, Input input)
      throws ExecutionException, InterruptedException {
    var topic = side.createTopic(KEPT);
    try (var producer = side.producer(KafkaSide.THROUGHPUT_LINGER_MS)) {
      KafkaSide.sendTimed(producer, topic, input.records(), input::timeMs);
    }
    return topic;
  }
}
