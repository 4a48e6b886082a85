package dev.suvanto.tests.metrics;

import static dev.suvanto.metrics.Metric.ABORTS;
import static dev.suvanto.metrics.Metric.COMMITS;
import static dev.suvanto.metrics.Metric.COMPACTIONS;
import static dev.suvanto.metrics.Metric.COMPACTIONS_WAITING;
import static dev.suvanto.metrics.Metric.COMPACTION_FREED;
import static dev.suvanto.metrics.Metric.FORCES;
import static dev.suvanto.metrics.Metric.GROUP_LAG;
import static dev.suvanto.metrics.Metric.GROUP_MEMBERS;
import static dev.suvanto.metrics.Metric.GROUP_STUCK;
import static dev.suvanto.metrics.Metric.HEALTH;
import static dev.suvanto.metrics.Metric.MIRROR_LAG;
import static dev.suvanto.metrics.Metric.OMITTED;
import static dev.suvanto.metrics.Metric.PIPELINE_LAG;
import static dev.suvanto.metrics.Metric.PIPELINE_LATE;
import static dev.suvanto.metrics.Metric.PIPELINE_READ;
import static dev.suvanto.metrics.Metric.PIPELINE_TASKS;
import static dev.suvanto.metrics.Metric.PIPELINE_WATERMARK;
import static dev.suvanto.metrics.Metric.PIPELINE_WRITTEN;
import static dev.suvanto.metrics.Metric.READ_RECORDS;
import static dev.suvanto.metrics.Metric.STORAGE_FAILURES;
import static dev.suvanto.metrics.Metric.STORE_ROWS;
import static dev.suvanto.metrics.Metric.STORE_SIZE;
import static dev.suvanto.metrics.Metric.TOPIC_READ_BYTES;
import static dev.suvanto.metrics.Metric.TOPIC_SIZE;
import static dev.suvanto.metrics.Metric.TOPIC_UNCOMPACTED;
import static dev.suvanto.metrics.Metric.TOPIC_UNSETTLED;
import static dev.suvanto.metrics.Metric.TOPIC_WRITTEN_RECORDS;
import static dev.suvanto.metrics.Metric.TRANSACTIONS_OPEN;
import static dev.suvanto.metrics.Metric.TRANSACTION_OLDEST;
import static dev.suvanto.metrics.Metric.UNANSWERED;
import static dev.suvanto.metrics.Metric.WRITES;
import static dev.suvanto.metrics.Metric.WRITES_WITHIN;
import static dev.suvanto.metrics.Metric.WRITE_ERRORS;
import static dev.suvanto.metrics.Metric.WRITTEN_BYTES;
import static dev.suvanto.metrics.Metric.WRITTEN_RECORDS;
import static dev.suvanto.tests.metrics.Figures.text;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.KeyValue;
import dev.suvanto.Start;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.engine.metrics.EngineMetrics;
import dev.suvanto.engine.metrics.Source;
import dev.suvanto.metrics.Health;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.window.Windows;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.TestPipeline;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The values of one node's metrics. */
class FiguresTest {
  private static final TopicSpec<String, String> ORDERS = text("orders").partitions(2);

  private final SimulatedEngine kit = SimulatedEngine.start(1);

  @AfterEach
  void stop() {
    kit.close();
  }

  private Topic<String, String> send(TopicSpec<String, String> spec, int records) {
    var topic = kit.engine().topic(spec);
    for (int i = 0; i < records; i++) {
      kit.await(topic.send("key-" + i % 5, "value"));
    }
    return topic;
  }

