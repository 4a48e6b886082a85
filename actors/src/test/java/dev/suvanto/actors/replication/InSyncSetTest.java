package dev.suvanto.actors.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.PartitionInfo;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Transcripts of leader A, with followers B and C and a minimum of two. */
class InSyncSetTest {
  private static final int A = 1;
  private static final int B = 2;
  private static final int C = 3;
  private static final long MAX_LAG_MS = 10_000;
  private static final PartitionId ID = new PartitionId(new UUID(0, 0), "t", 0);

  @Test
  void theWatermarkIsTheLeastEndInTheSet() {
    var set = leader(0, A, B, C);
    set.reached(B, new Reach(0, 0, 9, 7));
    set.reached(C, new Reach(0, 0, 8, 5));
    assertThat(set.watermark(9, 0)).isEqualTo(5);
    assertThat(set.watermark(4, 0)).as("with the leader's force behind").isEqualTo(4);
    set.assign(info(0, A, B, C), false);
    assertThat(set.watermark(9, 0)).as("under memory durability").isEqualTo(8);
  }

  @Test
  void theWatermarkStandsStillBelowTheMinimum() {
    var set = leader(0, A);
    set.reached(B, at(0, 9));
    assertThat(proposal(set, 3, 0)).containsExactly(A, B);
    assertThat(set.watermark(9, 3)).isEqualTo(3);
    set.assign(info(1, A, B), true);
    assertThat(set.watermark(9, 3)).isEqualTo(9);
  }

  @Test
  void joiningTakesTheEpochsStartAsWellAsTheWatermark() {
    var set = leader(3, A, B);
    for (long end : new long[] {1, 2}) {
      set.reached(C, at(0, end));
      assertThat(set.wantsChange(1, 0)).isFalse();
    }
    set.reached(C, at(0, 3));
    assertThat(set.wantsChange(4, 0)).isFalse();
    assertThat(proposal(set, 1, 0)).containsExactly(A, B, C);
  }

  @Test
  void anAdditionCountsUntilItIsKnownToHaveFailed() {
    var set = leader(0, A, B);
    set.reached(B, at(0, 9));
    set.reached(C, at(0, 5));
    assertThat(set.watermark(9, 5)).isEqualTo(9);
    assertThat(proposal(set, 5, 0)).contains(C);
    set.ended(C);
    assertThat(proposal(set, 5, 0)).as("after an unknown outcome").doesNotContain(C);
    assertThat(set.watermark(9, 5)).isEqualTo(5);
    set.settled();
    assertThat(set.watermark(9, 5)).isEqualTo(9);
  }

  @Test
  void aRemovalCountsOnlyOnceTheCatalogShowsIt() {
    var set = leader(0, A, B, C);
    set.reached(B, at(0, 9));
    set.pace(9, 0);
    assertThat(set.dueMs(0)).hasValue(MAX_LAG_MS);
    assertThat(set.wantsChange(0, MAX_LAG_MS - 1)).isFalse();
    assertThat(proposal(set, 0, MAX_LAG_MS)).containsExactly(A, B);
    assertThat(set.watermark(9, 0)).isZero();
    set.assign(info(1, A, B), true);
    assertThat(set.watermark(9, 0)).isEqualTo(9);
    assertThat(set.dueMs(MAX_LAG_MS)).isEmpty();
  }

  @Test
  void whatAReplicaSaidBeforeItLostItsLogDoesNotBringItBack() {
    var set = leader(0, A, B, C);
    set.reached(B, at(0, 9));
    set.reached(C, at(0, 9));
    set.assign(info(1, A, B), true);
    assertThat(set.wantsChange(9, 0)).isFalse();
    set.reached(C, at(1, 9));
    assertThat(set.wantsChange(9, 0)).isTrue();
  }

  @Test
  void aFollowerThatIsAlwaysAStepBehindGetsInAndStays() {
    var set = leader(0, A, B);
    long watermark = 0;
    for (long end = 1; end < 1_000; end++) {
      long nowMs = end * 100;
      set.reached(B, at(0, end));
      set.reached(C, at(0, end - 1));
      set.pace(end, nowMs);
      watermark = set.watermark(end, watermark);
      if (end > 3) {
        assertThat(proposal(set, watermark, nowMs)).containsExactly(A, B, C);
        assertThat(watermark).isEqualTo(end - 1);
      }
    }
  }

  @Test
  void aFollowerOutOfReachIsDroppedSoonButOnlyIfItIsBehind() {
    var set = leader(0, A, B, C);
    set.linkIsDown(C, true);
    set.pace(0, 0);
    assertThat(set.reachable()).isEqualTo(2);
    assertThat(set.wantsChange(0, 60_000)).isFalse();
    set.pace(1, 60_000);
    assertThat(proposal(set, 0, 60_000 + InSyncSet.UNREACHABLE_LAG_MS)).containsExactly(A, B);
  }

  private static InSyncSet leader(long epochStartOffset, Integer... inSync) {
    var set =
        new InSyncSet(new NodeSession(A, 1), info(0, inSync), true, epochStartOffset, MAX_LAG_MS);
    set.opened(new NodeSession(B, 1));
    set.opened(new NodeSession(C, 1));
    return set;
  }

  private static PartitionInfo info(int partitionEpoch, Integer... inSync) {
    return new PartitionInfo(
        A,
        5,
        partitionEpoch,
        2,
        List.of(A, B, C),
        List.of(inSync),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        false);
  }

  private static Reach at(int partitionEpoch, long offset) {
    return new Reach(partitionEpoch, 0, offset, offset);
  }

  private static List<Integer> proposal(InSyncSet set, long watermark, long nowMs) {
    assertThat(set.wantsChange(watermark, nowMs)).isTrue();
    return set.propose(ID, watermark, nowMs).inSync().stream().map(NodeSession::nodeId).toList();
  }
}
