package dev.suvanto.streams;

import static dev.suvanto.streams.Event.A;
import static dev.suvanto.streams.Event.B;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.suvanto.KeyValue;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.state.Backend;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.Step;
import dev.suvanto.streams.window.Windows;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a pipeline compiles to: its codecs, repartitions and stores. */
class PipelineTest {
  record Seat(String flight, int row) {}

  enum Size {
    SMALL,
    LARGE {}
  }

  private final Pipeline pipeline = Pipeline.named("test");

  private List<String> repartitions() {
    return pipeline.topology().steps().stream()
        .filter(Step.Repartition.class::isInstance)
        .map(Step::name)
        .toList();
  }

  private List<StoreSpec<?>> stores() {
    return pipeline.topology().steps().stream()
        .filter(Step.Apply.class::isInstance)
        .flatMap(step -> ((Step.Apply) step).stores().stream())
        .distinct()
        .toList();
  }

  @Test
  void recordsStayWhereTheyAreUnlessAStepNeedsTheirNewKey() {
    var stream = pipeline.from(A).filter((k, v) -> true).mapValues(v -> v + "!");
    stream.merge(pipeline.from(B)).groupByKey().count("merged");
    stream
        .join(pipeline.table(Event.topic("c")), (v, w) -> v)
        .groupByKey()
        .reduce("joined", (x, y) -> y);
    stream.selectKey((k, v) -> v).to(Event.OUT);
    assertThat(repartitions()).isEmpty();

    var moved = stream.selectKey((k, v) -> v).repartition("shared");
    moved.groupByKey().count("first");
    moved.groupByKey().reduce("second", (x, y) -> y);
    stream.groupBy(v -> v).reduce("whole", (x, y) -> y);
    stream.groupBy(v -> v).count("combined");

    assertThat(repartitions())
        .containsExactly("shared.repartition", "whole.repartition", "combined-parts.repartition");
  }

  @Test
  void keysThatWereHashedByAnotherCodecAreMovedBeforeAJoin() {
    var asText = Codec.utf8().map(Long::valueOf, Object::toString);
    var table = pipeline.table(TopicSpec.of("rows", Codec.int64(), Codec.utf8()));
    pipeline.from(TopicSpec.of("events", asText, Codec.utf8())).join(table, (v, w) -> v);

    assertThat(pipeline.topology().steps())
        .filteredOn(Step.Repartition.class::isInstance)
        .singleElement()
        .isInstanceOfSatisfying(
            Step.Repartition.class, step -> assertThat(step.keys()).isEqualTo(Codec.int64()));
  }

  @Test
  void aTableIsStoredOnlyWhenItIsNeededAndThenOnce() {
    var table = pipeline.table(B);
    table.mapValues(v -> v + "!").to(Event.OUT);
    assertThat(stores()).isEmpty();

    pipeline.from(A).join(table, (v, w) -> v).join(table.filter((k, v) -> true), (v, w) -> v);

    assertThat(stores()).extracting(StoreSpec::name).containsExactly("b-table");
  }

  @Test
  void codecsFollowFromWhatFunctionsReturn() {
    var stream = pipeline.from(A);
    stream.groupBy(String::length).aggregate("a", () -> 0.0, (sum, v) -> sum);
    stream.groupBy(v -> new Seat(v, 1)).aggregate("b", Letters::empty, Letters::add);
    stream.mapValues(v -> Instant.parse(v)).toTable("c");

    assertThat(stores())
        .extracting(store -> List.of(store.keys(), store.values()))
        .containsExactly(
            List.of(Codec.int32(), Codec.float64()),
            List.of(Codec.key(Seat.class), Codec.kryo(Letters.class)),
            List.of(Codec.utf8(), Codec.kryo(Instant.class)));
  }

  @Test
  void enumsAndDatesCanBeKeys() {
    var run =
        new Run(
            p -> {
              Event.out(p.from(A).groupBy(v -> Size.valueOf(v)).count("sizes"));
              Event.out(p.from(B).groupBy(v -> LocalDate.parse(v)).count("dates"));
            });

    assertThat(run.send("a", "k=LARGE@1")).containsExactly("LARGE=1@1");
    assertThat(run.send("b", "k=2024-02-29@1")).containsExactly("2024-02-29=1@1");
  }

