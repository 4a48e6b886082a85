package dev.suvanto.tests.state;

import static dev.suvanto.tests.state.Holder.PIPELINE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Durability;
import dev.suvanto.KeyRange;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.node.Node;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.persistence.storage.MemoryFolder;
import dev.suvanto.persistence.storage.MemoryStorage;
import dev.suvanto.streams.state.KeyValueStore;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.local.NodeState;
import dev.suvanto.testkit.SimulatedEngine;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A local copy saves a replay, and is never believed over the changelog. */
class LocalCopyTest {
  private static final StoreSpec<KeyValueStore<String, Long>> COUNTS =
      StoreSpec.keyValue("counts", Codec.utf8(), Codec.int64());

  private final SimulatedEngine sim =
      SimulatedEngine.start(1, ConfigFactory.parseString("suvanto.state.snapshot-after = 10KiB"));
  private TopicSpec<byte[], byte[]> changelog = NodeState.changelog(PIPELINE, COUNTS, 1);

  @AfterEach
  void close() {
    sim.close();
  }

  @Test
  void aCleanRestartReplaysNothingAndForgetsWhatWasUncommitted() {
    var first = open();
    put(first, "a", 1L);
    first.store().put("a", 2L, 0);
    first.close();
    sim.faults().restart();

    var second = open();
    assertThat(contents(second)).isEqualTo(Map.of("a", 1L));
    assertThat(second.state.replayedRecords()).isZero();
  }

  @Test
  void aCrashReplaysOnlyTheTailAfterTheSnapshot() {
    var first = open();
    for (long key = 0; key < 1_000; key++) {
      first.store().put("k" + key, key, 0);
    }
    first.commit();
    sim.awaitIdle();
    put(first, "k1", null);
    put(first, "k2", 22L);
    sim.faults().powerCut();
    sim.faults().restart();

    var second = open();
    assertThat(second.state.replayedRecords()).isEqualTo(2);
    assertThat(contents(second)).hasSize(999).containsEntry("k2", 22L).doesNotContainKey("k1");
  }

  @Test
  void aDamagedSnapshotIsRebuilt() throws IOException {
    var first = open();
    put(first, "a", 1L);
    first.close();
    folder().flipBit(folder().list().get(0), 30, 2);

    var second = open();
    assertThat(contents(second)).isEqualTo(Map.of("a", 1L));
    assertThat(second.state.replayedRecords()).isEqualTo(1);
  }

  @Test
  void aSnapshotOfAnEarlierTopicIsNotUsed() {
    var first = open();
    put(first, "old", 1L);
    first.close();
    sim.await(sim.engine().admin().deleteTopic(changelog.name()));
    write("new", 2L);
    write("newer", 3L);

    assertThat(contents(open())).isEqualTo(Map.of("new", 2L, "newer", 3L));
  }

  @Test
  void aSnapshotThatIsAheadOfACutLogIsNotUsedThoughTheLogHasGrownBack() {
    changelog = changelog.durability(Durability.MEMORY);
    var first = open();
    put(first, "kept", 1L);
    sim.advance(Duration.ofSeconds(5));
    put(first, "lost", 2L);
    first.close();
    var storage = (MemoryStorage) context().node().storage();
    sim.await(((Engine) sim.engine()).crash());
    storage.powerCutLosingAll();
    sim.faults().restart();
    write("new", 3L);
    write("newer", 4L);

    assertThat(folder().list()).hasSize(1);
    assertThat(contents(open())).isEqualTo(Map.of("kept", 1L, "new", 3L, "newer", 4L));
  }

  @Test
  void aSnapshotThatMissedAPurgedTombstoneIsNotUsed() {
    var first = open();
    put(first, "a", 1L);
    put(first, "b", 2L);
    first.close();
    write("a", null);
    purge();

    assertThat(contents(open())).isEqualTo(Map.of("b", 2L));
  }

  @Test
  void aSnapshotThatSawAPurgedTombstoneIsUsed() {
    var first = open();
    put(first, "a", 1L);
    put(first, "b", 2L);
    put(first, "a", null);
    first.close();
    purge();

    var second = open();
    assertThat(contents(second)).isEqualTo(Map.of("b", 2L));
    assertThat(second.state.replayedRecords()).isZero();
  }

  @Test
  void aStoreThatGainsAnExpiryIsRebuiltWithItsIndex() {
    var first = open();
    put(first, "a", 1L);
    first.close();

    var second = hold(COUNTS.expireAfter(Duration.ofSeconds(1))).restored();
    second.state.advance(store -> 1_001);
    second.commit();
    second.close();

    assertThat(contents(open())).isEmpty();
  }

