package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Letters.OUT;
import static dev.suvanto.tests.pipeline.Letters.letter;
import static dev.suvanto.tests.pipeline.Letters.store;
import static dev.suvanto.tests.pipeline.Letters.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.TopicSpec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.TestPipeline;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Steps with one input that stems from the tasks of another, which cannot wait for themselves. */
class LoopTest {
  private static final TopicSpec<String, String> IN = text("in", 2);
  private static final TopicSpec<String, String> RATES = text("rates", 2);
  private static final int RECORDS = 40;

  private final SimulatedEngine kit =
      SimulatedEngine.start(1, ConfigFactory.parseString("suvanto.pipeline.fetch-size = 1 KiB"));
  private final Pipeline pipeline = Pipeline.named("test");

  /** Both rates change at every even time, and an event has each odd one. */
  @BeforeEach
  void storeBacklog() {
    for (int i = 0; i < RECORDS; i++) {
      store(kit, RATES, List.of(letter("a", "" + i, 2L * i), letter("d", "" + i, 2L * i)));
      store(kit, IN, List.of(letter(i % 5 == 0 ? "a" : "d", "" + i, 2L * i + 1)));
    }
  }

  private List<String> results(boolean bounded) {
    pipeline.options(options -> bounded ? options.untilEnd() : options);
    return TestPipeline.start(kit, pipeline).read(OUT).stream().map(e -> e.value()).toList();
  }

  private static List<String> each(String format) {
    return IntStream.range(0, RECORDS).mapToObj(format::formatted).toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTableThatIsJoinedTwiceIsBothTimesAsItWasThen(boolean bounded) {
    var rates = pipeline.table(RATES).recordTime();
    pipeline
        .from(IN)
        .join(rates, (event, rate) -> event + " " + rate)
        .selectKey(value -> "a")
        .join(rates, (event, rate) -> event + " " + rate)
        .to(OUT);

    assertThat(results(bounded)).isEqualTo(each("%1$d %1$d %1$d"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTableWithoutTimeIsJoinedTwiceInOrderAndKeptOnce(boolean bounded) {
    var rates = pipeline.table(RATES);
    pipeline
        .from(IN)
        .join(rates, (event, rate) -> event)
        .selectKey(value -> "a")
        .join(rates, (event, rate) -> event + " " + rate)
        .to(OUT);

    assertThat(pipeline.describe()).doesNotContain("copy");
    assertThat(results(bounded)).isEqualTo(each("%d " + (RECORDS - 1)));
  }

  @Test
  void aJoinInTimeStaysSoBetweenTwoJoinsOfAnotherTable() {
    var names = text("names", 2);
    store(kit, names, List.of(letter("a", "x", 0), letter("d", "x", 0)));
    var table = pipeline.table(names);
    pipeline
        .from(IN)
        .join(table, (event, name) -> event)
        .selectKey(value -> "a")
        .join(pipeline.table(RATES).recordTime(), (event, rate) -> event + " " + rate)
        .join(table, (event, name) -> event + name)
        .to(OUT);

    assertThat(results(false)).isEqualTo(each("%1$d %1$dx"));
  }

  @Test
  void aStreamJoinsItsOwnRegroupedAggregateAsItWasThen() {
    var events = pipeline.from(IN);
    var latest = events.groupBy(value -> "d").reduce("latest", (old, value) -> value);
    events
        .leftJoin(latest, (event, value) -> event + " " + value)
        .filter((k, v) -> k.equals("d"))
        .to(OUT);

    assertThat(results(false))
        .isEqualTo(
            IntStream.range(0, RECORDS)
                .filter(i -> i % 5 != 0)
                .mapToObj(i -> i + " " + i)
                .toList());
  }

  @Test
  void aMergeWithItsOwnSourceKeepsTheOrderOfTimes() {
    var events = pipeline.from(IN);
    events
        .selectKey(value -> "a")
        .join(pipeline.table(RATES).recordTime(), (event, rate) -> event + " " + rate)
        .merge(events.filter((key, value) -> false))
        .to(OUT);

    assertThat(results(false)).isEqualTo(each("%1$d %1$d"));
  }

  @Test
  void aStreamWaitsForAForeignKeyJoinOfTablesWithTimes() {
    var owners = text("owners", 2);
    var names = text("names", 2);
    store(kit, names, List.of(letter("x", "name", 0)));
    store(kit, owners, List.of(letter("a", "x", 0), letter("d", "x", 0)));
    var named =
        pipeline
            .table(owners)
            .recordTime()
            .join("named", pipeline.table(names).recordTime(), (k, v) -> v, (owner, name) -> name);
    pipeline.from(IN).join(named, (event, name) -> event + name).to(OUT);

    assertThat(results(false)).containsExactlyInAnyOrderElementsOf(each("%dname"));
  }
}
