package dev.suvanto.actors.partition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.partition.FetchResult.Fetched;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PartitionTest {
  private static final long PRODUCER = 7;

  private final SeededScheduler scheduler = new SeededScheduler(1, 0);
  private final MemoryStorage storage = new MemoryStorage(new SplittableRandom(1));
  private StallingStage stage;
  private Node node;

  @BeforeEach
  void start() {
    stage = new StallingStage(scheduler.newStage());
    node =
        Node.start(
            stage,
            storage,
            ConfigFactory.defaultReference(),
            Coordinators.direct(stage),
            Optional.empty());
    scheduler.settle();
  }

  @Test
  void whileAForceIsBlockedNothingMoreIsAcknowledgedOrReadable() {
    var partition = topic("orders", Map.of());
    assertThat(append(partition, batch(0, "a"))).isCompletedWithValue(0L);
    var waiting = fetch(partition, LogPosition.at(1), true);

    stage.stallDisk();
    var second = append(partition, batch(1, "b"));
    var third = append(partition, batch(2, "c"));
    scheduler.advance(Duration.ofSeconds(30));
    assertThat(List.of(second, third, waiting)).noneMatch(CompletableFuture::isDone);
    assertThat(stage.stalledTasks()).as("forces under way").isOne();
    var status = scheduler.await(node.partitions().describe(partition));
    assertThat(List.of(status.highWatermark(), status.endOffset())).containsExactly(1L, 3L);

    stage.resumeDisk();
    scheduler.settle();
    assertThat(third).isCompletedWithValue(2L);
    assertThat(values(waiting.join())).startsWith("b");
  }

  @Test
  void oneForceCoversAllThatArrivedDuringTheLast() {
    var partition = topic("orders", Map.of());
    append(partition, batch(0, "first"));
    long forces = storage.forces();
    stage.stallDisk();
    for (int sequence = 1; sequence <= 10; sequence++) {
      append(partition, batch(sequence, "more"));
    }
    stage.resumeDisk();
    assertThat(readAll(partition)).hasSize(11);
    assertThat(storage.forces() - forces).isEqualTo(2);
  }

  @Test
  void memoryDurabilityAcknowledgesFirstAndForcesInTheBackground() {
    var partition = topic("orders", Map.of("durability", "memory"));
    long forces = storage.forces();
    assertThat(append(partition, batch(0, "a"))).isCompletedWithValue(0L);
    assertThat(storage.forces()).isEqualTo(forces);

    scheduler.advance(Duration.ofMinutes(1));
    powerCut();
    assertThat(readAll(partition)).containsExactly("a");
  }

  @Test
  void aFailedForceIsNeverRetriedIntoSuccess() {
    var partition = topic("orders", Map.of());
    append(partition, batch(0, "a"));
    int epoch = scheduler.await(node.partitions().describe(partition)).leaderEpoch();

    storage.failForces(1);
    assertThat(kindOf(append(partition, batch(1, "b")))).isEqualTo(Fault.Kind.OUTCOME_UNKNOWN);
    assertThat(append(partition, batch(1, "b"))).isCompletedWithValue(1L);
    assertThat(scheduler.await(node.partitions().describe(partition)).leaderEpoch())
        .isGreaterThan(epoch);

    powerCut();
    assertThat(readAll(partition)).containsExactly("a", "b");
  }

  @Test
  void batchesThatOvertakeARefusedOneAreRefusedToo() {
    var partition = topic("orders", Map.of());
    scheduler.await(node.partitions().describe(partition));
    storage.capacity(0);
    assertThat(kindOf(append(partition, batch(0, "0", "1")))).isEqualTo(Fault.Kind.DISK_FULL);
    storage.capacity(Long.MAX_VALUE);
    assertThat(kindOf(append(partition, batch(2, "2", "3"))))
        .isEqualTo(Fault.Kind.UNKNOWN_PRODUCER);

    append(partition, batch(0, "0", "1"));
    append(partition, batch(2, "2", "3"));
    assertThat(readAll(partition)).containsExactly("0", "1", "2", "3");
  }

  @Test
  void aRetryIsStillADuplicateAfterRetentionAndARestart() {
    var partition = topic("orders", Map.of("retention.ms", "1000"));
    append(partition, batch(0, "a"));
    scheduler.advance(Duration.ofSeconds(2));
    powerCut();
    assertThat(readAll(partition)).isEmpty();

    assertThat(append(partition, batch(0, "a"))).isCompletedWithValue(0L);
    assertThat(append(partition, batch(1, "b"))).isCompletedWithValue(1L);
    assertThat(readAll(partition)).containsExactly("b");
  }

  @Test
  void aWriterOfAnEarlierLeaderEpochIsFenced() {
    var partition = topic("orders", Map.of());
    int epoch = scheduler.await(node.partitions().describe(partition)).leaderEpoch();
    assertThat(append(partition, batch(0, "a"), OptionalInt.of(epoch))).isCompletedWithValue(0L);
    powerCut();
    assertThat(kindOf(append(partition, batch(1, "b"), OptionalInt.of(epoch))))
        .isEqualTo(Fault.Kind.FENCED);
  }

  @Test
  void aReaderLearnsThatTheLogWasCutBehindIt() {
    var partition = topic("orders", Map.of("durability", "memory"));
    append(partition, batch(0, "kept"));
    scheduler.advance(Duration.ofMinutes(1));
    for (int sequence = 1; sequence < 200; sequence++) {
      append(partition, batch(sequence, "x".repeat(500)));
    }
    var reached = ((Fetched) fetch(partition, LogPosition.at(199), false).join()).next();
    powerCut();
    long end = scheduler.await(node.partitions().describe(partition)).endOffset();
    assertThat(end).isBetween(1L, 199L);
    for (int i = 0; i < 300; i++) {
      append(partition, builder("new").build(Origin.NONE, Compression.NONE));
    }

    var cut = (FetchResult.Cut) fetch(partition, reached, false).join();
    assertThat(cut.resumeAt().offset()).isEqualTo(end);
    assertThat(values(fetch(partition, cut.resumeAt(), false).join()))
        .hasSize(300)
        .containsOnly("new");
  }

  @Test
  void aReaderThatKeepsUpIsServedFromMemoryWithinItsCredit() {
    var partition = topic("orders", Map.of());
    var waiting = fetch(partition, LogPosition.OLDEST, true);
    for (int sequence = 0; sequence < 3; sequence++) {
      append(partition, batch(sequence, "value " + sequence));
    }
    assertThat(values(waiting.join())).containsExactly("value 0");

    stage.stallDisk();
    var answer = new CompletableFuture<FetchResult>();
    var oneByte = new FetchRequest(LogPosition.at(1), 1, Isolation.COMMITTED, true);
    node.partitions().fetch(partition, oneByte, answer::complete);
    assertThat(values(scheduler.await(answer))).containsExactly("value 1");
  }

  @Test
  void aDamagedPartitionNamesItsFileAndLeavesTheOthersAlone() throws IOException {
    var damaged = topic("damaged", Map.of());
    var sound = topic("sound", Map.of());
    append(damaged, batch(0, "a"));
    append(sound, batch(0, "b"));
    stop();
    storage.folder(damaged.folder()).replace("manifest", new byte[40]);
    start();

    assertThatThrownBy(append(damaged, batch(1, "c"))::join)
        .hasMessageContainingAll("damaged-0", damaged.folder(), "verify --repair");
    assertThat(append(sound, batch(1, "d"))).isCompletedWithValue(1L);
  }

  @Test
  void deletingATopicAnswersItsReadersAndFreesItsFiles() {
    var partition = topic("orders", Map.of());
    append(partition, batch(0, "a"));
    var waiting = fetch(partition, LogPosition.at(1), true);

    scheduler.await(
        node.catalog().deleteTopic("orders").thenCompose(x -> node.partitions().deletionsDone()));
    assertThat(((FetchResult.Failed) waiting.join()).fault().kind())
        .isEqualTo(Fault.Kind.NOT_FOUND);
    assertThat(storage.folders()).doesNotContain(partition.folder());
    assertThat(kindOf(append(partition, batch(1, "b")))).isEqualTo(Fault.Kind.NOT_FOUND);
  }

  @Test
  void filesThatOutliveTheirTopicGoAtTheNextStart() {
    var partition = topic("orders", Map.of());
    append(partition, batch(0, "a"));
    node.catalog().watch(state -> state.topic("orders").ifPresentOrElse(t -> {}, stage::stallDisk));
    scheduler.await(node.catalog().deleteTopic("orders"));
    stop();
    assertThat(storage.folders()).contains(partition.folder());
    start();
    assertThat(storage.folders()).doesNotContain(partition.folder());
  }

  @Test
  void logsAreKeptWhenTheCatalogIsMissing() throws IOException {
    var partition = topic("orders", Map.of());
    append(partition, batch(0, "a"));
    stop();
    storage.delete("catalog");
    for (int attempt = 0; attempt < 2; attempt++) {
      start();
      assertThat(kindOf(node.started().toCompletableFuture())).isEqualTo(Fault.Kind.DAMAGED);
      stop();
    }
    assertThat(storage.folders()).contains(partition.folder());
  }

  @Test
  void retentionReachesAPartitionThatNobodyAsksFor() {
    var partition = topic("orders", Map.of());
    append(partition, batch(0, "x".repeat(100_000)));
    powerCut();
    long before = storage.usedBytes();
    scheduler.await(node.catalog().alterTopic("orders", Map.of("retention.ms", "1000"), Set.of()));
    scheduler.advance(Duration.ofSeconds(2));
    assertThat(before - storage.usedBytes()).isGreaterThan(90_000);
  }

  private PartitionId topic(String name, Map<String, String> settings) {
    return scheduler.await(node.catalog().createTopic(name, 1, settings)).partition(0);
  }

  private void stop() {
    scheduler.await(stage.stop());
    node.release();
    storage.crash();
  }

  private void powerCut() {
    stop();
    storage.powerCutLosingAll();
    start();
  }

  private static BatchBuilder builder(String... values) {
    var builder = new BatchBuilder(0);
    for (var value : values) {
      builder.append(0, null, value.getBytes(UTF_8), List.of());
    }
    return builder;
  }

  private static Batch batch(int sequence, String... values) {
    return builder(values).build(new Origin(PRODUCER, (short) 0, sequence), Compression.NONE);
  }

  private CompletableFuture<Long> append(PartitionId partition, Batch batch) {
    return append(partition, batch, OptionalInt.empty());
  }

  private CompletableFuture<Long> append(PartitionId partition, Batch batch, OptionalInt epoch) {
    var outcome = new CompletableFuture<Long>();
    var listener =
        new AppendListener() {
          @Override
          public void stored(long baseOffset, int leaderEpoch) {
            outcome.complete(baseOffset);
          }

          @Override
          public void failed(Fault fault) {
            outcome.completeExceptionally(fault);
          }
        };
    node.partitions().append(partition, batch, epoch, listener);
    scheduler.settle();
    return outcome;
  }

  private CompletableFuture<FetchResult> fetch(
      PartitionId partition, LogPosition from, boolean waits) {
    var answer = new CompletableFuture<FetchResult>();
    var request = new FetchRequest(from, 1 << 20, Isolation.COMMITTED, waits);
    node.partitions().fetch(partition, request, answer::complete);
    scheduler.settle();
    return answer;
  }

  private List<String> readAll(PartitionId partition) {
    scheduler.settle();
    return values(fetch(partition, LogPosition.OLDEST, false).getNow(null));
  }

  private static List<String> values(FetchResult result) {
    var fetched = (Fetched) result;
    var values = new ArrayList<String>();
    for (var batch : fetched.batches()) {
      for (var record = batch.records(); record.next(); ) {
        if (record.offset() >= fetched.fromOffset()) {
          values.add(new String(record.copyValue(), UTF_8));
        }
      }
    }
    return values;
  }

  private static Fault.Kind kindOf(CompletableFuture<?> failed) {
    assertThat(failed).isCompletedExceptionally();
    return failed.handle((value, failure) -> Fault.of(failure).kind()).join();
  }
}
