package dev.suvanto.streams;

import static dev.suvanto.streams.Event.A;
import static dev.suvanto.streams.Event.B;
import static dev.suvanto.streams.Event.out;

import dev.suvanto.KeyValue;
import java.util.List;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.kstream.Branched;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Materialized;
import org.junit.jupiter.api.Test;

class StreamsAsKafkaTest extends Differential {
  private static final Script ONE = Script.of("a").disorder(20);
  private static final Script TWO = Script.of("a", "b").disorder(20);

  @Test
  void filterAndMapValues() {
    compare(
        Same.RECORDS,
        ONE,
        p ->
            out(
                p.from(A)
                    .filter((k, v) -> !even(v))
                    .mapValues(v -> v + "!")
                    .mapValues(Differential::pair)),
        b ->
            KafkaRun.out(
                b.<String, String>stream("a")
                    .filter((k, v) -> !even(v))
                    .mapValues(v -> v + "!")
                    .mapValues(Differential::pair)));
  }

  @Test
  void mapAndSelectKeyAcrossARepartition() {
    compare(
        Same.RECORDS,
        ONE,
        p ->
            out(
                p.from(A)
                    .selectKey((k, v) -> "in " + group(v))
                    .repartition("moved")
                    .map((k, v) -> new KeyValue<>(v, k))),
        b ->
            KafkaRun.out(
                b.<String, String>stream("a")
                    .selectKey((k, v) -> "in " + group(v))
                    .repartition()
                    .map((k, v) -> org.apache.kafka.streams.KeyValue.pair(v, k))));
  }

  @Test
  void flatMaps() {
    compare(
        Same.RECORDS,
        ONE,
        p ->
            out(
                p.from(A)
                    .flatMapValues(v -> v == null ? List.<String>of() : List.of(v.split("")))
                    .flatMap((k, v) -> List.of(new KeyValue<>(k, v), new KeyValue<>(v, k)))),
        b ->
            KafkaRun.out(
                b.<String, String>stream("a")
                    .flatMapValues(v -> v == null ? List.<String>of() : List.of(v.split("")))
                    .flatMap(
                        (k, v) ->
                            List.of(
                                org.apache.kafka.streams.KeyValue.pair(k, v),
                                org.apache.kafka.streams.KeyValue.pair(v, k)))));
  }

  @Test
  void branchAndMerge() {
    compare(
        Same.RECORDS,
        TWO,
        p -> {
          var split = p.from(A).merge(p.from(B)).branch();
          out(split.when((k, v) -> even(v)).mapValues(v -> "even " + v));
          out(split.when((k, v) -> "p".equals(k)).mapValues(v -> "p " + v));
          out(split.otherwise());
        },
        b ->
            b.<String, String>stream("a")
                .merge(b.stream("b"))
                .split()
                .branch(
                    (k, v) -> even(v),
                    Branched.withConsumer(s -> KafkaRun.out(s.mapValues(v -> "even " + v))))
                .branch(
                    (k, v) -> "p".equals(k),
                    Branched.withConsumer(s -> KafkaRun.out(s.mapValues(v -> "p " + v))))
                .defaultBranch(Branched.withConsumer(s -> KafkaRun.out(s))));
  }

  @Test
  void count() {
    compare(
        Same.RECORDS,
        ONE,
        p -> out(p.from(A).groupByKey().count("n")),
        b -> KafkaRun.out(b.<String, String>stream("a").groupByKey().count()));
  }

  @Test
  void countCombinedBeforeItsRepartition() {
    compare(
        Same.RECORDS,
        ONE,
        p -> out(p.from(A).groupBy(v -> group(v)).count("n")),
        b -> KafkaRun.out(b.<String, String>stream("a").groupBy((k, v) -> group(v)).count()));
  }

  @Test
  void reduce() {
    compare(
        Same.RECORDS,
        ONE,
        p ->
            out(
                p.from(A)
                    .groupBy(v -> group(v))
                    .reduce("r", Differential::digest)
                    .emitEveryUpdate()),
        b ->
            KafkaRun.out(
                b.<String, String>stream("a")
                    .groupBy((k, v) -> group(v))
                    .reduce(Differential::digest)));
  }

