package dev.suvanto.engine.table;

import static dev.suvanto.engine.table.Mirror.contentOf;
import static dev.suvanto.engine.table.TableTest.PRICES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.HistoryGoneException;
import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.Table;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.node.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What compaction, retention and added partitions do to the log behind a table's back. */
class TableFaultsTest {
  private static final TopicSpec<String, String> COMPACTED =
      PRICES.compacted().setting("delete.retention.ms", "100");

  private final PausingEngine sim = new PausingEngine();
  private final Node node = sim.inner().context().node();
  private final Mirror mirror = new Mirror();

  private Table<String, String> open(TopicSpec<String, String> spec) {
    return sim.await(sim.engine().table(spec).ready());
  }

  private Table<String, String> openMirrored(TopicSpec<String, String> spec) {
    var table = open(spec);
    table.subscribeWithContent(mirror);
    sim.scheduler.settle();
    return table;
  }

  private Position send(Outgoing<String, String> record) {
    var position = sim.await(sim.engine().topic(PRICES).send(record));
    sim.scheduler.settle();
    return position;
  }

  private Position send(String key, String value) {
    return send(Outgoing.of(key, value));
  }

  private Position send(String key, String value, long timestampMs) {
    return send(Outgoing.of(key, value).at(Instant.ofEpochMilli(timestampMs)));
  }

  private PartitionId partition(int index) {
    return node.catalog().state().existingTopic("prices").partition(index);
  }

  private void compact() {
    int partitions = node.catalog().state().existingTopic("prices").partitions().size();
    IntStream.range(0, partitions)
        .forEach(index -> sim.await(node.compactor().compactNow(partition(index))));
  }

  private void purgeTombstones() {
    compact();
    sim.scheduler.advance(Duration.ofSeconds(1));
    compact();
    sim.scheduler.advance(Duration.ZERO);
  }

  private void deleteBefore(int partition, long offset) {
    sim.await(node.partitions().deleteBefore(partition(partition), offset));
    sim.scheduler.advance(Duration.ofSeconds(1));
  }

  @Test
  void aKeyWhoseTombstoneWasPurgedDuringAPauseIsAbsentOnceTheTableResumes() {
    var table = openMirrored(COMPACTED);
    send("a", "1");
    send("standing", "1");
    sim.pause("table-prices");
    send("b", "1");
    send("a", null);
    send("b", "2");
    purgeTombstones();
    assertThat(sim.await(node.partitions().describe(partition(0))).tombstoneHorizon()).isPositive();
    assertThat(table.get("a")).contains("1");

    sim.resume();
    do {
      assertThat(contentOf(table))
          .isIn(Map.of("a", "1", "standing", "1", "b", "1"), Map.of("standing", "1", "b", "2"));
    } while (sim.scheduler.step());

    assertThat(table.get("a")).isEmpty();
    assertThat(mirror.heard).containsExactly("a=1", "standing=1", "b=1", "a=∅", "b=2");
  }

  @Test
  void aTableThatRetentionHasPassedRebuildsAndTellsDifferencesLargerThanASubscribersBuffer() {
    var table = openMirrored(PRICES);
    IntStream.range(0, 100).forEach(i -> send("old" + i, "1"));
    sim.pause("table-prices");
    send("seen", "1");
    send("unseen", "1");
    deleteBefore(0, send("kept", "1").offset());
    sim.resume();
    sim.scheduler.advance(Duration.ofSeconds(1));

    assertThat(contentOf(table)).isEqualTo(Map.of("kept", "1")).isEqualTo(mirror.content);
  }

  @Test
  void anIdleTableDropsTheKeysThatRetentionDrops() {
    var spec = PRICES.retention(Duration.ofHours(1)).setting("segment.ms", "60000");
    var table = openMirrored(spec);
    send("old", "1");
    send("renewed", "1");
    sim.scheduler.advance(Duration.ofMinutes(40));
    send("renewed", "2");
    sim.scheduler.advance(Duration.ofMinutes(40));

    assertThat(contentOf(table)).isEqualTo(Map.of("renewed", "2"));
    assertThat(mirror.heard).containsExactly("old=1", "renewed=1", "renewed=2", "old=∅");
  }

