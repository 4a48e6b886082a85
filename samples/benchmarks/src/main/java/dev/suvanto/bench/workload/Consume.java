package dev.suvanto.bench.workload;

import static dev.suvanto.bench.harness.SuvantoSide.await;

import dev.suvanto.Durability;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.harness.Tally;
import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;
import java.util.Map;
import java.util.UUID;

/**
 * One handler replays a topic after a restart. Suvanto restarts before every round and reads in a
 * new group, up to its last commit. Kafka restarts once, so that it can warm up, and has no group.
 */
public record Consume(String name, double floor) implements Workload {
  private static final int RECORDS = 5_000_000;
  private static final int WARM_UPS = 5;

  @Override
  public Unit unit() {
    return Unit.RECORDS_PER_SECOND;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    var records = records(method);
    var expected = records.all();
    try (var side = new SuvantoSide(method)) {
      var spec = side.newSpec(Durability.MEMORY);
      SuvantoSide.send(side.create(spec), records);
      return method.median(
          WARM_UPS,
          () -> {
            side.restart();
            var group = side.create(spec).group("replay-" + UUID.randomUUID()).stopAtEnd();
            var tally = new Tally();
            long start = System.nanoTime();
            await(group.forEach(entry -> tally.add(entry.key(), entry.value())).done());
            var sample = Sample.rate(records.count(), start);
            tally.checkAgainst(expected);
            return sample;
          });
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    var records = records(method);
    var expected = records.all();
    try (var side = new KafkaSide(method)) {
      var topic = side.fill(records, Map.of());
      side.broker(0).restart();
      return method.median(
          WARM_UPS,
          () -> {
            try (var consumer = side.consumer(Map.of())) {
              consumer.endOffsets(KafkaSide.partitionsOf(topic));
              long start = System.nanoTime();
              var tally = KafkaSide.read(consumer, topic, records.count());
              var sample = Sample.rate(records.count(), start);
              tally.checkAgainst(expected);
              return sample;
            }
          });
    }
  }

  private static Records records(Method method) {
    return Records.drawn(method.scaled(RECORDS), Records.KEYS, Records.VALUE_BYTES);
  }
}
