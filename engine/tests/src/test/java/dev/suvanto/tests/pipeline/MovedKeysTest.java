package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Letters.COUNTS;
import static dev.suvanto.tests.pipeline.Letters.OUT;
import static dev.suvanto.tests.pipeline.Letters.text;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.OnError;
import dev.suvanto.Outgoing;
import dev.suvanto.ReadFailedException;
import dev.suvanto.TopicSpec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.TestPipeline;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Topics in which a key's records lie apart, as partitions were added or writers chose them. */
class MovedKeysTest {
  private static final TopicSpec<String, String> GROWN = text("grown", 2);
  private static final List<String> KEYS = IntStream.range(0, 20).mapToObj(n -> "k" + n).toList();

  private final Pipeline pipeline = Pipeline.named("test");

  private static List<Outgoing<String, String>> each(String value) {
    return KEYS.stream().map(key -> Outgoing.of(key, value)).toList();
  }

  private TestPipeline runOnOldAndNew(long seed) {
    var kit = SimulatedEngine.start(seed);
    kit.await(kit.engine().topic(GROWN).sendAll(each("old")));
    kit.await(kit.engine().admin().addPartitions("grown", 3, true));
    kit.advance(ofSeconds(1));
    kit.await(kit.engine().topic(GROWN).sendAll(each("new")));
    return TestPipeline.start(kit, pipeline);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void anAggregateHasAllOfAKeysRecordsInOrder(long seed) {
    var byKey = pipeline.from(GROWN).groupByKey();
    byKey.count("n").to(COUNTS);
    byKey.reduce("all", String::concat).to(OUT);

    var run = runOnOldAndNew(seed);

    assertThat(run.latest(COUNTS).values()).hasSize(20).containsOnly(2L);
    assertThat(run.latest(OUT).values()).hasSize(20).containsOnly("oldnew");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aTableHasEachKeyOnceWithItsNewestValue(long seed) {
    pipeline.table(GROWN).recordTime().groupBy(row -> row).count("n").to(COUNTS);

    var counts = runOnOldAndNew(seed).latest(COUNTS);

    assertThat(counts).containsEntry("new", 20L);
    assertThat(counts.getOrDefault("old", 0L)).isZero();
  }

  private TestPipeline runOnChosenPartitions() {
    var kit = SimulatedEngine.start(1);
    for (int partition = 0; partition < 2; partition++) {
      for (var record : each("v" + partition)) {
        kit.await(kit.engine().topic(GROWN).send(record.toPartition(partition)));
      }
    }
    return TestPipeline.start(kit, pipeline);
  }

  @Test
  void aStrayKeyStopsATaskWithStateWhateverItsErrorPolicy() {
    pipeline.options(options -> options.onError(OnError.skip()));
    pipeline.from(GROWN).groupByKey().count("n").to(COUNTS);

    assertThatThrownBy(() -> runOnChosenPartitions().settle())
        .isInstanceOf(ReadFailedException.class)
        .hasMessageContainingAll("grown-", "belongs in partition", "repartition");
  }

  @Test
  void strayKeysAreGatheredByARepartitionAndPassStepsWithoutState() {
    var records = pipeline.from(GROWN);
    records.repartition("gathered").groupByKey().count("n").to(COUNTS);
    records.repartition("rows").toTable("latest").mapValues(value -> "seen").to(OUT);
    var run = runOnChosenPartitions();

    assertThat(run.latest(COUNTS).values()).hasSize(20).containsOnly(2L);
    assertThat(run.latest(OUT)).hasSize(20);
  }

  @Test
  void aTableWithNoTimeIsRefused() {
    pipeline.table(GROWN).stored("rows");

    assertThatThrownBy(() -> runOnOldAndNew(1)).hasMessageContainingAll("'grown'", "recordTime()");
  }
}
