package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Letters.COUNTS;
import static dev.suvanto.tests.pipeline.Letters.OUT;
import static dev.suvanto.tests.pipeline.Letters.letter;
import static dev.suvanto.tests.pipeline.Letters.shown;
import static dev.suvanto.tests.pipeline.Letters.store;
import static dev.suvanto.tests.pipeline.Letters.text;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.RefusedException;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.LiveTable;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.window.JoinWindow;
import dev.suvanto.testkit.SimulatedCluster;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.TestPipeline;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Edits that move positions between tasks and readers, or that need rows which have gone by. */
class EditTest {
  private static final TopicSpec<String, String> IN = text("in", 1);
  private static final TopicSpec<String, String> MORE = text("more", 1);
  private static final TopicSpec<String, String> ELSEWHERE = text("elsewhere", 1);

  private final SimulatedEngine kit = SimulatedEngine.start(1);
  private final Pipeline first = Pipeline.named("test");
  private final Pipeline edited = Pipeline.named("test");

  private void runFirst() {
    kit.await(TestPipeline.start(kit, first).settle().job().stop());
  }

  private void assertRefused(String... words) {
    assertThatThrownBy(() -> TestPipeline.start(kit, edited))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(words);
  }

  private static Pipeline apart(boolean broken) {
    var pipeline = Pipeline.named("test");
    pipeline.from(IN).to(OUT);
    return pipeline
        .from(MORE)
        .<String>processValues(
            "pass",
            context -> {
              if (broken) {
                throw new IllegalStateException("not yet");
              }
              return (key, value, timeMs) -> context.emit(key, value);
            })
        .to(OUT);
  }

  @Test
  void anInputThatMovesKeepsItsPositionThoughItsOldTaskCommitsFirst() {
    store(kit, IN, List.of(letter("a", "x", 1)));
    store(kit, MORE, List.of(letter("b", "y", 2)));
    first.from(IN).merge(first.from(MORE)).to(OUT);
    runFirst();
    var halfStarted = TestPipeline.start(kit, apart(true));
    kit.advance(ofSeconds(1));
    kit.await(halfStarted.job().stop());

    var run = TestPipeline.start(kit, apart(false)).send(MORE, "c", "z");

    assertThat(shown(run.read(OUT))).containsExactly("a=x", "b=y", "c=z");
  }

  @Test
  void aReaderThatIsPutBeforeAnotherOfItsTopicRepeatsNothing() {
    store(kit, IN, List.of(letter("a", "old", 1)));
    first.from(IN).groupByKey().count("n").to(COUNTS);
    runFirst();
    edited.from(IN).to(OUT);
    edited.from(IN).groupByKey().count("n").to(COUNTS);

    var run = TestPipeline.start(kit, edited).send(IN, "a", "new");

    assertThat(run.latest(COUNTS)).isEqualTo(Map.of("a", 2L));
    assertThat(shown(run.read(OUT))).containsExactly("a=new");
  }

  /** A record's time for this reader is far ahead, so the other reads all before it reads one. */
  private static void copyLate(Pipeline pipeline) {
    pipeline.from(IN).eventTimeMs((key, value) -> 1_000).to(OUT);
  }

  @Test
  void aReaderIsRemovedOnlyOnceTheOthersOfItsTopicAreLevelWithIt() {
    store(kit, IN, List.of(letter("a", "x", 1), letter("b", "y", 2), letter("c", "z", 3)));
    var broken = new AtomicBoolean(true);
    first
        .from(IN)
        .peek(
            (key, value) -> {
              if (broken.get() && "c".equals(key)) {
                throw new IllegalStateException("not yet");
              }
            })
        .to(ELSEWHERE);
    copyLate(first);
    var stuck = TestPipeline.start(kit, first);
    kit.advance(ofSeconds(60));
    kit.await(stuck.job().stop());
    copyLate(edited);
    assertRefused("the readers of topic 'in'", "until it has caught up");

    broken.set(false);
    runFirst();
    var run = TestPipeline.start(kit, edited).send(IN, "d", "w");

    assertThat(shown(run.read(OUT))).containsExactly("a=x", "b=y", "c=z", "d=w");
  }

  @Test
  void readersAreNotRearrangedWhileTheEarlierVersionRuns() {
    try (var cluster = SimulatedCluster.start(3, 1)) {
      first.from(IN).to(ELSEWHERE).from(IN).to(OUT);
      TestPipeline.start(cluster.node(0), first).send(IN, "a", "x").settle();
      edited.from(IN).to(OUT);

      assertThatThrownBy(() -> TestPipeline.start(cluster.node(1), edited))
          .hasMessageContaining("edited in this way");
    }
  }

