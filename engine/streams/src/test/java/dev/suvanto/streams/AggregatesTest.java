package dev.suvanto.streams;

import static dev.suvanto.streams.Event.A;
import static dev.suvanto.streams.Event.out;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.streams.window.Windows;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AggregatesTest {
  @Test
  void eachKeyIsEmittedOncePerCommitUnlessEveryUpdateIsAskedFor() {
    var once = new Run(p -> out(p.from(A).groupByKey().count("n")));
    var every = new Run(p -> out(p.from(A).groupByKey().count("n").emitEveryUpdate()));
    once.driver.holdCommits();
    every.driver.holdCommits();

    assertThat(once.send("a", "a=x@5", "b=x@2", "a=x@3")).isEmpty();
    assertThat(once.commit()).containsExactly("a=2@5", "b=1@2");
    assertThat(every.send("a", "a=x@5", "b=x@2", "a=x@3"))
        .containsExactly("a=1@5", "b=1@2", "a=2@5");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aKeyStartsAfreshAfterItExpiresHoweverRarelyItCommits(boolean holdCommits) {
    var run = new Run(p -> out(p.from(A).groupBy(v -> v).count("n").expireAfter(ofMillis(10))));
    if (holdCommits) {
      run.driver.holdCommits();
    }
    var results = new ArrayList<>(run.send("a", "k=a@0", "k=a@10", "k=a@21", "k=b@31", "k=a@31"));
    results.addAll(run.commit());

    assertThat(results).filteredOn(result -> result.startsWith("a")).last().isEqualTo("a=2@31");
  }

  @Test
  void partsCrossARepartitionInPlaceOfRecords() {
    var merges = new ArrayList<String>();
    var run =
        new Run(
            p ->
                out(
                    p.from(A)
                        .groupBy(v -> "all")
                        .aggregate(
                            "x",
                            Letters::empty,
                            Letters::add,
                            (sum, part) -> {
                              merges.add(sum + "+" + part);
                              return sum.addAll(part);
                            })));
    run.driver.holdCommits();
    run.send("a", "k=a@1", "k=b@2");
    run.commit();
    run.send("a", "k=c@3", "k=d@4");

    assertThat(run.commit()).containsExactly("all=abcd@4");
    assertThat(merges).containsExactly("ab+cd");
  }

  @Test
  void aCombinerWithMoreKeysThanItHoldsLosesNone() {
    var run =
        new Run(
            p ->
                out(
                    p.from(A)
                        .groupBy(v -> v)
                        .count("n")
                        .filter((k, n) -> n != 1)
                        .toStream()
                        .filter((k, n) -> n != null)));
    run.driver.holdCommits();
    for (int i = 0; i <= 140_000; i++) {
      run.driver.send(A, "k", "v" + i % 140_000, 1);
    }

    assertThat(run.commit()).containsExactly("v0=2@1");
  }

  @Test
  void anAggregateThatChangesInPlaceIsRetractedAsItWasAdded() {
    var run =
        new Run(
            p ->
                out(
                    p.from(A)
                        .groupByKey()
                        .aggregate("letters", Letters::empty, Letters::add)
                        .groupBy(letters -> "all")
                        .aggregate(
                            "n",
                            () -> 0,
                            (n, l) -> n + l.all().size(),
                            (n, l) -> n - l.all().size())));

    assertThat(run.send("a", "k=a@1", "k=b@2", "j=c@3"))
        .containsExactly("all=1@1", "all=2@2", "all=3@3");
  }

  @Test
  void updatesThatWaitForACommitAreNotLateForAWindow() {
    var run =
        new Run(
            p -> {
              var updates = p.from(A).groupByKey().count("n").toStream().recordTime();
              out(
                  updates
                      .groupByKey()
                      .window(Windows.tumbling(ofMillis(10)))
                      .count("w")
                      .emitOnClose());
            });
    run.driver.holdCommits();
    run.send("a", "a=x@1", "b=x@50");

    assertThat(run.commit()).containsExactly("a[0,10]=1@1");
    assertThat(run.late()).isEmpty();
  }
}
