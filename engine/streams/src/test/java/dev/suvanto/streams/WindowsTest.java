package dev.suvanto.streams;

import static dev.suvanto.streams.Event.A;
import static dev.suvanto.streams.Event.B;
import static dev.suvanto.streams.Event.out;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.streams.window.TimeWindows;
import dev.suvanto.streams.window.Windowed;
import dev.suvanto.streams.window.Windows;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowsTest {
  private static final TimeWindows TENS = Windows.tumbling(ofMillis(10));

  private static GroupedEvents<String, String> grouped(Pipeline pipeline) {
    return pipeline.from(A).recordTime().groupByKey();
  }

  @Test
  void aWindowIsEmittedOnceAndStaysClosedAfterARestart() {
    var run = new Run(p -> out(grouped(p).window(TENS).count("n").emitOnClose()));

    assertThat(run.send("a", "a=x@1", "a=x@25")).containsExactly("a[0,10]=1@1");
    run.driver.restart();

    assertThat(run.send("a", "a=x@3")).isEmpty();
    assertThat(run.late()).containsExactly("a@3");
    assertThat(run.end()).containsExactly("a[20,30]=1@25");
  }

  @Test
  void recordsThatAreFilteredOutStillCloseWindows() {
    var run =
        new Run(
            p -> {
              var kept = p.from(A).recordTime().filter((k, v) -> k.equals("a"));
              out(kept.groupByKey().window(TENS).count("n").emitOnClose());
            });

    assertThat(run.send("a", "a=x@1", "a=x@2", "b=x@11")).containsExactly("a[0,10]=2@2");
  }

  @Test
  void whatABoundedRunHasClosedIsLateForTheNext() {
    var run = new Run(p -> out(grouped(p).window(TENS).count("n").emitOnClose()));
    run.send("a", "a=x@1");
    assertThat(run.end()).containsExactly("a[0,10]=1@1");
    run.driver.restart();

    run.send("a", "a=x@2", "a=x@10");

    assertThat(run.late()).containsExactly("a@2");
    assertThat(run.end()).containsExactly("a[10,20]=1@10");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRecordThatMissesOneOfItsWindowsIsLateAndStillCountsInTheOthers(boolean combined) {
    var hops = Windows.hopping(ofMillis(10), ofMillis(5));
    var run =
        new Run(
            p -> {
              var groups = combined ? p.from(A).recordTime().groupBy((k, v) -> k) : grouped(p);
              out(groups.window(hops).count("n"));
            });
    run.send("a", "a=x@12");

    assertThat(run.send("a", "a=x@7")).containsExactly("a[5,15]=2@12");
    assertThat(run.late()).containsExactly("a@7");
  }

  @Test
  void aRecordBridgesTwoSessionsAndRetractsThem() {
    var sessions = Windows.session(ofMillis(10)).grace(ofMillis(100));
    var run = new Run(p -> out(grouped(p).window(sessions).count("n")));

    assertThat(run.send("a", "a=x@0", "a=x@18")).containsExactly("a[0,0]=1@0", "a[18,18]=1@18");
    assertThat(run.send("a", "a=x@9"))
        .containsExactly("a[0,0]=null@0", "a[18,18]=null@18", "a[0,18]=3@18");
  }

  @Test
  void aClosedSessionIsNeverChanged() {
    var run =
        new Run(
            p -> out(grouped(p).window(Windows.session(ofMillis(10))).count("n").emitOnClose()));

    assertThat(run.send("a", "a=x@0", "b=x@11")).containsExactly("a[0,0]=1@0");
    run.send("a", "a=x@0", "a=x@5");

    assertThat(run.late()).containsExactly("a@0");
    assertThat(run.end()).containsExactly("a[5,5]=1@5", "b[11,11]=1@11");
  }

  @Test
  void sessionsThatCameAndWentWithinACommitAreNotEmitted() {
    var run = new Run(p -> out(grouped(p).window(Windows.session(ofMillis(10))).count("n")));
    run.driver.holdCommits();
    run.send("a", "a=x@0", "a=x@3", "a=x@6");

    assertThat(run.commit()).containsExactly("a[0,6]=3@6");
  }

  @Test
  void aSlidingWindowKeepsItsOwnCopyOfAnAggregateThatChangesInPlace() {
    var run =
        new Run(
            p ->
                out(
                    grouped(p)
                        .window(Windows.sliding(ofMillis(10)))
                        .aggregate("x", Letters::empty, Letters::add)
                        .emitOnClose()));
    var results = new ArrayList<>(run.send("a", "k=a@20", "k=b@25"));
    results.addAll(run.end());

    assertThat(results).containsExactly("k[10,20]=a@20", "k[15,25]=ab@25", "k[21,31]=b@25");
  }

  @Test
  void calendarDaysFollowTheClocksOfTheirZone() {
    ZoneId helsinki = ZoneId.of("Europe/Helsinki");

    assertThat(windowOf(Windows.days(helsinki), "2024-03-31T12:00:00Z"))
        .isEqualTo("2024-03-30T22:00:00Z/2024-03-31T21:00:00Z");
    assertThat(windowOf(Windows.days(helsinki), "2024-10-27T21:59:59.999Z"))
        .isEqualTo("2024-10-26T21:00:00Z/2024-10-27T22:00:00Z");
    assertThat(windowOf(Windows.weeks(helsinki, DayOfWeek.MONDAY), "2024-01-07T12:00:00Z"))
        .isEqualTo("2023-12-31T22:00:00Z/2024-01-07T22:00:00Z");
    assertThat(windowOf(Windows.months(ZoneOffset.UTC), "2024-02-29T23:00:00Z"))
        .isEqualTo("2024-02-01T00:00:00Z/2024-03-01T00:00:00Z");
    // Here clocks went back at one minute past midnight, so the evening before came again.
    assertThat(windowOf(Windows.days(ZoneId.of("America/St_Johns")), "2006-10-29T02:45:00Z"))
        .isEqualTo("2006-10-29T02:30:00Z/2006-10-30T03:30:00Z");
  }

  private static String windowOf(TimeWindows windows, String time) {
    var found = new ArrayList<String>();
    windows
        .assigner()
        .assign(
            Instant.parse(time).toEpochMilli(),
            (start, end) ->
                found.add(Instant.ofEpochMilli(start) + "/" + Instant.ofEpochMilli(end)));
    return String.join(" ", found);
  }

  @Test
  void windowsOfYourOwnMayLeaveGapsButMustHoldTheirRecord() {
    var mornings =
        Windows.of(
            "mornings",
            (timeMs, target) -> {
              if (timeMs % 100 < 30 || timeMs == 999) {
                target.window(timeMs / 100 * 100, timeMs / 100 * 100 + 30);
              }
            });
    var run = new Run(p -> out(grouped(p).window(mornings).count("n").emitOnClose()));

    assertThat(run.send("a", "a=x@1", "a=x@29", "a=x@50", "a=x@101"))
        .containsExactly("a[0,30]=2@29");
    assertThat(run.late()).isEmpty();
    assertThatThrownBy(() -> run.send("a", "a=x@999"))
        .hasMessage(
            "The windows 'mornings' put the time 999 in [900, 930), which does not hold it.");
  }

  @Test
  void eventsOpenAndCloseWindowsInTheOrderOfTheirTimes() {
    var run = new Run(p -> out(trips(p).emitOnClose()));
    var results = new ArrayList<>(run.send("a", "k=x@1", "k=a@12", "k=(@10", "k=)@15"));
    run.driver.restart();
    results.addAll(
        run.send("a", "k=b@14", "k=y@16", "k=(@20", "k=c@21", "k=z@70", "k=late@3", "k=(@80"));
    results.addAll(run.end());

    assertThat(results).containsExactly("k[10,15]=(ab)@15", "k[20,70]=(c@21", "k[80,130]=(@80");
    assertThat(run.late()).containsExactly("k@3");
  }

  @Test
  void anOpenEventWindowIsRetractedWhenARecordClosesIt() {
    var run = new Run(p -> out(trips(p)));

    assertThat(run.send("a", "k=(@0", "k=)@10", "j=x@20"))
        .containsExactly("k[0,50]=(@0", "k[0,50]=null@0", "k[0,10]=()@10");
  }

  @Test
  void eventWindowsOfOneMillisecondAreOne() {
    var run = new Run(p -> out(trips(p).emitOnClose()));
    run.send("a", "k=(@1", "k=)@1", "k=(@1", "k=)@1");

    assertThat(run.end()).containsExactly("k[1,1]=()()@1");
  }

  private static WindowedTable<String, String> trips(Pipeline pipeline) {
    return grouped(pipeline)
        .window(Windows.<String>between("("::equals, ")"::equals, ofMillis(50)).grace(ofMillis(5)))
        .reduce("trips", String::concat);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void resultsOfClosedWindowsAreNeverLateForLargerOnes(boolean holdCommits) {
    var run =
        new Run(
            p ->
                out(
                    grouped(p)
                        .window(TENS.grace(ofMillis(15)))
                        .count("small")
                        .emitOnClose()
                        .toStream()
                        .groupBy((window, n) -> "all")
                        .window(Windows.tumbling(ofMillis(100)))
                        .reduce("large", Long::sum)
                        .emitOnClose()));
    if (holdCommits) {
      run.driver.holdCommits();
    }
    var results = new ArrayList<String>();
    for (int timeMs = 0; timeMs < 300; timeMs++) {
      results.addAll(run.send("a", "k" + timeMs % 3 + "=x@" + timeMs));
    }
    results.addAll(run.end());

    assertThat(results)
        .containsExactly("all[0,100]=100@99", "all[100,200]=100@199", "all[200,300]=100@299");
    assertThat(run.late()).isEmpty();
  }

  @Test
  void windowedTablesJoinAndTheJoinForgetsOldWindows() {
    var run =
        new Run(
            p -> {
              var clicks = grouped(p).window(TENS).count("clicks").emitOnClose();
              var views = p.from(B).recordTime().groupByKey().window(TENS).count("views");
              var rates = clicks.join("rates", views, (c, v) -> c + "/" + v);
              out(rates);
              var asked =
                  p.from(Event.topic("ask")).selectKey((k, v) -> new Windowed<>(k, 0L, 10L));
              out(asked.leftJoin(rates, (v, rate) -> "asked " + rate));
            });
    run.send("b", "k=x@1", "k=x@2");
    run.send("a", "k=x@3");

    assertThat(run.send("a", "j=x@10")).containsExactly("k[0,10]=1/2@3");
    assertThat(run.send("ask", "k=x@10")).containsExactly("k[0,10]=asked 1/2@10");
    run.send("a", "j=x@100");
    assertThat(run.send("ask", "k=x@100")).containsExactly("k[0,10]=asked null@100");
  }

  @Test
  void impossibleWindowsAreRefused() {
    assertThatThrownBy(() -> Windows.tumbling(Duration.ZERO)).hasMessageContaining("at least 1 ms");
    assertThatThrownBy(() -> Windows.tumbling(Duration.ofNanos(1_500_000)))
        .hasMessageContaining("whole number of milliseconds");
    assertThatThrownBy(() -> TENS.grace(ofMillis(-1))).hasMessageContaining("grace");
    assertThatThrownBy(() -> TENS.grace(ofMillis(Long.MAX_VALUE)))
        .hasMessageContaining("10,000 years");
    assertThatThrownBy(() -> Windows.hopping(ofMillis(5), ofMillis(6)))
        .hasMessageContaining("would miss records");
    assertThatThrownBy(() -> Windows.hopping(Duration.ofDays(1), ofMillis(1)))
        .hasMessageContaining("more than 100000 windows");
  }
}