  @Test
  void countsWhatIsWrittenAndRead() {
    kit.await(send(ORDERS, 10).group("mail").stopAtEnd().forEach(entry -> {}).done());

    var figures = Figures.of(kit);
    assertThat(figures.value(WRITTEN_RECORDS)).as("without the group's journal").isEqualTo(10);
    assertThat(figures.value(TOPIC_WRITTEN_RECORDS, "orders")).isEqualTo(10);
    assertThat(figures.value(READ_RECORDS)).isEqualTo(10);
    assertThat(figures.value(TOPIC_READ_BYTES, "orders"))
        .isEqualTo(figures.value(WRITTEN_BYTES))
        .isLessThan(figures.value(TOPIC_SIZE, "orders"))
        .isPositive();
    assertThat(figures.values(WRITES_WITHIN, "+Inf")).containsExactly(figures.value(WRITES));
    assertThat(figures.value(WRITES)).isGreaterThanOrEqualTo(10);
    assertThat(figures.value(FORCES)).isGreaterThanOrEqualTo(10);
    assertThat(figures.values(WRITE_ERRORS)).containsOnly(0.0);
    assertThat(figures.value(UNANSWERED)).isZero();
  }

  @Test
  void measuringLagReadsNoRecord() {
    var orders = kit.engine().topic(ORDERS);
    kit.await(kit.engine().transact(work -> work.send(orders, "a", "1")));
    kit.await(orders.group("mail").stopAtEnd().forEach(entry -> {}).done());
    send(ORDERS, 7);

    Figures.of(kit);
    var figures = Figures.of(kit);
    assertThat(figures.value(GROUP_LAG, "mail", "orders")).isBetween(7.0, 8.0);
    assertThat(figures.value(GROUP_MEMBERS, "mail")).isZero();
    assertThat(figures.value(READ_RECORDS)).isEqualTo(1);
  }

  @Test
  void aGroupThatHasGivenUpIsStuck() {
    var mail = send(text("one"), 3).group("mail").forEach(entry -> Integer.parseInt(entry.value()));
    kit.await(mail.whenStopped());
    kit.advance(ofSeconds(5));

    var figures = Figures.of(kit);
    assertThat(figures.value(GROUP_STUCK, "mail")).isEqualTo(1);
    assertThat(figures.value(GROUP_LAG, "mail", "one")).isEqualTo(3);
  }

  @Test
  void logsAtRestSinceARestartHaveTheirSize() {
    send(ORDERS, 10);
    double size = Figures.of(kit).value(TOPIC_SIZE, "orders");
    kit.faults().restart();

    assertThat(Figures.of(kit).value(TOPIC_SIZE, "orders")).isEqualTo(size).isPositive();
    assertThat(Figures.of(kit).value(WRITTEN_RECORDS)).isZero();
  }

  @Test
  void compaction() {
    send(text("prices").compacted(), 20);
    var before = Figures.of(kit);
    kit.await(kit.engine().admin().compact("prices"));

    var after = Figures.of(kit);
    assertThat(before.value(TOPIC_UNCOMPACTED, "prices")).isPositive();
    assertThat(after.value(TOPIC_UNCOMPACTED, "prices")).isZero();
    assertThat(after.value(COMPACTIONS, "done")).isEqualTo(1);
    assertThat(after.value(COMPACTION_FREED))
        .isEqualTo(before.value(TOPIC_SIZE, "prices") - after.value(TOPIC_SIZE, "prices"));
    assertThat(after.value(COMPACTIONS_WAITING)).isZero();
  }

  @Test
  void transactions() {
    var orders = kit.engine().topic(ORDERS);
    var transactor = kit.engine().transactor("till");
    kit.await(transactor.transact(work -> work.send(orders, "a", "1")));
    var open = transactor.begin();
    open.send(orders, "a", "2");
    kit.advance(ofSeconds(20));

    var during = Figures.of(kit);
    assertThat(during.value(COMMITS)).isEqualTo(1);
    assertThat(during.value(TRANSACTIONS_OPEN)).isEqualTo(1);
    assertThat(during.value(TRANSACTION_OLDEST)).isBetween(10.0, 21.0);
    assertThat(during.value(TOPIC_UNSETTLED, "orders")).isEqualTo(1);
    kit.await(open.abort());
    var after = Figures.of(kit);
    assertThat(after.value(ABORTS)).isEqualTo(1);
    assertThat(after.value(TRANSACTIONS_OPEN)).isZero();
  }

