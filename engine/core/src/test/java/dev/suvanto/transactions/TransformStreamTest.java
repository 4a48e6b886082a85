package dev.suvanto.transactions;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Commits;
import dev.suvanto.Committable;
import dev.suvanto.Entry;
import dev.suvanto.Group;
import dev.suvanto.OnError;
import dev.suvanto.Outgoing;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.stream.javadsl.Flow;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Consume, transform and produce through Pekko Streams, on a real engine. */
class TransformStreamTest {
  private static final int COUNT = 2_000;
  private static final List<Long> ALL = LongStream.range(0, COUNT).boxed().toList();
  private static final AtomicInteger NAMES = new AtomicInteger();

  private static ActorSystem system;
  private static Suvanto engine;
  private static Topic<Long, Long> input;

  private final Topic<Long, Long> output = topic("out-" + NAMES.incrementAndGet());
  private final Group<Long, Long> group = input.group("copy-" + NAMES.get()).stopAtEnd();

  @BeforeAll
  static void start(@TempDir Path directory) {
    system =
        ActorSystem.create(
            "transform",
            ConfigFactory.parseMap(Map.of("suvanto.directory", directory.toString()))
                .withFallback(ConfigFactory.load()));
    engine = Suvanto.get(system);
    input = topic("in");
    await(input.sendAll(ALL.stream().map(n -> Outgoing.of(n, n)).toList()));
  }

  @AfterAll
  static void stop() {
    system.terminate();
    await(system.getWhenTerminated());
  }

  private static Topic<Long, Long> topic(String name) {
    return engine.topic(TopicSpec.of(name, Codec.int64(), Codec.int64()));
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().orTimeout(60, TimeUnit.SECONDS).join();
  }

  private static Flow<Committable<Entry<Long, Long>>, Committable<Long>, ?> values() {
    return Flow.<Committable<Entry<Long, Long>>>create()
        .map(element -> element.map(entry -> requireNonNull(entry.value())));
  }

  private CompletionStage<Void> run(
      Flow<Committable<Entry<Long, Long>>, Committable<Long>, ?> via) {
    return group.transformVia(via, (n, out) -> out.send(output, n, n)).run(system).done();
  }

  private List<Long> written() {
    var values = new ArrayList<Long>();
    await(output.reader().stopAtEnd().forEach(entry -> values.add(entry.value())).done());
    return values;
  }

  @Test
  void aFlowThatReordersAndFiltersStillWritesInOrder() {
    await(
        run(
            values()
                .via(Commits.filter((Long n) -> n % 3 != 0))
                .grouped(7)
                .mapConcat(
                    some -> {
                      var backwards = new ArrayList<>(some);
                      Collections.reverse(backwards);
                      return backwards;
                    })));

    assertThat(written()).isEqualTo(ALL.stream().filter(n -> n % 3 != 0).toList());
    await(run(values()));
    assertThat(written()).hasSize(COUNT * 2 / 3);
  }

  @Test
  void aFailedRunIsResumedWithNothingLostOrRepeated() {
    var failure = new IllegalStateException("no good");
    var failing =
        values()
            .map(
                element -> {
                  if (element.value() == 1_234) {
                    throw failure;
                  }
                  return element;
                });

    assertThatThrownBy(() -> await(run(failing))).hasRootCause(failure);
    assertThat(written()).isEqualTo(ALL.subList(0, written().size())).doesNotContain(1_234L);
    await(run(values()));
    assertThat(written()).isEqualTo(ALL);
  }

  @Test
  void anEntryThatArrivesTwiceFailsTheRun() {
    var doubling = values().mapConcat(element -> List.of(element, element));

    assertThatThrownBy(() -> await(run(doubling))).hasStackTraceContaining("as one element");
  }

  /** Fails so many times for one value, having sent a record each time. */
  private CompletionStage<Void> runFailing(OnError policy, long value, int times) {
    var left = new AtomicInteger(times);
    return group
        .onError(policy.retries(2).backOff(Duration.ofMillis(1), Duration.ofMillis(1)))
        .transformVia(
            values(),
            (n, out) -> {
              out.send(output, n, n);
              if (n == value && left.getAndDecrement() > 0) {
                throw new IllegalStateException("no good");
              }
            })
        .run(system)
        .done();
  }

  @ParameterizedTest
  @ValueSource(longs = {7, COUNT - 1})
  void aCallThatFailsIsRetriedAndLeavesNoRecordsOfItsFailures(long value) {
    await(runFailing(OnError.stopPartition(), value, 2));

    assertThat(written()).isEqualTo(ALL);
  }

  @ParameterizedTest
  @ValueSource(longs = {7, COUNT - 1})
  void aCallThatKeepsFailingStopsItsPartitionJustThere(long value) {
    assertThatThrownBy(() -> await(runFailing(OnError.stopPartition(), value, 3)))
        .hasMessageContaining(
            "at offset " + value + " after 3 attempts: java.lang.IllegalStateException: no good");
    assertThat(written()).isEqualTo(ALL.subList(0, (int) value));

    await(run(values()));
    assertThat(written()).isEqualTo(ALL);
  }

  @Test
  void aCallThatKeepsFailingCanBeSkipped() {
    await(runFailing(OnError.skip(), 7, 3));
    await(run(values()));

    assertThat(written()).hasSize(COUNT - 1).doesNotContain(7L);
  }

  @Test
  void aDeadLetterIsTheEntryAsItWasStored() {
    await(runFailing(OnError.deadLetter("dead"), 7, 3));

    var letters = new ArrayList<Long>();
    await(topic("dead").reader().stopAtEnd().forEach(entry -> letters.add(entry.value())).done());
    assertThat(letters).containsExactly(7L);
    assertThat(written()).hasSize(COUNT - 1).doesNotContain(7L);
  }

  @Test
  void aRunWhoseFlowHoldsItsLastEntriesBackDoesNotSucceed() {
    var stuck = values().mapAsync(COUNT, element -> new CompletableFuture<Committable<Long>>());
    var run =
        group
            .stopAfter(3)
            .deadline(Duration.ofMillis(300))
            .transformVia(stuck, (n, out) -> out.send(output, n, n));

    assertThatThrownBy(() -> await(run.run(system).done()))
        .hasMessageContaining("nothing came out of its flow");
  }
}
