package dev.suvanto.actors.partition;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.actors.partition.ReplicaCluster.Peer;
import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HealingTest {
  private static final String SEGMENT = "tail-0000000000";
  private static final List<String> RECORDS = List.of("k=a", "l=b", "m=c");

  private final ReplicaCluster nodes = new ReplicaCluster(3, 3, "");

  enum Harm {
    FLIPPED_BIT,
    CUT_SHORT,
    SEGMENT_DELETED,
    MANIFEST_DELETED,
    FOLDER_DELETED
  }

  @ParameterizedTest
  @EnumSource(Harm.class)
  void aReplicaHarmedWhileItWasDownHeals(Harm harm) throws IOException {
    fill();
    var victim = nodes.leader();
    victim.kill();
    harm(victim, harm);
    victim.host.start();
    nodes.awaitInSync(3);
    assertAllWhole();
  }

  /** All three restart, and the first back, which the catalog still counts on, has nothing. */
  @ParameterizedTest
  @EnumSource(Harm.class)
  void aHarmedReplicaThatIsElectedMakesNobodyLoseData(Harm harm) throws IOException {
    fill();
    var replicas = nodes.replicas();
    replicas.forEach(Peer::kill);
    harm(replicas.get(0), harm);
    harm(replicas.get(1), harm);
    replicas.get(0).launch();
    replicas.get(1).host.start();
    nodes.pass(ofSeconds(20));
    replicas.get(2).host.start();
    nodes.awaitInSync(3);
    assertAllWhole();
  }

  @Test
  void aWipedDiskComesBackAsANewNodeAndGetsTheRecords() throws IOException {
    fill();
    var victim = nodes.leader();
    victim.kill();
    victim.host.wipe();
    int node = victim.host.start().nodeId();
    nodes.until("it is in sync", () -> nodes.info().inSync().contains(node));
    assertAllWhole();
  }

  @Test
  void aReaderThatMeetsDamageSeesOnlyAFailover() throws IOException {
    fill();
    var victim = nodes.leader();
    harm(victim, Harm.FLIPPED_BIT);
    var result = nodes.cluster.await(victim.fetch(LogPosition.at(2), false));
    assertThat(((FetchResult.Failed) result).fault().kind()).isEqualTo(Kind.NOT_LEADER);
    nodes.until("another leads", () -> nodes.info().leader() != victim.node());
    assertThat(nodes.leader().read()).isEqualTo(RECORDS);
    nodes.awaitInSync(3);
    assertAllWhole();
  }

  @Test
  void damageThatAFollowersCompactionMeetsIsHealed() throws IOException {
    fill("cleanup.policy=compact");
    var victim = nodes.replicas().get(1);
    harm(victim, Harm.FLIPPED_BIT);
    nodes.pass(ofSeconds(1));
    nodes.cluster.assertFails(
        victim.partitions.compactor().compactNow(nodes.id), Kind.DAMAGED, "t-0");
    nodes.pass(ofSeconds(1));
    nodes.awaitInSync(3);
    assertAllWhole();
  }

  @Test
  void damageThatALeaderMeetsWhileItFeedsAFollowerIsHealed() throws IOException {
    nodes.create();
    var late = nodes.replicas().get(2);
    late.stopCleanly();
    RECORDS.forEach(nodes::write);
    harm(nodes.leader(), Harm.FLIPPED_BIT);
    late.host.start();
    nodes.awaitInSync(3);
    assertAllWhole();
  }

  @Test
  void theLastCopyKeepsItsBytesAndNamesTheDamage() throws IOException {
    fill();
    var replicas = nodes.replicas();
    replicas.forEach(Peer::kill);
    for (var peer : replicas) {
      harm(peer, Harm.CUT_SHORT);
      peer.launch();
    }
    nodes.pass(ofSeconds(30));
    var last = nodes.leader();
    nodes.cluster.assertFails(last.partitions.describe(nodes.id), Kind.DAMAGED, SEGMENT);
    assertThat(last.folder().list()).contains(SEGMENT);
    assertThat(nodes.info().isHeldOnlyBy(last.node())).isTrue();
  }

  private void fill(String... settings) {
    nodes.create(settings);
    RECORDS.forEach(nodes::write);
  }

  private void assertAllWhole() throws IOException {
    assertThat(nodes.leader().read()).isEqualTo(RECORDS);
    nodes.pass(ofSeconds(1));
    nodes.awaitInSync(3);
    for (var peer : nodes.all()) {
      assertThat(peer.autopsy()).isEqualTo(RECORDS);
    }
  }

  /** What is done to a segment is done to its last batch. */
  private void harm(Peer peer, Harm harm) throws IOException {
    int position = (int) SegmentFile.FIRST_EXCERPT_POSITION + 220;
    switch (harm) {
      case FLIPPED_BIT -> peer.folder().flipBit(SEGMENT, position, 0);
      case CUT_SHORT -> {
        try (var file = peer.folder().openSegment(SEGMENT)) {
          file.truncate(position);
        }
      }
      case SEGMENT_DELETED -> peer.folder().delete(SEGMENT);
      case MANIFEST_DELETED -> peer.folder().delete("manifest");
      case FOLDER_DELETED -> peer.host.storage.delete(nodes.id.folder());
    }
  }
}
