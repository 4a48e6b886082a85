package dev.suvanto.bench.pipeline;

import static java.util.stream.Collectors.toMap;

import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Sample;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyConfig;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers;

/** Times operations on Kafka Streams. One broker serves them all, and stays warm between them. */
final class StreamsPeer implements AutoCloseable {
  private static final Duration LOOK = Duration.ofMillis(200);
  private static final Map<String, String> KEPT = Map.of("retention.ms", "-1");

  /** Kafka keeps speeding up for about so many records. */
  private static final int WARM_RECORDS = 20_000_000;

  /** Ends the warming of an operation so slow that those would take minutes. */
  private static final Duration WARM_AT_MOST = Duration.ofSeconds(30);

  private final KafkaSide side;
  private long recordsRun;
  private long nanosRun;

  StreamsPeer(Method method) throws IOException, InterruptedException {
    side =
        new KafkaSide(
            method,
            1,
            Map.of(
                "transaction.state.log.replication.factor", "1",
                "transaction.state.log.min.isr", "1",
                "transaction.state.log.num.partitions", "1",
                // Both threads join in one rebalance, which spreads each step over the two.
                "group.initial.rebalance.delay.ms", "50"));
  }

  double measure(Operation.Trial trial) throws Exception {
    var method = trial.method();
    var left = fill(trial.left());
    var right = fill(trial.right());
    int warmUps = 1;
    while (method.effort() != Method.Effort.TINY && !isWarm()) {
      round(trial, left, right);
      warmUps = 0;
    }
    double rate = method.median(warmUps, () -> round(trial, left, right));
    side.admin().deleteTopics(List.of(left, right)).all().get();
    return rate;
  }

  private boolean isWarm() {
    return recordsRun >= WARM_RECORDS || nanosRun >= WARM_AT_MOST.toNanos();
  }

  private Sample round(Operation.Trial trial, String left, String right)
      throws ExecutionException, InterruptedException, IOException {
    var output = side.createTopic(KEPT);
    var application = output + "-app";
    var settings = settingsOf(application, trial.method().newDirectory().toString());
    var builder = new StreamsBuilder(new TopologyConfig(new StreamsConfig(settings)));
    trial.operation().theirs().accept(new Theirs(builder, left, right, output));
    var topology = builder.build();
    long global = topology.describe().globalStores().isEmpty() ? 0 : trial.right().count();

    trial.collectGarbage();
    long nanos = BoundedRun.time(topology, settings, trial.records() - global, output);
    var sample = new Sample(trial.records() * 1e9 / nanos, nanos);

    trial.check(read(output, trial.newResult()));
    var topics = side.admin().listTopics().names().get();
    var used = topics.stream().filter(name -> name.equals(output) || name.startsWith(application));
    side.admin().deleteTopics(used.toList()).all().get();
    recordsRun += trial.records();
    nanosRun += nanos;
    trial.method().progress().printf("  %,.0f records/s%n", sample.value());
    return sample;
  }

  private Properties settingsOf(String application, String directory) {
    var settings = new Properties();
    settings.putAll(side.clientSettings());
    settings.put("application.id", application);
    settings.put("state.dir", directory);
    settings.put("processing.guarantee", "exactly_once_v2");
    settings.put("commit.interval.ms", Operation.COMMIT.toMillis());
    settings.put("num.stream.threads", 2);
    settings.put("statestore.cache.max.bytes", 256L << 20);
    settings.put("dsl.store.suppliers.class", InMemoryDslStoreSuppliers.class);
    settings.put("default.key.serde", Serdes.LongSerde.class);
    settings.put("default.value.serde", Serdes.ByteArraySerde.class);
    settings.put("max.poll.records", 10_000);
    settings.put("batch.size", 262_144);
    settings.put("linger.ms", KafkaSide.THROUGHPUT_LINGER_MS);
    settings.put("transaction.timeout.ms", 60_000);
    // By default a fetch of drained partitions holds up the others for half a second.
    settings.put("fetch.max.wait.ms", 10);
    settings.put("poll.ms", 10);
    settings.put("retry.backoff.ms", 10);
    settings.put("heartbeat.interval.ms", 500);
    return settings;
  }

  private Result read(String topic, Result result) throws ExecutionException, InterruptedException {
    var settings = new HashMap<>(side.clientSettings());
    settings.putAll(Map.of("isolation.level", "read_committed", "max.poll.records", 10_000));
    var bytes = new ByteArrayDeserializer();
    try (var consumer = new KafkaConsumer<>(settings, bytes, bytes)) {
      var partitions = KafkaSide.partitionsOf(topic);
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      // The consumer's own ends would leave out a commit whose markers are yet to be written.
      var latest = partitions.stream().collect(toMap(each -> each, each -> OffsetSpec.latest()));
      var ends = side.admin().listOffsets(latest).all().get().entrySet();
      while (ends.stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue().offset())) {
        consumer.poll(LOOK).forEach(record -> result.add(record.key(), record.value()));
      }
    }
    return result;
  }

  private String fill(Input input) throws ExecutionException, InterruptedException {
    var topic = side.createTopic(KEPT);
    try (var producer = side.producer(KafkaSide.THROUGHPUT_LINGER_MS)) {
      KafkaSide.sendTimed(producer, topic, input.records(), input::timeMs);
    }
    return topic;
  }

  @Override
  public void close() throws IOException {
    side.close();
  }
}
