package dev.suvanto.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Durability;
import dev.suvanto.Outgoing;
import dev.suvanto.RefusedException;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.admin.Backup;
import dev.suvanto.admin.Backups;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Engine;
import dev.suvanto.testkit.SimulatedFaults.ColdDisk;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cut, and all that can happen to an engine between two backups or during one. */
class BackupTest {
  private static final Config SMALL_PIECES =
      ConfigFactory.parseString("suvanto.backup { piece-size = 1000B, patience = 5s }");
  private static final TopicSpec<String, String> LOG =
      TopicSpec.of("log", Codec.utf8(), Codec.utf8()).setting("segment.bytes", "2000");
  private static final TopicSpec<String, String> TABLE =
      TopicSpec.of("table", Codec.utf8(), Codec.utf8()).compacted();

  @TempDir Path backups;

  /** Each record is sent when the one before it, on another partition, has been acknowledged. */
  @ParameterizedTest
  @CsvSource({"1,1", "1,2", "3,3", "3,4"})
  void noRecordIsInABackupWithoutThoseThatLedToIt(int nodes, long seed) {
    var chain = LOG.partitions(6).durability(Durability.MEMORY);
    try (var cluster = SimulatedCluster.start(nodes, seed)) {
      var node = cluster.node(0);
      var topic = node.engine().topic(chain);
      cluster.await(topic.ready());
      cluster.delay(Duration.ZERO, Duration.ofMillis(nodes == 1 ? 0 : 10));
      cluster.nodes().forEach(each -> each.faults().busyProcessor(Duration.ofMillis(30)));
      int[] acknowledged = {0};
      var sending = CompletableFuture.<Object>completedFuture(0);
      for (int i = 0; i < 600; i++) {
        var record = Outgoing.of("k", "" + i).toPartition(i % 6);
        sending = sending.thenCompose(x -> topic.send(record)).thenApply(x -> ++acknowledged[0]);
      }
      var floors = new ArrayList<Integer>();
      while (!sending.isDone() && floors.size() < 12) {
        floors.add(acknowledged[0]);
        backUp(cluster.node(floors.size() % nodes));
      }

      assertThat(floors).hasSizeGreaterThan(5);
      for (int number = 1; number <= floors.size(); number++) {
        var held = restored(number, chain).stream().map(each -> each.split("=", -1)[1]);
        var numbers = held.map(Integer::valueOf).sorted().toList();
        assertThat(numbers).hasSizeGreaterThanOrEqualTo(floors.get(number - 1));
        assertThat(numbers).isEqualTo(IntStream.range(0, numbers.size()).boxed().toList());
      }
    }
  }

  @Test
  void aSecondBackupCopiesOnlyWhatIsNew() {
    try (var cluster = start(3)) {
      var node = cluster.node(0);
      write(node, LOG, 0, 100);
      write(node, TABLE, 0, 100);
      cluster.await(node.engine().admin().compact("table"));
      var first = backUp(node);
      var idle = backUp(cluster.node(1));
      write(node, LOG, 100, 105);
      write(node, TABLE, 100, 101);
      var third = backUp(cluster.node(2));

      assertThat(first.copiedBytes()).isEqualTo(first.sizeBytes());
      assertThat(idle.copiedBytes()).isZero();
      assertThat(third.copiedBytes()).isPositive().isEqualTo(third.sizeBytes() - idle.sizeBytes());
      assertThat(restored(1, LOG)).hasSize(100);
      assertThat(restored(3, LOG)).isEqualTo(read(node, LOG));
      assertThat(restored(3, TABLE)).isEqualTo(read(node, TABLE));
    }
  }

  @Test
  void aLogThatWasCutAndHasGrownAgainIsCopiedAnewFromWhereItParted() {
    var spec = LOG.durability(Durability.MEMORY).setting("flush.ms", "60000");
    try (var cluster = start(1)) {
      var node = cluster.node(0);
      write(node, spec, 0, 50);
      node.restart();
      write(node, spec, 50, 100);
      backUp(node);
      var before = read(node, spec);
      node.powerCut();
      node.restart();
      assertThat(read(node, spec)).hasSizeLessThan(90);
      write(node, spec, 500, 600);
      var second = backUp(node);

      assertThat(restored(1, spec)).isEqualTo(before);
      assertThat(restored(2, spec)).isEqualTo(read(node, spec));
      assertThat(second.copiedBytes()).isLessThan(second.sizeBytes());
    }
  }