  @Test
  void compactionDuringLoadingMakesNoKeyLookAbsent() {
    sim.await(sim.engine().topic(COMPACTED).ready());
    send("x", "1");
    send("a", "1");
    send("y", "1");
    sim.pause("table-prices");
    var table = sim.engine().table(COMPACTED);
    sim.allowOne();
    sim.allowOne();
    IntStream.range(0, 5).forEach(i -> send("later" + i, "x".repeat(600_000)));
    send("a", "2");
    compact();
    sim.resume();
    while (!table.isReady()) {
      assertThat(sim.scheduler.step()).isTrue();
    }

    assertThat(table.get("a")).contains("2");
  }

  @Test
  void historyIsAnsweredFromTheTimeThatARefusalNames() {
    var table = open(COMPACTED);
    send("a", "1", 10);
    send("a", "2", 20);
    assertThat(sim.await(table.getAsOf("a", Instant.MIN))).isEmpty();
    assertThat(sim.await(table.getAsOf("a", Instant.ofEpochMilli(19)))).contains("1");
    compact();
    send("a", "3", 30);

    assertThatThrownBy(() -> sim.await(table.asOf(Instant.ofEpochMilli(19))))
        .cause()
        .hasMessageContaining("1970-01-01T00:00:00.020Z")
        .isInstanceOfSatisfying(
            HistoryGoneException.class,
            gone -> assertThat(sim.await(table.getAsOf("a", gone.earliest()))).contains("2"));
    assertThat(sim.await(table.getAsOf("a", Instant.MAX))).contains("3");
  }

  @Test
  void historyThatCompactionPassesDuringTheReadIsRefused() {
    var table = open(COMPACTED);
    send("x", "1", 5);
    send("a", "1", 10);
    send("a", "2", 20);
    sim.pause("history-prices");
    var past = table.getAsOf("a", Instant.ofEpochMilli(15));
    sim.allowOne();
    sim.allowOne();
    compact();
    sim.resume();

    assertThatThrownBy(() -> sim.await(past)).hasCauseInstanceOf(HistoryGoneException.class);
  }

  @Test
  void aKeyDeletedAfterPartitionsWereAddedStaysDeleted() {
    var table = openMirrored(COMPACTED);
    IntStream.range(0, 12).forEach(i -> send("k" + i, "old"));
    sim.await(node.catalog().addPartitions("prices", 4, true));
    sim.scheduler.settle();
    IntStream.range(0, 11).forEach(i -> send("k" + i, i == 0 ? "new" : null));
    purgeTombstones();

    var expected = Map.of("k0", "new", "k11", "old");
    assertThat(contentOf(table)).isEqualTo(expected).isEqualTo(mirror.content);
    table.close();
    assertThat(contentOf(open(COMPACTED))).isEqualTo(expected);
  }

  @Test
  void aKeyInSeveralPartitionsFollowsWhatTheLogStillHas() {
    var table = openMirrored(PRICES.partitions(3));
    for (int partition = 0; partition < 3; partition++) {
      var value = partition == 2 ? null : "in " + partition;
      send(Outgoing.of("a", value).toPartition(partition).at(Instant.ofEpochMilli(partition)));
    }
    assertThat(table.get("a")).isEmpty();

    deleteBefore(1, 1);
    assertThat(table.get("a")).isEmpty();
    deleteBefore(2, 1);
    assertThat(contentOf(table)).isEqualTo(Map.of("a", "in 0")).isEqualTo(mirror.content);
    table.close();
    assertThat(open(PRICES).get("a")).contains("in 0");
  }
}
