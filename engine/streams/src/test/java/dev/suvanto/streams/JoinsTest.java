package dev.suvanto.streams;

import static dev.suvanto.streams.Event.A;
import static dev.suvanto.streams.Event.B;
import static dev.suvanto.streams.Event.out;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.streams.window.JoinWindow;
import dev.suvanto.streams.window.Windows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class JoinsTest {
  private static Run streams(boolean outer, JoinWindow window) {
    return new Run(
        p -> {
          var left = p.from(A).recordTime();
          var right = p.from(B).recordTime();
          out(
              outer
                  ? left.outerJoin("j", right, window, Differential::pair)
                  : left.leftJoin("j", right, window, Differential::pair));
        });
  }

  @Test
  void aLeftRecordWaitsForAllOfAWindowThatOnlyReachesAhead() {
    var run = streams(false, JoinWindow.of(Duration.ZERO, ofMillis(100)));

    assertThat(run.send("a", "k=A@0", "j=B@0")).isEmpty();
    assertThat(run.send("b", "m=q@50", "k=x@90", "m=r@200"))
        .containsExactly("k=(A,x)@90", "j=(B,null)@0");
    assertThat(run.end()).isEmpty();
  }

  @Test
  void aRightRecordWaitsForAllOfAWindowThatOnlyReachesBack() {
    var run = streams(true, JoinWindow.of(ofMillis(100), Duration.ZERO));
    var results = new ArrayList<>(run.send("b", "k=A@0", "j=B@0"));
    results.addAll(run.send("a", "m=q@50", "k=x@90", "m=r@200"));
    results.addAll(run.end());

    assertThat(results)
        .containsExactlyInAnyOrder("k=(x,A)@90", "j=(null,B)@0", "m=(q,null)@50", "m=(r,null)@200");
  }

  @Test
  void aRecordWhoseWindowHasClosedIsLate() {
    var run = streams(false, JoinWindow.within(ofMillis(10)).grace(ofMillis(5)));
    run.send("b", "k=x@75", "j=y@100");

    assertThat(run.send("a", "k=A@84", "k=B@85")).containsExactly("k=(B,x)@85");
    assertThat(run.late()).containsExactly("k@84");
  }

  @Test
  void unmatchedRecordsAreNotLateForAWindowAfterTheJoin() {
    var run =
        new Run(
            p ->
                out(
                    p.from(A)
                        .recordTime()
                        .leftJoin(
                            "j",
                            p.from(B).recordTime(),
                            JoinWindow.within(ofMillis(50)),
                            (a, b) -> a)
                        .groupByKey()
                        .window(Windows.tumbling(ofMillis(10)))
                        .count("n")
                        .emitOnClose()));

    assertThat(run.send("a", "k=A@1", "j=B@30", "j=C@200"))
        .containsExactly("k[0,10]=1@1", "j[30,40]=1@30");
    assertThat(run.late()).isEmpty();
  }

  @Test
  void aForeignKeyThatComesAndGoesGivesOneResultAndOneDeletion() {
    var run = new Run(JoinsTest::byForeignKey);
    run.send("b", "p=row@0");

    assertThat(run.send("a", "k=s1@1", "k=p2@2", "k=s3@3"))
        .containsExactly("k=(p2,row)@2", "k=null@3");
    assertThat(run.send("b", "p=other@4")).isEmpty();
  }

  private static void byForeignKey(Pipeline pipeline) {
    out(
        pipeline
            .table(A)
            .join("j", pipeline.table(B), (k, v) -> Differential.group(v), Differential::pair));
  }

  /**
   * Answers then arrive for rows that have changed again, and aggregates lag behind their stores.
   */
  @Test
  void tablesEndTheSameHoweverRarelyTheyCommit() {
    List<Consumer<Pipeline>> pipelines =
        List.of(
            JoinsTest::byForeignKey,
            p ->
                out(
                    p.table(A)
                        .leftJoin(
                            "j", p.table(A), (k, v) -> Differential.group(v), Differential::pair)),
            p -> {
              var left =
                  p.table(A).groupBy(v -> Differential.group(v)).count("l").filter((k, n) -> n > 0);
              var right = p.from(B).groupByKey().count("r").filter((k, n) -> n % 3 > 0);
              var pairs = left.outerJoin("j", right, (l, r) -> (l == null) + "/" + (r == null));
              out(pairs.groupBy(v -> v).count("n").filter((k, n) -> n > 0));
            });
    for (var pipeline : pipelines) {
      var eager = new Run(pipeline);
      var lazy = new Run(pipeline);
      lazy.driver.holdCommits();
      var expected = new TreeMap<String, String>();
      var actual = new TreeMap<String, String>();
      var random = new Random(7);
      int compared = 0;
      for (Event input : Script.of("a", "b").events(7)) {
        Run.apply(eager.send(input), expected);
        Run.apply(lazy.send(input), actual);
        if (random.nextInt(12) == 0) {
          lazy.driver.commit();
          Run.apply(lazy.results(), actual);
          assertThat(actual).isEqualTo(expected);
          compared += expected.size();
        }
      }
      assertThat(compared).isGreaterThan(10);
    }
  }

  @Test
  void aStreamSeesAnAggregateThatHasNotCommittedYet() {
    var run =
        new Run(
            p -> {
              var both =
                  p.from(B).groupByKey().count("n").join("both", p.table(B), Differential::pair);
              out(p.from(A).join(both, Differential::pair));
            });
    run.driver.holdCommits();
    run.send("b", "k=x@1", "k=y@2");

    assertThat(run.send("a", "k=e@3")).containsExactly("k=(e,(2,y))@3");
  }
}