  @Test
  void aTopicThatWasMadeAgainSharesNothingAndPruningFreesTheOldOne() {
    try (var cluster = start(1)) {
      var node = cluster.node(0);
      write(node, LOG, 0, 100);
      backUp(node);
      cluster.await(node.engine().admin().deleteTopic("log"));
      node.restart();
      write(node, LOG, 200, 320);
      var second = backUp(node);
      assertThat(restored(1, LOG)).hasSize(100);

      assertThat(Backups.prune(backups, 1)).containsExactly(1);

      assertThat(second.copiedBytes()).isEqualTo(second.sizeBytes()).isEqualTo(pieceBytes());
      assertThat(restored(2, LOG)).isEqualTo(read(node, LOG));
    }
  }

  @Test
  void frequentBackupsOfASlowLogLeaveFewFiles() {
    try (var cluster = SimulatedCluster.start(1, 1)) {
      for (int i = 0; i < 20; i++) {
        write(cluster.node(0), LOG, i, i + 1);
        backUp(cluster.node(0));
      }
      Backups.prune(backups, 1);

      assertThat(pieces()).hasSize(4);
      assertThat(restored(20, LOG)).isEqualTo(read(cluster.node(0), LOG));
    }
  }

  @Test
  void compactionAndRetentionDuringTheCopyLeaveItAsItWasAtTheCut() {
    try (var cluster = start(3)) {
      var node = cluster.node(0);
      write(node, LOG, 0, 300);
      write(node, TABLE, 0, 300);
      var log = read(node, LOG);
      var table = read(node, TABLE);
      var client = cluster.addClient();
      cluster.await(client.engine().ready());
      cluster.delay(Duration.ofMillis(20), Duration.ofMillis(20));
      var backup = beginCopying(cluster, client);

      node.engine().admin().alterTopic("log", Map.of("retention.bytes", "1"), Set.of());
      IntStream.range(0, 10).forEach(i -> node.engine().topic(TABLE).send("k" + i, "later"));
      cluster.advance(Duration.ofMillis(300));
      cluster.await(node.engine().admin().compact("table"));
      assertThat(read(node, TABLE)).hasSize(10);
      assertThat(read(node, LOG)).hasSizeLessThan(100);
      assertThat(backup).isNotDone();
      cluster.await(backup);

      assertThat(restored(1, LOG)).isEqualTo(log);
      assertThat(restored(1, TABLE)).isEqualTo(table);
    }
  }

  @Test
  void aFailoverAndADeletionDuringTheCopyLeadToALaterCut() {
    try (var cluster = start(3)) {
      write(cluster.node(0), LOG, 0, 300);
      write(cluster.node(0), TABLE, 0, 300);
      var client = cluster.addClient();
      cluster.await(client.engine().ready());
      cluster.delay(Duration.ofMillis(20), Duration.ofMillis(20));
      var taking = beginCopying(cluster, client);
      var early = pieces();

      cluster.await(client.engine().admin().deleteTopic("table"));
      cluster.leaderOf("log", 0).orElseThrow().crash();
      var crashed = cluster.now();
      var backup = cluster.await(taking);

      assertThat(backup.taken()).isAfter(crashed);
      assertThat(backup.topics()).isOne();
      assertThat(backup.sizeBytes()).isEqualTo(pieceBytes());
      assertThat(pieces()).containsAnyElementsOf(early);
      assertThat(restored(1, LOG)).hasSize(300).isEqualTo(read(client, LOG));
    }
  }

  @Test
  void aCrashInMidBackupLeavesTheEarlierOneWholeAndNoLitterAfterTheNext() {
    try (var cluster = start(3)) {
      write(cluster.node(0), LOG, 0, 10);
      backUp(cluster.node(0));
      write(cluster.node(0), LOG, 10, 300);
      var client = cluster.addClient();
      cluster.await(client.engine().ready());
      cluster.delay(Duration.ofMillis(20), Duration.ofMillis(20));
      beginCopying(cluster, client);
      assertThatThrownBy(() -> Backups.prune(backups, 1)).hasMessageContaining("another backup");

      client.crash();

      assertThat(Backups.verify(backups).whole()).containsExactly(1);
      assertThat(restored(1, LOG)).hasSize(10);
      assertThat(backUp(cluster.node(1)).sizeBytes()).isEqualTo(pieceBytes());
      assertThat(restored(2, LOG)).hasSize(300);
    }
  }

