package dev.suvanto.bench.workload;

import static dev.suvanto.bench.harness.SuvantoSide.PARTITIONS;
import static dev.suvanto.bench.harness.SuvantoSide.await;

import dev.suvanto.Durability;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;

/**
 * Compacts a full topic that has been forced to disk. Kafka's clock runs from its cleaner's first
 * "Beginning cleaning" to its last "cleaned log", which leaves out the cleaner's back-off.
 */
public record Compact(String name, double floor) implements Workload {
  private static final int RECORDS = 10_000_000;
  private static final int KEYS = 1_000_000;
  private static final int WARM_UPS = 2;
  private static final Duration SEGMENT_AGE = Duration.ofHours(1);

  @Override
  public Unit unit() {
    return Unit.RECORDS_PER_SECOND;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    var records = records(method);
    var expected = records.latest();
    try (var side = new SuvantoSide(method)) {
      return method.median(
          WARM_UPS,
          () -> {
            // This ratio is never exceeded, so the compactor waits to be asked.
            var spec = side.newSpec(Durability.DISK).compacted();
            var topic = side.create(spec.setting("min.cleanable.dirty.ratio", "1"));
            SuvantoSide.send(topic, records);
            long start = System.nanoTime();
            await(side.engine().admin().compact(spec.name()));
            var sample = Sample.rate(records.count(), start);
            SuvantoSide.read(topic).checkAgainst(expected);
            side.delete(topic);
            return sample;
          });
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    var records = records(method);
    var expected = records.latest();
    // The cleaner leaves the active segment alone. One later record in each partition rolls it, and
    // adds nothing to the checksum.
    long neutralKey = -1;
    for (int i = 0; i < PARTITIONS; i++) {
      expected.add(neutralKey, records.value(0));
    }
    try (var side = new KafkaSide(method)) {
      return method.median(
          WARM_UPS,
          () -> {
            var topic =
                side.createTopic(
                    Map.of("segment.ms", "" + SEGMENT_AGE.toMillis(), "flush.messages", "1"));
            try (var producer = side.producer(KafkaSide.THROUGHPUT_LINGER_MS)) {
              long earlierMs = System.currentTimeMillis() - 2 * SEGMENT_AGE.toMillis();
              KafkaSide.send(producer, topic, records, earlierMs);
              for (int i = 0; i < PARTITIONS; i++) {
                producer.send(new ProducerRecord<>(topic, i, neutralKey, records.value(0))).get();
              }
            }
            long nanos = clean(side, topic);
            try (var consumer = side.consumer(Map.of())) {
              KafkaSide.read(consumer, topic, expected.count()).checkAgainst(expected);
            }
            side.deleteTopic(topic);
            return new Sample(records.count() * 1e9 / nanos, nanos);
          });
    }
  }

  private static long clean(KafkaSide side, String topic) throws Exception {
    var compact =
        new AlterConfigOp(new ConfigEntry("cleanup.policy", "compact"), AlterConfigOp.OpType.SET);
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    side.admin().incrementalAlterConfigs(Map.of(resource, List.of(compact))).all().get();
    var output = side.broker(0).jvm();
    long start = output.await("Beginning cleaning of log " + topic + "-").atNanos();
    long end = start;
    for (int i = 0; i < PARTITIONS; i++) {
      end = output.await("cleaned log " + topic + "-").atNanos();
    }
    return end - start;
  }

  private static Records records(Method method) {
    return Records.drawn(method.scaled(RECORDS), method.scaled(KEYS), Records.VALUE_BYTES);
  }
}
