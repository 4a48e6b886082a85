package dev.suvanto.bench.pipeline;

import static dev.suvanto.bench.pipeline.Operations.FLOOR;
import static dev.suvanto.bench.pipeline.Operations.MILLION;
import static dev.suvanto.bench.pipeline.Operations.total;

import dev.suvanto.bench.pipeline.Operation.Right;
import dev.suvanto.streams.window.JoinWindow;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers;
import org.jspecify.annotations.Nullable;

/** Joins. In those of two streams, a record has about one partner. */
final class Joins {
  private static final Duration WITHIN = Duration.ofSeconds(5);
  private static final Duration GRACE = Duration.ofSeconds(1);
  private static final JoinWindow OUR_WINDOW = JoinWindow.within(WITHIN).grace(GRACE);
  private static final JoinWindows THEIR_WINDOW =
      JoinWindows.ofTimeDifferenceAndGrace(WITHIN, GRACE);

  /** So few that the right table has them at any size. */
  private static final int FOREIGN_KEYS = 100;

  static final List<Operation> ALL =
      List.of(
          lookup(
                  "join",
                  5,
                  5 * MILLION,
                  ours -> ours.left().join(ours.rightTable(), Joins::sum).to(ours.numbers()),
                  kafka -> kafka.numbers(kafka.left().join(kafka.rightTable(), Joins::sum)))
              .cutForPeer(2 * MILLION),
          lookup(
              "join-global",
              FLOOR,
              MILLION,
              ours ->
                  ours.left()
                      .join(
                          ours.pipeline().globalTable(ours.rightTopic()),
                          (key, value) -> key,
                          Joins::sum)
                      .to(ours.numbers()),
              kafka ->
                  kafka.numbers(
                      kafka
                          .left()
                          .join(
                              kafka.builder().<Long, byte[]>globalTable(kafka.rightTopic()),
                              (key, value) -> key,
                              Joins::sum))),
          streams(
              "join-streams",
              ours ->
                  ours.left().join("j", ours.right(), OUR_WINDOW, Joins::paired).to(ours.numbers()),
              kafka ->
                  kafka.numbers(
                      kafka.left().join(kafka.right(), Joins::paired, THEIR_WINDOW, onRocksDb()))),
          streams(
              "join-left",
              ours ->
                  ours.left()
                      .leftJoin("j", ours.right(), OUR_WINDOW, Joins::paired)
                      .to(ours.numbers()),
              kafka ->
                  kafka.numbers(
                      kafka
                          .left()
                          .leftJoin(kafka.right(), Joins::paired, THEIR_WINDOW, onRocksDb()))),
          streams(
              "join-outer",
              ours ->
                  ours.left()
                      .outerJoin("j", ours.right(), OUR_WINDOW, Joins::paired)
                      .to(ours.numbers()),
              kafka ->
                  kafka.numbers(
                      kafka
                          .left()
                          .outerJoin(kafka.right(), Joins::paired, THEIR_WINDOW, onRocksDb()))),
          new Operation(
              "join-tables",
              FLOOR,
              MILLION / 4,
              Right.STREAM,
              ours -> ours.leftTable().join("j", ours.rightTable(), Joins::sum).to(ours.numbers()),
              kafka ->
                  kafka.numbers(kafka.leftTable().join(kafka.rightTable(), Joins::sum).toStream()),
              true,
              (left, right) -> total(left.latest()) + total(right.latest())),
          new Operation(
              "join-foreign",
              FLOOR,
              MILLION / 4,
              Right.TABLE,
              ours ->
                  ours.leftTable()
                      .join(
                          "j",
                          ours.rightTable(),
                          (key, value) -> foreignKey(Input.weight(value)),
                          Joins::sum)
                      .to(ours.numbers()),
              kafka ->
                  kafka.numbers(
                      kafka
                          .leftTable()
                          .join(
                              kafka.rightTable(),
                              (byte[] value) -> foreignKey(Input.weight(value)),
                              Joins::sum)
                          .toStream()),
              true,
              (left, right) -> {
                var table = right.latest();
                return left.latest().values().stream()
                    .mapToLong(weight -> weight + table.getOrDefault(foreignKey(weight), 0L))
                    .sum();
              }));

  private Joins() {}

  private static Operation lookup(
      String name, double floor, int records, Consumer<Ours> ours, Consumer<Theirs> theirs) {
    return new Operation(
        name,
        floor,
        records,
        Right.TABLE,
        ours,
        theirs,
        false,
        (left, right) -> {
          var table = right.latest();
          return left.sum((key, weight) -> weight + table.getOrDefault(key, 0L));
        });
  }

  /** Only pairs are counted, since Kafka Streams never emits the last records without a partner. */
  private static Operation streams(String name, Consumer<Ours> ours, Consumer<Theirs> theirs) {
    return new Operation(name, FLOOR, MILLION / 8, Right.STREAM, ours, theirs, false, Joins::pairs);
  }

  /** Kafka's in-memory stores search every distinct time in a range, which RocksDB need not. */
  private static StreamJoined<Long, byte[], byte[]> onRocksDb() {
    return StreamJoined.with(BuiltInDslStoreSuppliers.ROCKS_DB);
  }

  private static long pairs(Input left, Input right) {
    var rightTimes = right.timesByKey();
    long pairs = 0;
    for (int i = 0; i < left.count(); i++) {
      for (long timeMs : rightTimes.getOrDefault(left.records().key(i), List.of())) {
        pairs += Math.abs(timeMs - left.timeMs(i)) <= WITHIN.toMillis() ? 1 : 0;
      }
    }
    return pairs;
  }

  private static Long sum(byte[] left, byte[] right) {
    return Input.weight(left) + Input.weight(right);
  }

  private static Long paired(byte @Nullable [] left, byte @Nullable [] right) {
    return left != null && right != null ? 1L : 0L;
  }

  private static Long foreignKey(long weight) {
    return (long) Math.floorMod(weight, FOREIGN_KEYS);
  }
}