  @Test
  void aPipelineCountsOnlyWhatItCommitsHereAndThenGoes() {
    var in = text("in").partitions(1);
    var pipeline =
        Pipeline.named("counts")
            .from(in)
            .recordTime()
            .groupByKey()
            .window(Windows.tumbling(ofMillis(10)).grace(ofMillis(0)))
            .count("n")
            .emitOnClose()
            .toStream()
            .map((window, count) -> new KeyValue<>(window.key(), "" + count))
            .to(text("out"));
    var run = TestPipeline.start(kit, pipeline);
    run.send(in, "a", "x", Instant.ofEpochMilli(21)).send(in, "b", "x", Instant.ofEpochMilli(60));
    run.send(in, "a", "late", Instant.ofEpochMilli(22)).settle();

    var figures = Figures.of(kit);
    assertThat(figures.value(PIPELINE_READ, "counts")).isEqualTo(3);
    assertThat(figures.value(PIPELINE_WRITTEN, "counts")).isEqualTo(1);
    assertThat(figures.value(PIPELINE_LATE, "counts")).isEqualTo(1);
    assertThat(figures.value(PIPELINE_LAG, "counts")).isZero();
    assertThat(figures.value(PIPELINE_TASKS, "counts", "running")).isEqualTo(1);
    assertThat(figures.value(PIPELINE_WATERMARK, "counts")).isBetween(0.05, 0.06);
    assertThat(figures.value(STORE_ROWS, "counts", "n")).isBetween(1.0, 2.0);
    assertThat(figures.value(STORE_SIZE, "counts", "n")).isPositive();
    assertThat(Figures.of(kit).value(READ_RECORDS)).isEqualTo(figures.value(READ_RECORDS));

    kit.await(run.job().stop());
    assertThat(Figures.of(kit).names("counts")).isFalse();
    TestPipeline.start(kit, pipeline).send(in, "c", "x", Instant.ofEpochMilli(61)).settle();
    assertThat(Figures.of(kit).value(PIPELINE_READ, "counts")).isEqualTo(1);
  }

  @Test
  void aFullDiskIsNotReadyUntilItsRefusalsEnd() {
    var orders = send(ORDERS, 1);
    var metrics = kit.engine().metrics();
    kit.faults().fillDisk();
    assertThatThrownBy(() -> kit.await(orders.send("a", "x".repeat(100_000))));

    assertThat(metrics.health()).isEqualTo(Health.DISK_FULL);
    assertThat(Figures.of(kit).value(WRITE_ERRORS, "disk_full")).isPositive();
    kit.faults().freeDisk();
    kit.advance(ofSeconds(31));
    assertThat(metrics.health()).isEqualTo(Health.READY);
  }

  @Test
  void failuresOfStorage() {
    send(text("one").partitions(1), 3);
    kit.faults().failForces(1);
    send(text("one").partitions(1), 1);
    assertThat(Figures.of(kit).value(STORAGE_FAILURES)).isEqualTo(1);
    assertThat(Figures.of(kit).value(WRITE_ERRORS, "outcome_unknown")).isEqualTo(1);
  }

  @Test
  void healthFollowsClosing() {
    var metrics = kit.engine().metrics();
    assertThat(metrics.health()).isEqualTo(Health.READY);
    var closed = kit.engine().closeAsync();
    assertThat(metrics.health()).isEqualTo(Health.CLOSING);
    kit.await(closed);

    assertThat(metrics.health()).isEqualTo(Health.CLOSED);
    assertThat(metrics.refresh().toCompletableFuture()).isCompleted();
    assertThat(new Figures(metrics.read()).value(HEALTH, "closed")).isEqualTo(1);
  }

  @Test
  void aPartThatHangsIsAskedOnceAndHidesNothingElse() {
    var asked = new AtomicInteger();
    var answer = new CompletableFuture<Source>();
    EngineMetrics.of(kit.engine())
        .add(
            sheet ->
                sheet.survey(
                    "slow",
                    () -> {
                      asked.incrementAndGet();
                      return answer;
                    }));
    send(ORDERS, 1);

    var begun = kit.now();
    Figures.of(kit);
    var figures = Figures.of(kit);
    assertThat(kit.now()).as("only the first waits").isEqualTo(begun.plusSeconds(2));
    assertThat(asked).hasValue(1);
    assertThat(figures.value(UNANSWERED)).isEqualTo(1);
    assertThat(figures.value(TOPIC_SIZE, "orders")).isPositive();
    answer.complete(sheet -> sheet.put(MIRROR_LAG, 7, "slow"));
    assertThat(Figures.of(kit).value(MIRROR_LAG, "slow")).isEqualTo(7);
  }

