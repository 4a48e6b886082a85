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
import dev.suvanto.streams.Pipeline;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.TestPipeline;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Edits that move positions between tasks and readers, or that need rows which have gone by. */
class EditTest {
  private static final TopicSpec<String, String> IN = text("in", 1);
  private static final TopicSpec<String, String> MORE = text("more", 1);

  private final SimulatedEngine kit = SimulatedEngine.start(1);
  private final Pipeline first = Pipeline.named("test");
  private final Pipeline edited = Pipeline.named("test");

  private void runFirst() {
    kit.await(TestPipeline.start(kit, first).settle().job().stop());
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
    first.table(MORE).to(text("elsewhere", 1));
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
