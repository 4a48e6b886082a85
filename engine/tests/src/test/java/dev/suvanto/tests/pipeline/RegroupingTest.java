package dev.suvanto.tests.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.KeyRange;
import dev.suvanto.KeyValue;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.job.JobOptions;
import dev.suvanto.testkit.SimulatedEngine;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegroupingTest {
  private static final TopicSpec<String, String> ORDERS = table("orders", 3);
  private static final TopicSpec<String, String> CUSTOMERS = table("customers", 4);
  private static final TopicSpec<String, Long> COUNTS =
      TopicSpec.of("counts", Codec.utf8(), Codec.int64()).compacted();

  private static TopicSpec<String, String> table(String name, int partitions) {
    return TopicSpec.of(name, Codec.utf8(), Codec.utf8()).partitions(partitions).compacted();
  }

  /** Several tasks then send parts that carry no time yet, and none may wait for another's. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void aForeignKeyJoinIsCountedAsInABatch(long seed) {
    var kit = SimulatedEngine.start(seed);
    var random = new Random(seed);
    var orders = fill(kit, ORDERS, random, "o", "c", 6);
    var customers = fill(kit, CUSTOMERS, random, "c", "land", 2);
    var pipeline = Pipeline.named("test").options(JobOptions::untilEnd);
    pipeline
        .table(ORDERS)
        .join("j", pipeline.table(CUSTOMERS), (id, customer) -> customer, (customer, land) -> land)
        .groupBy(land -> land)
        .count("n")
        .filter((land, count) -> count > 0)
        .to(COUNTS);

    kit.await(kit.engine().run(pipeline).done());

    var expected = new HashMap<String, Long>();
    orders.values().stream()
        .map(customers::get)
        .filter(Objects::nonNull)
        .forEach(land -> expected.merge(land, 1L, Long::sum));
    assertThat(
            kit.await(kit.engine().table(COUNTS).ready())
                .range(KeyRange.all())
                .collect(Collectors.toMap(KeyValue::key, KeyValue::value)))
        .isNotEmpty()
        .isEqualTo(expected);
  }

  private static Map<String, String> fill(
      SimulatedEngine kit,
      TopicSpec<String, String> spec,
      Random random,
      String keys,
      String values,
      int distinct) {
    var topic = kit.engine().topic(spec);
    var latest = new HashMap<String, String>();
    for (int i = 0; i < 60; i++) {
      String key = keys + random.nextInt(12);
      String value = random.nextInt(6) == 0 ? null : values + random.nextInt(distinct);
      latest.compute(key, (same, old) -> value);
      topic.send(key, value);
    }
    kit.await(topic.flush());
    return latest;
  }
}
