package dev.suvanto;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.suvanto.RefusedException.Reason;
import dev.suvanto.actors.catalog.RaftCatalog;
import dev.suvanto.actors.compactor.Compacted;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.codec.Codec;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** How compaction shares the engine: with other work, with faults, and with its own end. */
class CompactorTest {
  private static final TopicSpec<String, String> BIG =
      TopicSpec.of("big", Codec.utf8(), Codec.utf8()).partitions(1).compacted();
  private static final TopicSpec<String, String> SMALL =
      TopicSpec.of("small", Codec.utf8(), Codec.utf8()).partitions(1).compacted();
  private static final String THROTTLED = "suvanto.compactor.max-bytes-per-second = 1MB";

  private SimulatedEngine simulation;

  @Example
  void aThrottledJobTakesItsTimeWhileWritesAndReadsGoOn() {
    start(THROTTLED, BIG);
    var compacted = compact(BIG);

    simulation.advance(ofSeconds(5));
    simulation.await(simulation.topic(BIG).send("key-0", "late"));
    assertThat(Contents.of(simulation, BIG)).hasSize(401);
    assertThat(compacted).isNotDone();
    simulation.await(compacted);

    // Two readings of 4 MB, and 2 MB written.
    assertThat(nowMs()).isBetween(9_500L, 10_500L);
    assertThat(Contents.of(simulation, BIG)).hasSize(201).endsWith("400:key-0=late");
  }

  @Example
  void aLongJobDoesNotHoldUpAnotherPartition() {
    start(THROTTLED, BIG);
    simulation.await(simulation.topic(SMALL).send("a", "1"));
    simulation.await(simulation.topic(SMALL).send("a", "2"));
    var slow = compact(BIG);

    simulation.await(compact(SMALL));

    assertThat(slow).isNotDone();
    assertThat(Contents.of(simulation, SMALL)).containsExactly("1:a=2");
  }

  @Example
  void deletingTheTopicEndsItsJobAtOnceAndLeavesNoFile() {
    start(THROTTLED, BIG);
    var compacted = compact(BIG);
    simulation.advance(ofSeconds(8));

    simulation.await(simulation.engine().admin().deleteTopic("big"));
    simulation.settle();

    assertThat(nowMs()).isEqualTo(8_000);
    assertThat(compacted).isCompletedExceptionally();
    assertThat(simulation.storage().folders()).containsExactly(RaftCatalog.FOLDER);
  }

  @Example
  void closingEndsAJobAtOnceAndLeavesTheLogWhole() {
    start(THROTTLED, BIG);
    var compacted = compact(BIG);
    simulation.advance(ofSeconds(8));

    simulation.restart();

    assertThat(nowMs()).isEqualTo(8_000);
    assertRefused(compacted, Reason.CLOSED, "closing");
    assertThat(Contents.of(simulation, BIG)).hasSize(400);
  }

  @Example
  void aFullDiskIsNamedAndTheLogStaysWhole() {
    start("", BIG);
    long usedBytes = simulation.storage().usedBytes();
    simulation.storage().capacity(usedBytes + 500_000);

    assertRefused(compact(BIG), Reason.DISK_FULL, "big-0");

    assertThat(simulation.storage().usedBytes()).isLessThan(usedBytes + 10_000);
    assertThat(Contents.of(simulation, BIG)).hasSize(400);
  }

  @Example
  void aFailedJobIsRetriedEverLessOftenUntilThereIsRoom() {
    var spec = BIG.setting("max.compaction.lag.ms", "1000");
    start("", spec);
    simulation.storage().capacity(simulation.storage().usedBytes() + 500_000);

    var busySeconds =
        IntStream.rangeClosed(1, 20).filter(second -> touchesTheDiskInASecond()).boxed().toList();
    simulation.storage().capacity(Long.MAX_VALUE);
    simulation.advance(ofSeconds(12));

    assertThat(busySeconds).containsExactly(1, 2, 4, 8, 16);
    assertThat(Contents.of(simulation, spec)).hasSize(200);
  }

  @Example
  void aRequestTakesOverFromABackgroundJobAndCountsTheWholeChange() {
    var spec = BIG.setting("max.compaction.lag.ms", "1000");
    start(THROTTLED, spec);
    simulation.advance(ofSeconds(3));
    long bytesBefore = Contents.log(simulation, spec).sizeBytes();
    var node = simulation.context().node();
    var partition = node.catalog().state().existingTopic("big").partition(0);

    var first = simulation.await(node.compactor().compactNow(partition));
    var second = simulation.await(node.compactor().compactNow(partition));

    long bytesAfter = Contents.log(simulation, spec).sizeBytes();
    assertThat(first).isEqualTo(new Compacted(400, 200, bytesBefore, bytesAfter));
    assertThat(second).isEqualTo(new Compacted(200, 200, bytesAfter, bytesAfter));
  }

  @Property(tries = 25, seed = "1")
  void noPowerCutDuringCompactionChangesAnyKeysLatestValue(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    simulation = new SimulatedEngine(seed, 0, "suvanto.compactor.key-memory = 256");
    var spec = SMALL.setting("segment.bytes", "1024").setting("delete.retention.ms", "300");
    var model = new HashMap<String, String>();

    for (int round = 0; round < 12; round++) {
      for (int left = random.nextInt(20); left > 0; left--) {
        String key = "key-" + random.nextInt(25);
        String value = random.nextInt(4) == 0 ? null : "v" + round + "-" + left;
        simulation.await(simulation.topic(spec).send(key, value));
        model.compute(key, (same, old) -> value);
      }
      simulation.advance(ofMillis(random.nextInt(200)));
      compact(spec);
      for (int steps = random.nextInt(25); steps > 0; steps--) {
        simulation.scheduler().step();
      }
      if (random.nextBoolean()) {
        simulation.powerCut();
      }

      assertThat(latestValues(spec)).isEqualTo(model);
    }

    simulation.await(compact(spec));
    simulation.advance(ofSeconds(1));
    assertThat(Contents.of(simulation, spec)).hasSize(model.size());
  }

  /** Writes 200 keys twice, 4 MB in all. */
  private void start(String settings, TopicSpec<String, String> spec) {
    simulation = new SimulatedEngine(1, 0, settings);
    var records =
        IntStream.range(0, 400)
            .mapToObj(i -> Outgoing.of("key-" + i % 200, "v".repeat(10_000)))
            .toList();
    simulation.await(simulation.topic(spec).sendAll(records));
    simulation.settle();
  }

  private CompletableFuture<TopicDescription> compact(TopicSpec<?, ?> spec) {
    return simulation.engine().admin().compact(spec.name()).toCompletableFuture();
  }

  private Map<String, String> latestValues(TopicSpec<String, String> spec) {
    var content = new HashMap<String, String>();
    var reading = simulation.topic(spec).reader().stopAtEnd();
    simulation.await(
        reading.forEach(entry -> content.compute(entry.key(), (key, old) -> entry.value())).done());
    return content;
  }

  private boolean touchesTheDiskInASecond() {
    long steps = simulation.storage().steps();
    simulation.advance(ofSeconds(1));
    return simulation.storage().steps() > steps;
  }

  private void assertRefused(CompletionStage<?> stage, Reason reason, String text) {
    assertThatExceptionOfType(RefusedException.class)
        .isThrownBy(() -> simulation.await(stage))
        .withMessageContaining(text)
        .satisfies(refused -> assertThat(refused.reason()).isEqualTo(reason));
  }

  private long nowMs() {
    return simulation.scheduler().clock().nowMs();
  }
}