  @Test
  void aStreamThatIsPutBeforeATableOfItsTopicRepeatsNothing() {
    store(kit, IN, List.of(letter("a", "old", 1)));
    first.table(IN).to(OUT);
    runFirst();
    edited.from(IN).to(ELSEWHERE);
    edited.table(IN).to(OUT);

    var run = TestPipeline.start(kit, edited).send(IN, "a", "new");

    assertThat(shown(run.read(OUT))).containsExactly("a=old", "a=new");
    assertThat(shown(run.read(ELSEWHERE))).containsExactly("a=new");
  }

  @Test
  void aSecondTableOfATopicIsRefusedBeforeTheFirstAndReadWholeAfterIt() {
    store(kit, IN, List.of(letter("a", "old", 1)));
    first.table(IN).to(OUT);
    runFirst();
    edited.table(IN).to(ELSEWHERE).table(IN).to(OUT);
    assertRefused("topic 'in' from its start into topic 'out'", "declare the new table after");

    var run =
        TestPipeline.start(kit, Pipeline.named("test").table(IN).to(OUT).table(IN).to(ELSEWHERE));

    assertThat(shown(run.read(OUT))).containsExactly("a=old");
    assertThat(shown(run.read(ELSEWHERE))).containsExactly("a=old");
  }

  @Test
  void aStreamThatBecomesATableIsRefusedByName() {
    store(kit, IN, List.of(letter("a", "old", 1)));
    first.from(IN).groupByKey().count("n").to(COUNTS);
    runFirst();
    edited.table(IN).toStream().groupByKey().count("n").to(COUNTS);

    assertRefused("topic 'in' from its start into store 'n'");
  }

  @Test
  void repartitionsThatHoldRecordsDoNotChangePlaces() {
    store(kit, IN, List.of(letter("a", "x", 1)));
    first.from(IN).repartition("one").peek((key, value) -> fail("stuck")).to(OUT);
    first.from(MORE).repartition("two").to(ELSEWHERE);
    var stuck = TestPipeline.start(kit, first);
    kit.advance(ofSeconds(1));
    kit.await(stuck.job().stop());
    edited.from(IN).repartition("one").to(ELSEWHERE);
    edited.from(MORE).repartition("two").to(OUT);

    assertRefused("'pipeline.test.one.repartition' still holds records");
  }

  private static void fail(String why) {
    throw new IllegalStateException(why);
  }

  private static void joinViews(Pipeline pipeline, String... marks) {
    var table = pipeline.table(MORE).recordTime();
    var joined = pipeline.from(IN).join(table, String::concat);
    for (String mark : marks) {
      var view = table.mapValues(row -> mark + row).valueCodec(Codec.utf8());
      joined = joined.selectKey(value -> "a").join(view, String::concat);
    }
    joined.to(OUT);
  }

  @Test
  void joinsWithTwoViewsOfATableCanChangePlaces() {
    store(kit, MORE, List.of(letter("a", "x", 1)));
    store(kit, IN, List.of(letter("a", "1", 2)));
    joinViews(first, "+", "-");
    runFirst();
    joinViews(edited, "-", "+");

    var run = TestPipeline.start(kit, edited).send(IN, "a", "2");

    assertThat(edited.describe()).contains("store more-copy:", "store more-copy.2:");
    assertThat(shown(run.read(OUT))).containsExactly("a=1x+x-x", "a=2x-x+x");
  }

  private void readMoreAsATable() {
    store(kit, MORE, List.of(letter("a", "x", 1)));
    first.table(MORE).to(ELSEWHERE);
    runFirst();
  }

  @Test
  void aJoinOfTablesThatWereReadIsAddedOnlyOnRequest() {
    readMoreAsATable();
    edited.table(MORE).join("j", edited.table(IN), String::concat).to(OUT);
    assertRefused("the new store 'j-left'", "dropState(\"j-left\").dropState(\"j-right\")");

    var run =
        TestPipeline.start(kit, edited.options(o -> o.dropState("j-left").dropState("j-right")));

    run.send(MORE, "b", "y").send(IN, "a", "1").send(IN, "b", "2");
    assertThat(shown(run.read(OUT))).containsExactly("b=y2");
  }