  @Test
  void anAggregateThatDeletesItself() {
    compare(
        Same.RECORDS,
        ONE,
        p ->
            out(
                p.from(A)
                    .groupByKey()
                    .aggregate("x", () -> "", (sum, v) -> group(v) == null ? null : digest(sum, v))
                    .emitEveryUpdate()),
        b ->
            KafkaRun.out(
                b.<String, String>stream("a")
                    .groupByKey()
                    .aggregate(() -> "", (k, v, sum) -> group(v) == null ? null : digest(sum, v))));
  }

  @Test
  void cogroup() {
    compare(
        Same.RECORDS,
        TWO,
        p ->
            out(
                p.from(A)
                    .groupByKey()
                    .cogroup(() -> "", Differential::digest)
                    .and(p.from(B).groupBy(v -> group(v)), (sum, v) -> digest(sum, "b" + v))
                    .aggregate("x")),
        b ->
            KafkaRun.out(
                b.<String, String>stream("a")
                    .groupByKey()
                    .<String>cogroup((k, v, sum) -> digest(sum, v))
                    .cogroup(
                        b.<String, String>stream("b").groupBy((k, v) -> group(v)),
                        (k, v, sum) -> digest(sum, "b" + v))
                    .aggregate(() -> "")));
  }

  @Test
  void tableFilterAndMapValues() {
    compare(
        Same.RECORDS,
        ONE,
        p -> out(p.table(A).filter((k, v) -> even(v)).mapValues(v -> v + "!")),
        b ->
            KafkaRun.out(
                b.<String, String>table("a").filter((k, v) -> even(v)).mapValues(v -> v + "!")));
  }

  @Test
  void toTable() {
    compare(
        Same.RECORDS,
        ONE,
        p -> out(p.from(A).selectKey((k, v) -> even(v) ? group(v) : k).toTable("t")),
        b ->
            KafkaRun.out(
                b.<String, String>stream("a")
                    .selectKey((k, v) -> even(v) ? group(v) : k)
                    .toTable()));
  }

  @Test
  void regroupedCount() {
    compare(
        Same.RECORDS_IN_ANY_ORDER,
        ONE,
        p -> out(p.table(A).groupBy(v -> v.substring(0, 1)).count("n")),
        b -> KafkaRun.out(regrouped(b).count()));
  }

  @Test
  void regroupedReduce() {
    compare(
        Same.RECORDS,
        ONE,
        p ->
            out(
                p.table(A)
                    .groupBy(v -> v.substring(0, 1))
                    .reduce("r", Differential::digest, (sum, v) -> digest(sum, "-" + v))
                    .emitEveryUpdate()),
        b ->
            KafkaRun.out(
                regrouped(b).reduce(Differential::digest, (sum, v) -> digest(sum, "-" + v))));
  }

  /** Kafka retracts the initial zero that it never emitted, so that has a group to itself. */
  @Test
  void regroupedAggregateOfAnAggregate() {
    compare(
        Same.TABLE,
        ONE,
        p ->
            out(
                p.from(A)
                    .groupByKey()
                    .count("n")
                    .groupBy(n -> "mod" + (n - 1) % 3)
                    .aggregate("sum", () -> 0L, Long::sum, (sum, n) -> sum - n)),
        b ->
            KafkaRun.out(
                b.<String, String>stream("a")
                    .groupByKey()
                    .count()
                    .groupBy(
                        (k, n) -> org.apache.kafka.streams.KeyValue.pair("mod" + (n - 1) % 3, n),
                        Grouped.with(Serdes.String(), Serdes.Long()))
                    .aggregate(
                        () -> 0L,
                        (k, n, sum) -> sum + n,
                        (k, n, sum) -> sum - n,
                        Materialized.with(Serdes.String(), Serdes.Long()))));
  }

  private static org.apache.kafka.streams.kstream.KGroupedTable<String, String> regrouped(
      org.apache.kafka.streams.StreamsBuilder builder) {
    return builder
        .<String, String>table("a")
        .groupBy((k, v) -> org.apache.kafka.streams.KeyValue.pair(v.substring(0, 1), v));
  }
}