  @Test
  void writesGoOnSoonIfTheBackupsNodeDiesDuringThePause() {
    try (var cluster = start(3)) {
      var node = cluster.node(0);
      write(node, LOG, 0, 1);
      var client = cluster.addClient();
      cluster.await(client.engine().ready());
      cluster.delay(Duration.ofMillis(10), Duration.ofMillis(10));
      var leader = cluster.leaderOf("log", 0).orElseThrow();
      client.engine().admin().backup(backups);
      CompletableFuture<?> held;
      do {
        held = leader.engine().topic(LOG).send("k", "v").toCompletableFuture();
        cluster.advance(Duration.ofMillis(25));
      } while (held.isDone() && Backups.list(backups).isEmpty());

      client.crash();
      cluster.advance(Duration.ofMillis(100));
      assertThat(held).isNotDone();
      cluster.advance(Duration.ofMillis(150));
      assertThat(held).isCompleted();
    }
  }

  @Test
  void aPartitionWithNoLeaderFailsTheBackupByNameAndHoldsUpNobody() {
    try (var cluster = start(3)) {
      write(cluster.node(0), LOG.setting("replicas", "1"), 0, 1);
      write(cluster.node(0), TABLE, 0, 1);
      var holder = cluster.leaderOf("log", 0).orElseThrow();
      var other = cluster.node((cluster.nodes().indexOf(holder) + 1) % 3);
      holder.stop();
      var backup = other.engine().admin().backup(backups);
      cluster.advance(Duration.ofSeconds(1));
      var began = cluster.now();
      write(other, TABLE, 1, 5);

      assertThat(cluster.now()).isBefore(began.plusMillis(100));
      assertThatThrownBy(() -> cluster.await(backup))
          .isInstanceOf(RefusedException.class)
          .hasMessageContainingAll("No backup was made", "log-0");
      assertThat(Backups.list(backups)).isEmpty();
    }
  }

  @Test
  void anotherClustersDirectoryIsRefusedAndARestoredEngineIsAnotherCluster() {
    try (var cluster = start(1)) {
      write(cluster.node(0), LOG, 0, 1);
      backUp(cluster.node(0));
    }
    try (var stranger = SimulatedCluster.start(1, 99);
        var restored = SimulatedCluster.restore(backups, 1, 5, SMALL_PIECES)) {
      for (var other : List.of(stranger, restored)) {
        assertThatThrownBy(() -> backUp(other.node(0)))
            .hasMessageContaining("holds the backups of cluster");
      }
    }
    assertThat(Backups.list(backups)).hasSize(1);
  }

  @Test
  void aRestoredNodeFoundsAClusterInWhichStatedReplicasAreKept() {
    var strict = LOG.setting("replicas", "3").setting("min.insync.replicas", "2");
    try (var cluster = start(3)) {
      write(cluster.node(0), strict, 0, 20);
      write(cluster.node(0), TABLE, 0, 20);
      assertThat(backUp(cluster.node(0)).needReplicas()).containsExactly("log");
    }
    try (var grown = SimulatedCluster.restore(backups, 1, 5, SMALL_PIECES)) {
      grown.addNode();
      grown.addNode();
      grown.awaitUntil(() -> grown.isSettled() && grown.isRedundant());
      grown.verifyReplicas();
      grown.node(0).wipe();
      write(grown.node(1), strict, 20, 21);

      assertThat(read(grown.node(1), strict)).hasSize(21);
      assertThat(read(grown.node(2), TABLE)).hasSize(20);
    }
  }

  @Test
  void aTransactionThatWasOpenIsAbortedAtOnce() {
    try (var cluster = start(3)) {
      var node = cluster.node(1);
      write(node, LOG, 0, 2);
      var open = node.engine().transactor("slow", Duration.ofMinutes(10)).begin();
      cluster.await(open.send(node.engine().topic(LOG), "k", "open"));
      write(node, LOG, 2, 3);
      backUp(node);
      cluster.await(open.commit());
    }
    try (var restored = SimulatedCluster.restore(backups, 1, 5, SMALL_PIECES)) {
      restored.advance(Duration.ofSeconds(1));
      var admin = restored.node(0).engine().admin();

      assertThat(read(restored.node(0), LOG)).containsExactly("0:k0=0", "1:k1=1", "3:k2=2");
      assertThat(restored.await(admin.listTransactions())).isEmpty();
    }
  }