  @Test
  void aDeletedValueLeavesTheSnapshotInTime() throws IOException {
    var first = open();
    put(first, "secret", 1L);
    sim.advance(Duration.ofMinutes(11));
    assertThat(snapshotText()).contains("secret");

    put(first, "secret", null);
    sim.advance(Duration.ofMinutes(11));
    assertThat(snapshotText()).doesNotContain("secret");
  }

  @Test
  void aFullDiskCostsOnlyTheSnapshot() {
    var first = open();
    put(first, "a", 1L);
    sim.faults().fillDisk();
    first.close();
    sim.faults().freeDisk();

    assertThat(contents(open())).isEqualTo(Map.of("a", 1L));
  }

  @Test
  void aStandbyHasWhatItsOwnerCommitted() {
    var owner = open();
    var standby = hold(COUNTS);
    standby.state.follow();
    put(owner, "a", 1L);
    put(owner, "b", 2L);
    sim.advance(Duration.ofMinutes(11));
    assertThat(folder().list()).as("the snapshots of both").hasSize(2);
    put(owner, "a", null);
    owner.store().put("c", 3L, 0);

    assertThat(contents(standby.restored())).isEqualTo(Map.of("b", 2L));
  }

  @Test
  void filesSayWhatIsWarmUntilTheyAreDeleted() {
    var node = NodeState.of(context(), PIPELINE);
    var first = open();
    put(first, "a", 1L);
    var unused = first.state.close();
    var second = open();
    assertThat(second.state.replayedRecords()).isZero();
    assertThat(sim.await(node.warmPartitions(COUNTS))).containsExactly(0);

    second.close();
    sim.await(node.deleteFiles());
    assertThat(sim.await(node.warmPartitions(COUNTS))).isEmpty();
  }

  @Test
  void theFilesOfAPartitionThatHasMovedAwayGoOnlyWhileThePipelineRuns() {
    changelog = changelog.partitions(2);
    var node = NodeState.of(context(), PIPELINE);
    var moved = open();
    put(moved, "a", 1L);
    moved.close();
    sim.advance(Duration.ofHours(2));
    assertThat(sim.await(node.warmPartitions(COUNTS))).containsExactly(0);

    put(new Holder<>(sim.engine(), sim::await, COUNTS, changelog, 1).restored(), "b", 2L);
    sim.advance(Duration.ofHours(2));
    assertThat(sim.await(node.warmPartitions(COUNTS))).containsExactly(1);
  }

  @Test
  void aBackendThatCannotOpenFailsTheRestoreByName() {
    var spec =
        COUNTS.on(
            directory -> {
              throw new IOException("no licence");
            });

    assertThatThrownBy(() -> hold(spec).restored())
        .hasMessageContainingAll("store 'counts'", "no licence");
  }

  private <S> Holder<S> hold(StoreSpec<S> spec) {
    return new Holder<>(sim.engine(), sim::await, spec, changelog, 0);
  }

  private Holder<KeyValueStore<String, Long>> open() {
    return hold(COUNTS).restored();
  }

  private static void put(Holder<KeyValueStore<String, Long>> holder, String key, Long value) {
    holder.store().put(key, value, 0);
    holder.commit();
  }

  /** As an owner on another node would. */
  private void write(String key, Long value) {
    byte[] bytes = value == null ? null : Codec.int64().encode(value);
    sim.await(sim.engine().topic(changelog).send(key.getBytes(UTF_8), bytes));
  }

  private void purge() {
    sim.await(sim.engine().admin().compact(changelog.name()));
    sim.advance(Duration.ofDays(2));
    sim.await(sim.engine().admin().compact(changelog.name()));
  }

  private static Map<String, Long> contents(Holder<KeyValueStore<String, Long>> holder) {
    var all = new TreeMap<String, Long>();
    holder.store().range(KeyRange.all()).forEach(slot -> all.put(slot.key(), slot.value()));
    return all;
  }

  private EngineContext context() {
    return ((Engine) sim.engine()).context();
  }

  private MemoryFolder folder() {
    return (MemoryFolder) context().node().storage().folder(Node.STATE_FOLDER);
  }

  private String snapshotText() throws IOException {
    assertThat(folder().list()).hasSize(1);
    return new String(folder().read(folder().list().get(0)).orElseThrow(), UTF_8);
  }
}