  @Test
  void aForeignKeyJoinToATableThatWasReadIsRefusedByName() {
    readMoreAsATable();
    edited.table(IN).join("j", edited.table(MORE), (key, row) -> row, String::concat).to(OUT);

    assertRefused("the new store 'j-right'");
  }

  @Test
  void aForeignKeyJoinFromATableThatWasReadIsRefusedByName() {
    readMoreAsATable();
    edited.table(MORE).join("j", edited.table(IN), (key, row) -> row, String::concat).to(OUT);

    assertRefused("the new store 'j-left'");
  }

  @Test
  void aJoinIsPointedAtAnotherTableOnlyWithoutItsOldRows() {
    var other = text("other", 1);
    store(kit, MORE, List.of(letter("a", "x", 1)));
    store(kit, other, List.of(letter("a", "y", 1)));
    first.table(IN).join("j", first.table(MORE), String::concat).to(OUT);
    first.table(other).to(ELSEWHERE);
    runFirst();
    edited.table(IN).join("j", edited.table(other), String::concat).to(OUT);
    assertRefused("store 'j-left'", "topic 'more'", "dropState(\"j-left\")");
    edited.options(o -> o.dropState("j-left"));
    assertRefused("store 'j-right'");

    var run =
        TestPipeline.start(kit, edited.options(o -> o.dropState("j-left").dropState("j-right")));

    run.send(IN, "a", "1").send(other, "b", "z").send(IN, "b", "2");
    assertThat(shown(run.read(OUT))).containsExactly("b=2z");
  }

  @Test
  void theSidesOfAJoinOfTablesDoNotChangePlaces() {
    store(kit, IN, List.of(letter("a", "x", 1)));
    first.table(IN).join("j", first.table(MORE), String::concat).to(OUT);
    runFirst();
    edited.table(MORE).join("j", edited.table(IN), String::concat).to(OUT);

    assertRefused("store 'j-left' was filled from topic 'in' and topic 'more'");
  }

  @Test
  void theSidesOfAJoinOfStreamsDoNotChangePlaces() {
    var window = JoinWindow.of(ofSeconds(5), ofSeconds(5));
    first.from(IN).recordTime().join("j", first.from(MORE).recordTime(), window, String::concat);
    runFirst();
    edited.from(MORE).recordTime().join("j", edited.from(IN).recordTime(), window, String::concat);

    assertRefused("store 'j-left' was filled from topic 'in' and topic 'more'");
  }

  /** The firsts or the lasts of one topic. Both are always kept. */
  private static LiveTable<String, String> ends(Pipeline pipeline, boolean firsts) {
    var byKey = pipeline.from(MORE).groupByKey();
    var earliest = byKey.reduce("firsts", (one, next) -> one);
    var latest = byKey.reduce("lasts", (one, next) -> next);
    return firsts ? earliest : latest;
  }

  @Test
  void aJoinIsNotPointedAtAnotherTableOfTheSameTopic() {
    first.table(IN).join("j", ends(first, true), String::concat).to(OUT);
    runFirst();
    edited.table(IN).join("j", ends(edited, false), String::concat).to(OUT);

    assertRefused("store 'j-left'", "store 'firsts'", "store 'lasts'");
  }

  @Test
  void aRegroupingOfAnotherTableOfTheSameTopicDoesNotKeepTheOldTotals() {
    ends(first, true).groupBy(row -> row).keyCodec(Codec.utf8()).count("n").to(COUNTS);
    runFirst();
    ends(edited, false).groupBy(row -> row).keyCodec(Codec.utf8()).count("n").to(COUNTS);
    edited.options(o -> o.dropState("n-rows"));

    assertRefused("store 'n' was filled from store 'firsts'");
  }

  @Test
  void aSideOfAJoinOfTablesMayGainAFilter() {
    store(kit, IN, List.of(letter("a", "x", 1)));
    first.table(IN).join("j", first.table(MORE), String::concat).to(OUT);
    runFirst();
    var kept = edited.table(MORE).filter((key, row) -> !row.isEmpty());
    edited.table(IN).join("j", kept, String::concat).to(OUT);

    var run = TestPipeline.start(kit, edited).send(MORE, "a", "y");

    assertThat(shown(run.read(OUT))).containsExactly("a=xy");
  }

  private static void copyUntilC(Pipeline pipeline) {
    pipeline
        .from(IN)
        .peek(
            (key, value) -> {
              if ("c".equals(key)) {
                fail("not yet");
              }
            })
        .to(OUT);
  }

