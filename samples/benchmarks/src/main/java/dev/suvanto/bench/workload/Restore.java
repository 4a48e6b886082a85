package dev.suvanto.bench.workload;

import static dev.suvanto.bench.harness.SuvantoSide.await;

import dev.suvanto.Durability;
import dev.suvanto.TopicSpec;
import dev.suvanto.bench.harness.GlobalTable;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.harness.Tally;
import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** From a compacted topic to a table that is ready. A sample of its keys is checked. */
public record Restore(String name, double floor) implements Workload {
  public static final int KEYS = 5_000_000;

  private static final int CHECK_EVERY = 47;

  /** A new compacted topic that holds the records, after a restart. */
  public static TopicSpec<Long, byte[]> compactedTopic(SuvantoSide side, Records records) {
    var spec = side.newSpec(Durability.MEMORY).compacted();
    SuvantoSide.send(side.create(spec), records);
    await(side.engine().admin().compact(spec.name()));
    side.restart();
    return spec;
  }

  @Override
  public Unit unit() {
    return Unit.RECORDS_PER_SECOND;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    var records = Records.distinct(method.scaled(KEYS));
    try (var side = new SuvantoSide(method)) {
      var spec = compactedTopic(side, records);
      return method.median(
          2,
          () -> {
            side.restart();
            System.gc();
            long start = System.nanoTime();
            try (var table = await(side.engine().table(spec).ready())) {
              var sample = Sample.rate(records.count(), start);
              check(records, table.size(), key -> table.get(key).orElse(null));
              return sample;
            }
          });
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    var records = Records.distinct(method.scaled(KEYS));
    try (var side = new KafkaSide(method)) {
      var topic = side.fill(records, Map.of("cleanup.policy", "compact"));
      return method.median(
          2,
          () -> {
            try (var table = new GlobalTable(side, topic, method)) {
              System.gc();
              long start = System.nanoTime();
              var store = table.start();
              var sample = Sample.rate(records.count(), start);
              check(records, store.approximateNumEntries(), store::get);
              return sample;
            }
          });
    }
  }

  private static void check(Records records, long size, Function<Long, byte @Nullable []> table) {
    Method.check("The table's size", size, records.count());
    var expected = new Tally();
    var actual = new Tally();
    for (int i = 0; i < records.count(); i += CHECK_EVERY) {
      expected.add(records.key(i), records.value(i));
      actual.add(records.key(i), table.apply(records.key(i)));
    }
    actual.checkAgainst(expected);
  }
}