  @Test
  void anOutputSuppliesACodecOnlyWhenNothingElseDoes() {
    Codec<List<String>> lists = Codec.json(new TypeReference<List<String>>() {});
    var groups = pipeline.from(A).groupByKey();
    groups
        .<List<String>>aggregate("a", List::of, (sum, v) -> sum)
        .to(TopicSpec.of("x", Codec.utf8(), lists));
    groups
        .aggregate("b", Letters::empty, Letters::add)
        .to(TopicSpec.of("y", Codec.utf8(), Codec.json(Letters.class)));
    groups.aggregate("c", Letters::empty, Letters::add).valueCodec(Codec.json(Letters.class));

    assertThat(stores())
        .extracting(store -> (Object) store.values())
        .containsExactly(lists, Codec.kryo(Letters.class), Codec.json(Letters.class));
  }

  @Test
  void aCodecThatCannotBeInferredIsAskedForByName() {
    var mapped = pipeline.from(A).map((k, v) -> new KeyValue<>(v, List.of(k)));
    mapped.groupByKey().count("n");
    assertThatThrownBy(pipeline::describe)
        .hasMessage(
            "Step 'n' has to encode the keys that map makes, and their codec cannot be inferred, so"
                + " the pipeline cannot run. Add .keyCodec(...) after map.");

    mapped.keyCodec(Codec.utf8());

    assertThat(stores()).hasSize(1);
  }

  @Test
  void keysWhoseBytesCanDifferAreRefused() {
    pipeline
        .from(TopicSpec.of("seats", Codec.json(Seat.class), Codec.utf8()))
        .groupByKey()
        .count("n");

    assertThatThrownBy(pipeline::describe)
        .hasMessageContaining("equal keys could get different bytes");
  }

  @Test
  void twoStepsCannotShareAName() {
    pipeline.from(A).groupByKey().count("n");
    pipeline.from(B).groupByKey().count("n");

    assertThatThrownBy(pipeline::describe).hasMessageContaining("two stores named 'n'");
  }

  @Test
  void aStepMayBeNamedLikeATopicOrAnotherKindOfStep() {
    pipeline
        .from(A)
        .filter((k, v) -> true)
        .groupByKey()
        .count("a")
        .toStream()
        .groupByKey()
        .count("filter");

    assertThat(stores()).extracting(StoreSpec::name).containsExactly("a", "filter");
  }

  @Test
  void aBackendIsChosenForAllStoresOrForThoseOfOneStep() {
    Backend usual =
        directory -> {
          throw new IOException("usual");
        };
    Backend special =
        directory -> {
          throw new IOException("special");
        };
    pipeline.table(A).join("j", pipeline.from(B).groupByKey().count("n"), (v, n) -> v);
    pipeline.storeOn(usual).storeOn("j", special);

    assertThat(stores())
        .extracting(store -> store.backend().orElseThrow())
        .containsExactly(usual, special, special);
    assertThatThrownBy(pipeline.storeOn("typo", special)::describe)
        .hasMessageContaining("'typo', but the steps that have state are [j, n]");
  }

  @Test
  void theMeaningOfStateNamesItsWindows() {
    var windows = Windows.tumbling(ofMinutes(1)).grace(ofSeconds(10));
    pipeline.from(A).recordTime().groupByKey().window(windows).count("n");

    assertThat(stores().get(0).signature())
        .isEqualTo("window store of utf8 to int64 (count in tumbling(PT1M))");
  }

  @Test
  void pipelinesCannotBeMixed() {
    assertThatThrownBy(() -> pipeline.from(A).merge(Pipeline.named("other").from(B)))
        .hasMessageContaining("cannot use a stream or table of pipeline 'other'");
  }

  @Test
  void eventTimeComesFromTheValueAndATombstoneDoesNotMoveIt() {
    var run =
        new Run(p -> Event.out(p.from(A).eventTime(v -> Instant.ofEpochMilli(Long.parseLong(v)))));

    assertThat(run.send("a", "k=7@1000", "k=null@2000")).containsExactly("k=7@7", "k=null@7");
    assertThatThrownBy(() -> run.send("a", "k=-1@3000")).hasStackTraceContaining("before 1970");
  }

  @Test
  void aRecordCanChooseItsTopicAndBeWatchedOnTheWay() {
    var seen = new ArrayList<String>();
    var run =
        new Run(
            p -> {
              var stream = p.from(A).peek((k, v) -> seen.add("peek " + k));
              stream.to((k, v) -> Event.topic(v));
              stream.forEach((k, v) -> seen.add("each " + k));
            });

    assertThat(run.send("a", "k=out@1", "j=elsewhere@2")).containsExactly("k=out@1");
    assertThat(run.driver.read(Event.topic("elsewhere"))).hasSize(1);
    assertThat(seen).containsExactly("peek k", "each k", "peek j", "each j");
  }
}
