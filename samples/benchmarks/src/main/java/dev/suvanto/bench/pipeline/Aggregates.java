package dev.suvanto.bench.pipeline;

import static dev.suvanto.bench.pipeline.Input.weight;
import static dev.suvanto.bench.pipeline.Operations.FLOOR;
import static dev.suvanto.bench.pipeline.Operations.MILLION;
import static dev.suvanto.bench.pipeline.Operations.total;

import dev.suvanto.bench.pipeline.Operation.Right;
import dev.suvanto.streams.state.Backend;
import dev.suvanto.streams.window.Windows;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.SlidingWindows;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.processor.StateStore;

/** Aggregates, with windows and without. A key gets a record about every ten seconds. */
final class Aggregates {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Duration HOP = Duration.ofSeconds(20);
  private static final Duration NEAR = Duration.ofSeconds(10);

  /** With none, Kafka Streams counts a few sessions twice. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private static final int GROUPS = 1_000;

  static final List<Operation> ALL =
      List.of(
          table(
                  "count",
                  10,
                  10 * MILLION,
                  ours -> ours.left().groupByKey().count("c").to(ours.numbers()),
                  kafka -> kafka.numbers(kafka.left().groupByKey().count().toStream()),
                  Input::count)
              .cutForPeer(2 * MILLION),
          table(
                  "window",
                  12,
                  10 * MILLION,
                  ours ->
                      ours.left()
                          .groupByKey()
                          .window(Windows.tumbling(MINUTE))
                          .count("c")
                          .to(ours.windows()),
                  kafka ->
                      kafka.windows(
                          kafka
                              .left()
                              .groupByKey()
                              .windowedBy(TimeWindows.ofSizeWithNoGrace(MINUTE))
                              .count()),
                  Input::count)
              .cutForPeer(2 * MILLION),
          table(
              "count-rocksdb",
              FLOOR,
              MILLION / 2,
              ours ->
                  ours.left().groupByKey().count("c").to(ours.numbers()).storeOn(Backend.rocksDb()),
              kafka -> kafka.numbers(kafka.left().groupByKey().count(onRocksDb()).toStream()),
              Input::count),
          table(
              "group-by",
              FLOOR,
              MILLION / 2,
              ours -> ours.left().groupBy(Aggregates::group).count("c").to(ours.numbers()),
              kafka ->
                  kafka.numbers(
                      kafka.left().groupBy((key, value) -> group(value)).count().toStream()),
              Input::count),
          table(
              "reduce",
              FLOOR,
              MILLION / 2,
              ours -> ours.left().groupByKey().reduce("r", Aggregates::heavier).to(ours.bytes()),
              kafka ->
                  kafka.bytes(kafka.left().groupByKey().reduce(Aggregates::heavier).toStream()),
              left -> total(left.byKey(Math::max))),
          table(
              "aggregate",
              FLOOR,
              MILLION / 2,
              ours ->
                  ours.left()
                      .groupByKey()
                      .aggregate("a", () -> 0L, (sum, value) -> sum + weight(value))
                      .to(ours.numbers()),
              kafka ->
                  kafka.numbers(
                      kafka
                          .left()
                          .groupByKey()
                          .aggregate(
                              () -> 0L,
                              (key, value, sum) -> sum + weight(value),
                              Materialized.with(Serdes.Long(), Serdes.Long()))
                          .toStream()),
              Input::sum),
          new Operation(
              "cogroup",
              FLOOR,
              MILLION / 2,
              Right.STREAM,
              ours ->
                  ours.left()
                      .groupByKey()
                      .cogroup(() -> 0L, (sum, value) -> sum + weight(value))
                      .and(ours.right().groupByKey(), (sum, value) -> sum + 1)
                      .aggregate("a")
                      .to(ours.numbers()),
              kafka ->
                  kafka.numbers(
                      kafka
                          .left()
                          .groupByKey()
                          .<Long>cogroup((key, value, sum) -> sum + weight(value))
                          .cogroup(kafka.right().groupByKey(), (key, value, sum) -> sum + 1)
                          .aggregate(() -> 0L, Materialized.with(Serdes.Long(), Serdes.Long()))
                          .toStream()),
              true,
              (left, right) -> left.sum() + right.count()),
          table(
              "regroup",
              FLOOR,
              MILLION / 2,
              ours -> ours.leftTable().groupBy(Aggregates::group).count("c").to(ours.numbers()),
              kafka ->
                  kafka.numbers(
                      kafka
                          .leftTable()
                          .groupBy(
                              (key, value) -> KeyValue.pair(group(value), 1L),
                              Grouped.with(Serdes.Long(), Serdes.Long()))
                          .count()
                          .toStream()),
              left -> left.latest().size()),
          table(
              "hopping",
              FLOOR,
              MILLION / 2,
              ours ->
                  ours.left()
                      .groupByKey()
                      .window(Windows.hopping(MINUTE, HOP))
                      .count("c")
                      .to(ours.windows()),
              kafka ->
                  kafka.windows(
                      kafka
                          .left()
                          .groupByKey()
                          .windowedBy(TimeWindows.ofSizeWithNoGrace(MINUTE).advanceBy(HOP))
                          .count()),
              left -> MINUTE.dividedBy(HOP) * left.count()),
          // Kafka Streams never closes the last window, so Suvanto leaves it out.
          table(
              "window-close",
              FLOOR,
              MILLION,
              ours ->
                  ours.left()
                      .groupByKey()
                      .window(Windows.tumbling(MINUTE))
                      .count("c")
                      .emitOnClose()
                      .filter((window, count) -> window.endMs() <= ours.lastMs())
                      .to(ours.windows()),
              kafka ->
                  kafka.windows(
                      kafka
                          .left()
                          .groupByKey()
                          .windowedBy(TimeWindows.ofSizeWithNoGrace(MINUTE))
                          .count()
                          .suppress(
                              Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()))),
              Aggregates::inClosedWindows),
          table(
              "sliding",
              FLOOR,
              MILLION / 8,
              ours ->
                  ours.left()
                      .groupByKey()
                      .window(Windows.sliding(NEAR))
                      .count("c")
                      .to(ours.windows()),
              kafka ->
                  kafka.windows(
                      kafka
                          .left()
                          .groupByKey()
                          .windowedBy(SlidingWindows.ofTimeDifferenceWithNoGrace(NEAR))
                          .count(onRocksDb())),
              left -> left.timesByKey().values().stream().mapToLong(Aggregates::slidingSum).sum()),
          table(
              "session",
              FLOOR,
              MILLION / 4,
              ours ->
                  ours.left()
                      .groupByKey()
                      .window(Windows.session(NEAR).grace(GRACE))
                      .count("c")
                      .to(ours.windows()),
              kafka ->
                  kafka.windows(
                      kafka
                          .left()
                          .groupByKey()
                          .windowedBy(SessionWindows.ofInactivityGapAndGrace(NEAR, GRACE))
                          .count(onRocksDb())),
              Input::count));

  private Aggregates() {}

  private static Operation table(
      String name,
      double floor,
      int records,
      Consumer<Ours> ours,
      Consumer<Theirs> theirs,
      ToLongFunction<Input> expected) {
    return new Operation(
        name,
        floor,
        records,
        Right.NOTHING,
        ours,
        theirs,
        true,
        (left, right) -> expected.applyAsLong(left));
  }

  /** Kafka's in-memory stores search every distinct time in a range, which RocksDB need not. */
  private static <S extends StateStore> Materialized<Long, Long, S> onRocksDb() {
    return Materialized.as(Materialized.StoreType.ROCKS_DB);
  }

  private static Long group(byte[] value) {
    return (long) Math.floorMod(weight(value), GROUPS);
  }

  private static byte[] heavier(byte[] one, byte[] other) {
    return weight(one) >= weight(other) ? one : other;
  }

  private static long inClosedWindows(Input input) {
    return input.count() - input.count() % (MINUTE.toMillis() * Input.RECORDS_PER_MS);
  }

  /** A window ends on each record, and another starts just after it. */
  private static long slidingSum(List<Long> times) {
    long sizeMs = NEAR.toMillis();
    var starts = new HashSet<Long>();
    times.forEach(timeMs -> starts.addAll(List.of(timeMs - sizeMs, timeMs + 1)));
    return starts.stream()
        .mapToLong(
            start -> times.stream().filter(at -> at >= start && at <= start + sizeMs).count())
        .sum();
  }
}
