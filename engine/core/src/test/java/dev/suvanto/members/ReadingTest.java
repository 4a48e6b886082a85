package dev.suvanto.members;

import static dev.suvanto.members.Members.GUEST;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Change;
import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * Readers, tables and administration on any member, with catalogs that lag and leaders that move.
 */
class ReadingTest {
  private static final TopicSpec<String, String> PRICES =
      TopicSpec.of("prices", Codec.utf8(), Codec.utf8())
          .compacted()
          .setting("delete.retention.ms", "100")
          .setting("min.cleanable.dirty.ratio", "1");

  record Narrow(String id) {}

  record Wide(String id, String note) {}

  private static Members withPrices(long seed) {
    var cluster = new Members(seed);
    cluster.await(cluster.on(0).topic(PRICES).ready());
    cluster.awaitInSync();
    return cluster;
  }

  private static Position put(Members cluster, int member, String key, @Nullable String value) {
    return cluster.await(cluster.on(member).topic(PRICES).send(key, value));
  }

  private static void compactOnly(Members cluster, int member) {
    var node = cluster.node(member);
    cluster.await(
        node.compactor().compactNow(node.catalog().state().existingTopic("prices").partition(0)));
  }

  private static void awaitSuccessor(Members cluster, int leader) {
    cluster.until(() -> !List.of(leader, -1).contains(cluster.leaderOf("prices", 0)));
  }

  @Test
  void aFollowingReaderOutwaitsAnyOutage() {
    var cluster = withPrices(1);
    var seen = new ArrayList<String>();
    var topic = cluster.on(GUEST).topic(PRICES);
    topic.reader().forEach(entry -> seen.add("early " + entry.value()));
    put(cluster, 0, "a", "1");
    cluster.until(() -> seen.size() == 1);
    cluster.isolate(GUEST);
    var late = topic.reader().forEach(entry -> seen.add("late " + entry.value()));
    cluster.crash(cluster.leaderOf("prices", 0));
    cluster.advanceMs(100_000);
    assertThat(late.done().toCompletableFuture()).isNotDone();
    cluster.network.heal();
    put(cluster, GUEST, "a", "2");
    cluster.until(() -> seen.size() >= 4);
    assertThat(seen).containsExactlyInAnyOrder("early 1", "early 2", "late 1", "late 2");
  }

  @Test
  void aRequestWithNoLeaderFailsAfterTheStatedTimeAndSaysWhy() {
    var cluster = new Members(2);
    var single = TopicSpec.of("single", Codec.utf8(), Codec.utf8()).setting("replicas", "1");
    cluster.await(cluster.on(GUEST).topic(single).send("k", "v"));
    cluster.crash(cluster.leaderOf("single", 0));
    cluster.until(() -> cluster.leaderOf("single", 0) == -1);
    long startMs = cluster.nowMs();
    assertThatThrownBy(() -> cluster.read(GUEST, single))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("single-0", "suvanto.routing.leader-wait", "is down");
    assertThat(cluster.nowMs() - startMs).isBetween(20_000L, 21_000L);
  }

  @Property(tries = 6, seed = "3", shrinking = ShrinkingMode.OFF)
  void aReplacedLeaderNeverPassesOffItsOldLogAsTheEnd(@ForAll long seed) {
    var cluster = withPrices(seed);
    int leader = cluster.leaderOf("prices", 0);
    put(cluster, leader, "a", "1");
    var open = cluster.await(cluster.on(leader).table(PRICES).ready());
    var stale = cluster.on(leader).topic(PRICES);
    cluster.isolate(leader);
    awaitSuccessor(cluster, leader);
    var position = put(cluster, GUEST, "a", "2");

    var values = new ArrayList<String>();
    var read = stale.reader().stopAtEnd().forEach(entry -> values.add(entry.value())).done();
    var atLeast = open.getAtLeast("a", position);
    var reopened = cluster.on(leader).table(PRICES).ready().thenApply(table -> table.get("a"));
    cluster.advanceMs(2_000);
    cluster.network.heal();
    cluster.await(read);
    assertThat(values).containsExactly("1", "2");
    assertThat(cluster.await(atLeast)).contains("2");
    assertThat(cluster.await(reopened)).contains("2");
  }

  @Property(tries = 10, seed = "4", shrinking = ShrinkingMode.OFF)
  void aMemberWhoseCatalogLagsLearnsAShapeBeforeItsValues(@ForAll long seed) {
    var cluster = new Members(seed);
    var narrow = TopicSpec.of("things", Codec.utf8(), Codec.kryo(Narrow.class));
    var wide = TopicSpec.of("things", Codec.utf8(), Codec.kryo(Wide.class));
    var table = cluster.await(cluster.on(GUEST).table(narrow).ready());
    int leader = cluster.leaderOf("things", 0);
    Members.STORING.stream()
        .filter(other -> other != leader)
        .forEach(other -> cluster.cut(other, GUEST));
    var seen = new ArrayList<Narrow>();
    table.subscribe(change -> seen.add(table.get("k").orElseThrow()));
    cluster.await(cluster.on(leader).topic(wide).send("k", new Wide("id", "note")));
    cluster.advanceMs(500);
    cluster.network.heal();
    cluster.until(() -> !seen.isEmpty());
    assertThat(seen).containsExactly(new Narrow("id"));
  }

