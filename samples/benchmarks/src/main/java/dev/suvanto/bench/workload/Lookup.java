package dev.suvanto.bench.workload;

import static dev.suvanto.bench.harness.SuvantoSide.await;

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
import java.util.SplittableRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One thread reads decoded values from a table by random keys. */
public record Lookup(String name, double floor) implements Workload {
  private static final int READS = 2_000_000;
  private static final int WARM_UPS = 5;

  @Override
  public Unit unit() {
    return Unit.READS_PER_SECOND;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    var records = Records.distinct(method.scaled(Records.KEYS));
    try (var side = new SuvantoSide(method)) {
      var spec = Restore.compactedTopic(side, records);
      var table = await(side.engine().table(spec).ready());
      return measure(method, records, key -> table.get(key).orElse(null));
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    var records = Records.distinct(method.scaled(Records.KEYS));
    try (var side = new KafkaSide(method);
        var table =
            new GlobalTable(
                side, side.fill(records, Map.of("cleanup.policy", "compact")), method)) {
      return measure(method, records, table.start()::get);
    }
  }

  private static double measure(
      Method method, Records records, Function<Long, byte @Nullable []> table) throws Exception {
    int[] chosen = new SplittableRandom(1).ints(method.scaled(READS), 0, records.count()).toArray();
    var expected = new Tally();
    long[] keys = new long[chosen.length];
    for (int i = 0; i < chosen.length; i++) {
      keys[i] = records.key(chosen[i]);
      expected.add(keys[i], records.value(chosen[i]));
    }
    return method.median(
        WARM_UPS,
        () -> {
          var tally = new Tally();
          long start = System.nanoTime();
          for (Long key : keys) {
            tally.add(key, table.apply(key));
          }
          var sample = Sample.rate(keys.length, start);
          tally.checkAgainst(expected);
          return sample;
        });
  }
}
