package dev.suvanto.bench.workload;

import dev.suvanto.Durability;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoCluster;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.harness.Unit;
import java.util.Map;

/**
 * One thread sends records to a new topic. Every round is read back, off the clock. Of several
 * Suvanto nodes the sender is one, as an application would be.
 */
public record Produce(
    String name, double floor, Durability durability, int count, int valueBytes, int nodes)
    implements Wire.Clients {

  /** Kafka keeps getting faster for about this many records. */
  private static final int WARM_UP_RECORDS = 20_000_000;

  private static final int MAX_WARM_UPS = 6;
  private static final int WARM_UPS_PER_OTHER_NODE = 3;

  @Override
  public Unit unit() {
    return Unit.RECORDS_PER_SECOND;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    var records = records(method);
    var expected = records.all();
    try (var cluster = new SuvantoCluster(method, nodes - 1, true)) {
      var side = cluster.side();
      return method.median(
          warmUps(),
          () -> {
            var topic = side.create(side.newSpec(durability));
            cluster.awaitInSync(topic);
            long start = System.nanoTime();
            SuvantoSide.send(topic, records);
            var sample = Sample.rate(records.count(), start);
            SuvantoSide.read(topic).checkAgainst(expected);
            side.delete(topic);
            return sample;
          });
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    try (var side = new KafkaSide(method, nodes, Map.of())) {
      return through(side, method);
    }
  }

  @Override
  public double through(KafkaSide side, Method method) throws Exception {
    var records = records(method);
    var expected = records.all();
    return method.median(
        warmUps(),
        () -> {
          var topic = side.createTopic(KafkaSide.settingsFor(durability));
          Sample sample;
          try (var producer = side.producer(KafkaSide.THROUGHPUT_LINGER_MS);
              var consumer = side.consumer(Map.of())) {
            // The producer knows the leaders before the clock starts.
            producer.partitionsFor(topic);
            long start = System.nanoTime();
            KafkaSide.send(producer, topic, records, null);
            sample = Sample.rate(records.count(), start);
            KafkaSide.read(consumer, topic, records.count()).checkAgainst(expected);
          }
          side.deleteTopic(topic);
          return sample;
        });
  }

  private Records records(Method method) {
    return Records.drawn(method.scaled(count), Records.KEYS, valueBytes);
  }

  private int warmUps() {
    // Several JVMs share the cores that compile their code, and so take longer.
    return Math.min(WARM_UP_RECORDS / count, MAX_WARM_UPS) + WARM_UPS_PER_OTHER_NODE * (nodes - 1);
  }
}
