package dev.suvanto.kafka.fetch;

import static dev.suvanto.kafka.Served.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Outgoing;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Engine;
import dev.suvanto.kafka.Served;
import dev.suvanto.kafka.connection.Budget;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * What a fetch charges to the listener's memory. Of four partitions, only the last has a record.
 */
class GatheringTest {
  private static final int CREDIT = 100_000;
  private static final Served SERVED = new Served();
  private static final ScheduledExecutorService THREAD =
      Executors.newSingleThreadScheduledExecutor();

  private final List<PartitionData> answers =
      IntStream.range(0, 4).mapToObj(index -> new PartitionData()).toList();

  @BeforeAll
  static void store() {
    var topic = SERVED.engine().topic(TopicSpec.of("t", Codec.utf8(), Codec.utf8()).partitions(4));
    await(topic.send(Outgoing.of("k", "v").toPartition(3)));
  }

  @AfterAll
  static void close() throws IOException {
    THREAD.shutdownNow();
    SERVED.close();
  }

  private Gathering gathering(Budget memory, long waitNanos) {
    var engine = ((Engine) SERVED.engine()).context();
    var partitions = engine.node().partitions();
    var topic = engine.node().catalog().state().existingTopic("t");
    return new Gathering(
        partitions,
        memory,
        THREAD,
        new Watches(engine.stage(), partitions, memory, THREAD),
        new Gathering.Terms(Isolation.COMMITTED, 1, 100 * CREDIT, waitNanos),
        IntStream.range(0, 4)
            .mapToObj(index -> new Portion(topic.partition(index), 0, CREDIT, answers.get(index)))
            .toList());
  }

  /** No answer can be taken before the step that asks has ended. */
  private long freeWhileReading(Budget memory) {
    var free = new CompletableFuture<Long>();
    await(
        CompletableFuture.supplyAsync(
                () -> {
                  var done = gathering(memory, 0).start();
                  free.complete(memory.freeBytes());
                  return done;
                },
                THREAD)
            .thenCompose(done -> done));
    return free.join();
  }

  @Test
  void readsInFlightAreChargedAndReadingAheadLeavesHalfFree() {
    var memory = new Budget(6 * CREDIT);

    assertThat(freeWhileReading(memory)).isEqualTo(3 * CREDIT);
    assertThat(memory.freeBytes()).isEqualTo(6 * CREDIT);
  }

  @Test
  void aFetchsOwnReadsDoNotCrowdOutItsLaterPartitions() {
    var memory = new Budget(CREDIT / 2);

    assertThat(freeWhileReading(memory)).isZero();
    assertThat(answers.get(3).records().sizeInBytes()).isPositive();
    assertThat(memory.freeBytes()).isEqualTo(CREDIT / 2);
  }

  @Test
  void theNextReadOfAClientThatIsBehindIsMadeAndChargedBeforeItAsks() {
    var topic = SERVED.engine().topic(TopicSpec.of("long", Codec.utf8(), Codec.bytes()));
    for (int i = 0; i < 3; i++) {
      await(topic.send("k", new byte[2 * CREDIT / 3]));
    }
    var engine = ((Engine) SERVED.engine()).context();
    var partitions = engine.node().partitions();
    var id = engine.node().catalog().state().existingTopic("long").partition(0);
    var memory = new Budget(100 * CREDIT);
    var watches = new Watches(engine.stage(), partitions, memory, THREAD);
    var terms = new Gathering.Terms(Isolation.COMMITTED, 1, CREDIT, Long.MAX_VALUE / 2);

    // The last offset is a seek, which must not get what was read ahead.
    for (long offset : new long[] {0, 1, 0}) {
      var portion = new Portion(id, offset, CREDIT, new PartitionData());
      var gathering = new Gathering(partitions, memory, THREAD, watches, terms, List.of(portion));
      await(CompletableFuture.supplyAsync(gathering::start, THREAD).thenCompose(done -> done));

      assertThat(portion.nextOffset()).isEqualTo(offset + 1);
      Awaitility.await().until(() -> memory.freeBytes() < 100 * CREDIT);
    }
    Awaitility.await().until(() -> memory.freeBytes() == 100 * CREDIT);
  }

  @Test
  void aFetchThatEndsEarlyGivesItsMemoryBack() throws Exception {
    var memory = new Budget(6 * CREDIT);
    THREAD
        .submit(
            () -> {
              var gathering = gathering(memory, 0);
              var unused = gathering.start();
              gathering.finish();
            })
        .get();

    freeWhileReading(memory);
    assertThat(memory.freeBytes()).isEqualTo(6 * CREDIT);
  }

  @Test
  void aFetchThatFoundNoMemoryEndsWhenThereIsSome() throws Exception {
    var memory = new Budget(CREDIT);
    memory.charge(CREDIT);
    CompletionStage<Void> done =
        THREAD.submit(() -> gathering(memory, TimeUnit.HOURS.toNanos(1)).start()).get();
    assertThat(done).isNotDone();

    memory.release(CREDIT);
    await(done);
    assertThat(memory.freeBytes()).isEqualTo(CREDIT);
  }
}