  @Property(tries = 5, seed = "5", shrinking = ShrinkingMode.OFF)
  void whatOneMemberMadeIsKnownAtOnceOnAnother(@ForAll long seed) {
    var cluster = withPrices(seed);
    var table = cluster.await(cluster.on(GUEST).table(PRICES).ready());
    Members.STORING.forEach(member -> cluster.cut(member, GUEST));
    cluster.await(cluster.on(1).admin().createTopic("fresh", 2, Map.of()));
    cluster.await(cluster.on(1).admin().addPartitions("prices", 3, true));
    var position =
        cluster.await(cluster.on(1).topic(PRICES).send(Outgoing.of("a", "1").toPartition(2)));
    var described = cluster.on(GUEST).admin().describeTopic("fresh");
    var listed = cluster.on(GUEST).admin().listTopics();
    var atLeast = table.getAtLeast("a", position);
    cluster.scheduler.settle();
    cluster.network.heal();
    assertThat(cluster.await(described).partitions())
        .hasSize(2)
        .allMatch(row -> row.log().isPresent());
    assertThat(cluster.await(listed)).hasSize(2);
    assertThat(cluster.await(atLeast)).contains("1");
  }

  @Test
  void aTableIsNotRebuiltForPurgesThatItHasSeen() {
    var cluster = withPrices(6);
    var table = cluster.await(cluster.on(GUEST).table(PRICES).ready());
    var changes = new ArrayList<Change<String, String>>();
    table.subscribe(changes::add);
    put(cluster, GUEST, "a", "1");
    put(cluster, GUEST, "a", null);
    put(cluster, GUEST, "b", "1");
    int leader = cluster.leaderOf("prices", 0);
    for (int round = 0; round < 2; round++) {
      cluster.advanceMs(1_000);
      Members.STORING.stream()
          .filter(other -> other != leader)
          .forEach(other -> compactOnly(cluster, other));
    }
    cluster.crash(leader);
    // A rebuilt table would tell only the difference, and so not the first of these.
    cluster.on(GUEST).topic(PRICES).send("b", "2");
    var last = put(cluster, GUEST, "b", "3");
    assertThat(cluster.await(table.getAtLeast("b", last))).contains("3");
    cluster.scheduler.settle();
    assertThat(changes).hasSize(5);
    assertThat(cluster.read(GUEST, PRICES)).containsExactly("1", "2", "3");
  }

  @Test
  void aTableThatMissedATombstoneWhichTheNewLeaderPurgedIsRebuilt() {
    var cluster = withPrices(7);
    put(cluster, 0, "a", "1");
    var table = cluster.await(cluster.on(GUEST).table(PRICES).ready());
    cluster.isolate(GUEST);
    cluster.advanceMs(3_000);
    put(cluster, 0, "a", null);
    var last = put(cluster, 0, "b", "1");
    int leader = cluster.leaderOf("prices", 0);
    for (int round = 0; round < 2; round++) {
      cluster.advanceMs(1_000);
      Members.STORING.stream()
          .filter(other -> other != leader)
          .forEach(other -> compactOnly(cluster, other));
    }
    cluster.crash(leader);
    cluster.network.heal();
    assertThat(cluster.await(table.getAtLeast("a", last))).isEmpty();
    assertThat(table.get("b")).contains("1");
  }

  @Test
  void compactingAndDeletingReachEveryReplica() {
    var cluster = withPrices(8);
    cluster.network.delay(Duration.ofMillis(1), Duration.ofMillis(20));
    put(cluster, GUEST, "a", "old secret");
    put(cluster, GUEST, "a", "new secret");
    var admin = cluster.on(GUEST).admin();
    assertThat(holding(cluster, "old secret")).hasSize(3);
    cluster.await(admin.compact("prices"));
    assertThat(holding(cluster, "old secret")).isEmpty();
    assertThat(holding(cluster, "new secret")).hasSize(3);
    cluster.await(admin.deleteTopic("prices"));
    assertThat(holding(cluster, "new secret")).isEmpty();
  }

  @Test
  void aReplicaThatIsDownHoldsUpNeitherAndDeletesOnItsReturn() {
    var cluster = withPrices(9);
    put(cluster, GUEST, "a", "secret");
    cluster.crash(1);
    var admin = cluster.on(GUEST).admin();
    cluster.await(admin.compact("prices"));
    cluster.await(admin.deleteTopic("prices"));
    assertThat(holding(cluster, "secret")).containsExactly(1);
    cluster.start(1);
    cluster.until(() -> holding(cluster, "secret").isEmpty());
  }

  private static List<Integer> holding(Members cluster, String text) {
    return Members.ALL.stream().filter(member -> holds(cluster.disk(member), text)).toList();
  }

  private static boolean holds(MemoryStorage disk, String text) {
    try {
      return disk.contains(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