  @Test
  void aReaderFromTheOriginalsFutureLearnsThatTheLogWasCut() {
    LogPosition later;
    try (var cluster = start(1)) {
      var node = cluster.node(0);
      write(node, LOG, 0, 5);
      backUp(node);
      IntStream.range(0, 3).forEach(again -> node.restart());
      write(node, LOG, 5, 8);
      later = ((FetchResult.Fetched) fetch(node, LogPosition.at(5))).next();
    }
    try (var restored = SimulatedCluster.restore(backups, 1, 5, SMALL_PIECES)) {
      write(restored.node(0), LOG, 100, 110);

      assertThat(fetch(restored.node(0), later))
          .isInstanceOfSatisfying(
              FetchResult.Cut.class, cut -> assertThat(cut.resumeAt().offset()).isEqualTo(5));
    }
  }

  @Test
  void aCopyThatOutlastsTheLeaseKeepsItsCut() {
    try (var cluster = start(1)) {
      var node = cluster.node(0);
      write(node, LOG.partitions(8), 0, 800);
      node.faults().slowDisk(Duration.ofSeconds(5));
      var taking = beginCopying(cluster, node);
      var begun = cluster.now();
      cluster.advance(Duration.ofMinutes(2));
      assertThat(taking).isNotDone();
      node.faults().heal();

      assertThat(cluster.await(taking).taken()).isBefore(begun);
    }
  }

  @Test
  void coldSegmentsAreCopiedAndAMissingMountIsAnError() {
    var cold = ConfigFactory.parseString("suvanto.cold { directory = simulated, after = 1s }");
    try (var cluster = SimulatedCluster.start(1, 7, cold.withFallback(SMALL_PIECES))) {
      var node = cluster.node(0);
      write(node, LOG, 0, 100);
      cluster.awaitUntil(
          () ->
              cluster.await(node.engine().admin().describeTopic("log")).partitions().stream()
                  .anyMatch(each -> each.log().orElseThrow().coldBytes() > 5000));
      node.faults().coldDisk(ColdDisk.UNMOUNTED);
      assertThatThrownBy(() -> backUp(node)).hasMessageContainingAll("log-0", "cold");
      node.faults().coldDisk(ColdDisk.SOUND);
      backUp(node);

      assertThat(restored(1, LOG)).hasSize(100).isEqualTo(read(node, LOG));
    }
  }

  private static FetchResult fetch(ClusterNode on, LogPosition from) {
    var node = ((Engine) on.engine()).context().node();
    var answer = new CompletableFuture<FetchResult>();
    var partition = node.catalog().state().existingTopic("log").partition(0);
    var request = new FetchRequest(from, 1 << 20, Isolation.COMMITTED, false);
    node.partitions().fetch(partition, request, answer::complete);
    return on.await(answer);
  }

  private static SimulatedCluster start(int nodes) {
    return SimulatedCluster.start(nodes, 7, SMALL_PIECES);
  }

  private Backup backUp(ClusterNode node) {
    return node.await(node.engine().admin().backup(backups));
  }

  private CompletableFuture<Backup> beginCopying(SimulatedCluster cluster, ClusterNode node) {
    int before = pieces().size();
    var backup = node.engine().admin().backup(backups).toCompletableFuture();
    cluster.awaitUntil(() -> pieces().size() > before + 4);
    assertThat(backup).isNotDone();
    return backup;
  }

  private List<String> restored(int number, TopicSpec<String, String> spec) {
    try (var cluster = SimulatedCluster.restore(backups, number, number, SMALL_PIECES)) {
      return read(cluster.node(0), spec);
    }
  }

  private static void write(ClusterNode node, TopicSpec<String, String> spec, int from, int to) {
    var topic = node.engine().topic(spec);
    for (int i = from; i < to; i++) {
      node.await(topic.send("k" + i % 10, "" + i));
    }
  }

  private static List<String> read(ClusterNode node, TopicSpec<String, String> spec) {
    var entries = new ArrayList<String>();
    var reader = node.engine().topic(spec).reader().stopAtEnd();
    node.await(
        reader.forEach(e -> entries.add(e.offset() + ":" + e.key() + "=" + e.value())).done());
    return entries;
  }

  private List<File> pieces() {
    return List.of(
        requireNonNull(backups.toFile().listFiles((in, name) -> name.endsWith(".piece"))));
  }

  private long pieceBytes() {
    return pieces().stream().mapToLong(File::length).sum();
  }
}