  @Test
  void aSlowPartIsToldByItsLastAnswerForAWhile() {
    var answers =
        List.of(
                CompletableFuture.<Source>completedFuture(
                    sheet -> sheet.put(MIRROR_LAG, 7, "slow")),
                new CompletableFuture<Source>())
            .iterator();
    EngineMetrics.of(kit.engine()).add(sheet -> sheet.survey("slow", answers::next));
    Figures.of(kit);

    assertThat(Figures.of(kit).values(MIRROR_LAG)).containsExactly(7.0);
    kit.advance(ofSeconds(30));
    assertThat(Figures.of(kit).values(MIRROR_LAG)).isEmpty();
  }

  @Test
  void seriesPastTheLimitAreCountedAndLeftOut() {
    try (var small =
        SimulatedEngine.start(2, ConfigFactory.parseString("suvanto.metrics.max-series = 3"))) {
      for (var name : "a b c d e".split(" ", -1)) {
        small.await(small.engine().topic(text(name)).send("k", "v"));
      }
      var figures = Figures.of(small);
      assertThat(figures.values(TOPIC_SIZE)).hasSize(3);
      assertThat(figures.values(WRITES_WITHIN)).hasSize(15);
      assertThat(figures.value(OMITTED)).isEqualTo(3 * 7);
      assertThat(figures.value(WRITTEN_RECORDS)).isEqualTo(5);
    }
  }

  @Test
  void anIntervalOfNothingIsRefused() {
    var settings = ConfigFactory.parseString("suvanto.metrics.interval = 0");
    try (var other = SimulatedEngine.start(2, settings)) {
      assertThatThrownBy(other.engine()::metrics).hasMessageContaining("at least 1 ms");
    }
  }

  @Test
  void aRegistryFollowsTopicsAndGroups() {
    var registry = new SimpleMeterRegistry();
    kit.engine().metrics().bindTo(registry);
    var admin = kit.engine().admin();
    send(ORDERS, 4);
    kit.await(admin.resetGroup("mail", "orders", Start.oldest()));
    kit.advance(ofSeconds(10));
    assertThat(registry.get("suvanto.group.lag").tag("group", "mail").gauge().value()).isEqualTo(4);

    send(ORDERS, 1);
    System.gc();
    var written = registry.get("suvanto.topic.written.records").tag("topic", "orders");
    assertThat(written.functionCounter().count()).as("with no refresh").isEqualTo(5);

    kit.await(admin.deleteGroup("mail"));
    kit.await(admin.deleteTopic("orders"));
    kit.advance(ofSeconds(10));
    assertThat(registry.getMeters())
        .map(Meter::getId)
        .noneMatch(id -> "orders".equals(id.getTag("topic")) || id.getTag("group") != null);
    assertThat(registry.get("suvanto.written.records").functionCounter().count()).isEqualTo(5);
  }

  @Test
  void twoEnginesShareARegistryAndTakeTheirMetersAway() {
    var registry = new SimpleMeterRegistry();
    var binding = kit.engine().metrics().bindTo(registry);
    assertThat(kit.engine().metrics().bindTo(registry)).isSameAs(binding);
    try (var other = SimulatedEngine.start(2)) {
      other.engine().metrics().bindTo(registry);
      send(ORDERS, 3);
      var written = "suvanto.written.records";
      assertThat(registry.get(written).tag("engine", "suvanto").functionCounter().count())
          .isEqualTo(3);
      assertThat(registry.get(written).tag("engine", "suvanto-2").functionCounter().count())
          .isZero();
    }
    assertThat(registry.getMeters())
        .map(meter -> meter.getId().getTag("engine"))
        .containsOnly("suvanto");
    binding.close();
    kit.advance(ofSeconds(30));
    assertThat(registry.getMeters()).isEmpty();
  }
}
