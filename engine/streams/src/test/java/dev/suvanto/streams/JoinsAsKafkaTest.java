package dev.suvanto.streams;

import static dev.suvanto.streams.Event.A;
import static dev.suvanto.streams.Event.B;
import static dev.suvanto.streams.Event.out;
import static java.time.Duration.ofMillis;

import dev.suvanto.streams.join.JoinKind;
import dev.suvanto.streams.window.JoinWindow;
import java.time.Duration;
import java.util.function.Function;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class JoinsAsKafkaTest extends Differential {
  private static final Script TWO = Script.of("a", "b").disorder(5);

  @ParameterizedTest
  @CsvSource({"INNER,10,10", "INNER,0,15", "LEFT,10,10", "LEFT,7,15", "OUTER,10,10", "OUTER,15,7"})
  void streamWithStream(JoinKind kind, int beforeMs, int afterMs) {
    Duration grace = ofMillis(6);
    var window = JoinWindow.of(ofMillis(beforeMs), ofMillis(afterMs)).grace(grace);
    var windows =
        JoinWindows.ofTimeDifferenceAndGrace(ofMillis(beforeMs), grace).after(ofMillis(afterMs));
    compare(
        kind == JoinKind.INNER ? Same.RECORDS : Same.IN_THE_END,
        TWO,
        p -> {
          var left = p.from(A).recordTime();
          var right = p.from(B).recordTime();
          out(
              switch (kind) {
                case INNER -> left.join("j", right, window, Differential::pair);
                case LEFT -> left.leftJoin("j", right, window, Differential::pair);
                case OUTER -> left.outerJoin("j", right, window, Differential::pair);
              });
        },
        b -> {
          KStream<String, String> left = b.stream("a");
          KStream<String, String> right = b.stream("b");
          KafkaRun.out(
              switch (kind) {
                case INNER -> left.join(right, Differential::pair, windows);
                case LEFT -> left.leftJoin(right, Differential::pair, windows);
                case OUTER -> left.outerJoin(right, Differential::pair, windows);
              });
        });
  }

  @Test
  void streamWithItself() {
    compare(
        Same.RECORDS_IN_ANY_ORDER,
        Script.of("a"),
        p -> {
          var stream = p.from(A).recordTime();
          out(stream.join("j", stream, JoinWindow.within(ofMillis(9)), Differential::pair));
        },
        b -> {
          KStream<String, String> stream = b.stream("a");
          KafkaRun.out(
              stream.join(
                  stream,
                  Differential::pair,
                  JoinWindows.ofTimeDifferenceAndGrace(ofMillis(9), ofMillis(1))));
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void streamWithAFilteredTable(boolean left) {
    compare(
        Same.RECORDS,
        TWO,
        p -> {
          var stream = p.from(A).selectKey((k, v) -> group(v));
          var table = p.table(B).filter((k, v) -> even(v)).mapValues(v -> v + "!");
          out(
              left
                  ? stream.leftJoin(table, Differential::pair)
                  : stream.join(table, Differential::pair));
        },
        b -> {
          var stream = b.<String, String>stream("a").selectKey((k, v) -> group(v));
          var table =
              b.<String, String>table("b").filter((k, v) -> even(v)).mapValues(v -> v + "!");
          KafkaRun.out(
              left
                  ? stream.leftJoin(table, Differential::pair)
                  : stream.join(table, Differential::pair));
        });
  }

  @Test
  void streamWithAnAggregate() {
    compare(
        Same.RECORDS,
        TWO,
        p -> out(p.from(A).join(p.from(B).groupBy(v -> group(v)).count("n"), Differential::pair)),
        b ->
            KafkaRun.out(
                b.<String, String>stream("a")
                    .join(
                        b.<String, String>stream("b").groupBy((k, v) -> group(v)).count(),
                        Differential::pair)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void streamWithAGlobalTable(boolean left) {
    compare(
        Same.RECORDS,
        TWO,
        p ->
            out(
                left
                    ? p.from(A).leftJoin(p.globalTable(B), (k, v) -> group(v), Differential::pair)
                    : p.from(A).join(p.globalTable(B), (k, v) -> group(v), Differential::pair)),
        b -> {
          KStream<String, String> stream = b.stream("a");
          var table = b.<String, String>globalTable("b");
          KafkaRun.out(
              left
                  ? stream.leftJoin(table, (k, v) -> group(v), Differential::pair)
                  : stream.join(table, (k, v) -> group(v), Differential::pair));
        });
  }

  @ParameterizedTest
  @EnumSource(JoinKind.class)
  void tableWithTable(JoinKind kind) {
    compare(
        Same.TABLE,
        TWO,
        p -> {
          var left = p.table(A);
          var right = p.table(B).filter((k, v) -> group(v) != null);
          out(
              switch (kind) {
                case INNER -> left.join("j", right, Differential::pair);
                case LEFT -> left.leftJoin("j", right, Differential::pair);
                case OUTER -> left.outerJoin("j", right, Differential::pair);
              });
        },
        b -> {
          var left = b.<String, String>table("a");
          var right = b.<String, String>table("b").filter((k, v) -> group(v) != null);
          KafkaRun.out(
              switch (kind) {
                case INNER -> left.join(right, Differential::pair);
                case LEFT -> left.leftJoin(right, Differential::pair);
                case OUTER -> left.outerJoin(right, Differential::pair);
              });
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void tableByForeignKey(boolean keepLeft) {
    compare(
        Same.TABLE,
        TWO,
        p ->
            out(
                keepLeft
                    ? p.table(A).leftJoin("j", p.table(B), (k, v) -> group(v), Differential::pair)
                    : p.table(A).join("j", p.table(B), (k, v) -> group(v), Differential::pair)),
        b -> {
          KTable<String, String> left = b.table("a");
          KTable<String, String> right = b.table("b");
          Function<String, String> foreignKey = Differential::group;
          KafkaRun.out(
              keepLeft
                  ? left.leftJoin(right, foreignKey, Differential::pair)
                  : left.join(right, foreignKey, Differential::pair));
        });
  }
}