  @Test
  void readersThatFeedOneTopicDoNotChangePlacesWhileOneIsAhead() {
    store(kit, IN, List.of(letter("a", "x", 1), letter("b", "y", 2), letter("c", "z", 3)));
    copyUntilC(first);
    copyLate(first);
    var stuck = TestPipeline.start(kit, first);
    kit.advance(ofSeconds(60));
    kit.await(stuck.job().stop());
    copyLate(edited);
    copyUntilC(edited);

    assertRefused("the readers of topic 'in'");
  }

  @Test
  void aRegroupingOfAnotherTableDoesNotKeepTheOldTotals() {
    store(kit, MORE, List.of(letter("a", "x", 1)));
    first.table(MORE).groupBy(row -> row).keyCodec(Codec.utf8()).count("n").to(COUNTS);
    runFirst();
    edited.table(IN).groupBy(row -> row).keyCodec(Codec.utf8()).count("n").to(COUNTS);
    edited.options(o -> o.dropState("n-rows"));

    assertRefused("store 'n'", "topic 'more'");
  }

  @Test
  void aTableOfAStreamThatWasReadIsAddedOnlyOnRequest() {
    store(kit, MORE, List.of(letter("a", "x", 1)));
    first.from(MORE).to(ELSEWHERE);
    runFirst();
    edited.from(MORE).toTable("rows");
    assertRefused("the new store 'rows'", "dropState(\"rows\")");
    var added = TestPipeline.start(kit, edited.options(o -> o.dropState("rows")));
    kit.await(added.send(MORE, "b", "y").settle().job().stop());
    var joined = Pipeline.named("test");
    joined.from(IN).join(joined.from(MORE).toTable("rows"), String::concat).to(OUT);

    var run = TestPipeline.start(kit, joined).send(IN, "a", "1").send(IN, "b", "2");

    assertThat(shown(run.read(OUT))).containsExactly("b=2y");
  }

  @Test
  void aStoreForATableThatWasReadIsRefusedByName() {
    readMoreAsATable();
    edited.table(MORE).stored("rows");

    assertRefused("the new store 'rows'");
  }

  @Test
  void aRegroupingOfATableThatWasReadNeedsATableOfItsOwn() {
    readMoreAsATable();
    edited.table(MORE).groupBy(row -> row).keyCodec(Codec.utf8()).count("n").to(COUNTS);
    assertRefused("the new store 'n-rows'");
    var again = Pipeline.named("test").table(MORE).to(ELSEWHERE);
    again.table(MORE).groupBy(row -> row).keyCodec(Codec.utf8()).count("n").to(COUNTS);

    var run = TestPipeline.start(kit, again).send(MORE, "b", "x");

    assertThat(run.latest(COUNTS)).isEqualTo(Map.of("x", 2L));
  }

  @Test
  void aCopyThatWouldLackOlderRowsIsRefusedByName() {
    store(kit, MORE, List.of(letter("a", "x", 1)));
    first.from(IN).join(first.table(MORE).recordTime(), String::concat).to(OUT);
    runFirst();
    var table = edited.table(MORE).recordTime();
    edited
        .from(IN)
        .join(table, String::concat)
        .selectKey(value -> "a")
        .join(table, String::concat)
        .to(OUT);

    assertThatThrownBy(() -> TestPipeline.start(kit, edited))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("the new store 'more-copy'");
  }

  @Test
  void aTableThatWasReadButNotKeptIsJoinedOnlyOnRequest() {
    store(kit, MORE, List.of(letter("a", "x", 1)));
    first.table(MORE).to(ELSEWHERE);
    runFirst();
    edited.from(IN).join(edited.table(MORE), String::concat).to(OUT);
    assertThatThrownBy(() -> TestPipeline.start(kit, edited))
        .hasMessageContaining("dropState(\"more-table\")");

    var run = TestPipeline.start(kit, edited.options(o -> o.dropState("more-table")));

    run.send(MORE, "b", "y").send(IN, "a", "1").send(IN, "b", "2");
    assertThat(shown(run.read(OUT))).containsExactly("b=2y");
  }

  @Test
  void aTableThatIsNewToThePipelineIsJoinedWhole() {
    store(kit, IN, List.of(letter("a", "1", 1)));
    store(kit, MORE, List.of(letter("a", "x", 1)));
    first.from(IN).to(OUT);
    runFirst();
    edited.from(IN).join(edited.table(MORE), String::concat).to(OUT);

    var run = TestPipeline.start(kit, edited).send(IN, "a", "2");

    assertThat(shown(run.read(OUT))).containsExactly("a=1", "a=2x");
  }
}
