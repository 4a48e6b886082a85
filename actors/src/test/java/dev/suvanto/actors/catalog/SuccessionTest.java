package dev.suvanto.actors.catalog;

import static dev.suvanto.actors.catalog.NodeInfo.State.STOPPING;
import static dev.suvanto.actors.catalog.NodeInfo.State.UNREACHABLE;
import static dev.suvanto.actors.catalog.NodeInfo.State.UP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.actors.catalog.NodeChange.Remove;
import dev.suvanto.actors.catalog.ReplicaChange.AlterInSync;
import dev.suvanto.actors.catalog.ReplicaChange.ReportLog;
import dev.suvanto.actors.catalog.ReplicaChange.ReportLost;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Who may lead one partition, whose replicas are A, B and C in order of preference. */
class SuccessionTest {
  private final Ledger ledger = new Ledger().join(3);
  private int a;
  private int b;
  private int c;

  private void create(String... setting) {
    ledger.create("t", 1, setting.length == 0 ? Map.of() : Map.of(setting[0], setting[1]));
    a = partition().replicas().get(0);
    b = partition().replicas().get(1 % partition().replicas().size());
    c = partition().replicas().get(2 % partition().replicas().size());
  }

  private UUID topicId() {
    return ledger.state.existingTopic("t").id();
  }

  private PartitionInfo partition() {
    return ledger.state.existingTopic("t").partitions().get(0);
  }

  private void alter(PartitionInfo seen, NodeSession... inSync) {
    var change =
        new InSyncChange(topicId(), 0, seen.leaderEpoch(), seen.partitionEpoch(), List.of(inSync));
    ledger.apply(new AlterInSync(session(seen.leader()), List.of(change)));
  }

  private NodeSession session(int node) {
    return ledger.node(node).session();
  }

  /** The log is given as the epoch of each of its records. */
  private void report(int node, Integer... epochs) {
    int last = epochs.length == 0 ? -1 : epochs[epochs.length - 1];
    var log =
        LogSummary.of(node, last, epoch -> Stream.of(epochs).filter(of -> of <= epoch).count());
    ledger.apply(new ReportLog(session(node), topicId(), 0, partition().leaderEpoch(), log));
  }

  @Test
  void aReplicaThatFellBehindIsNeverElected() {
    create();
    List.of(c, b, a).forEach(node -> ledger.mark(node, UNREACHABLE));

    ledger.restart(c, true);
    assertThat(partition().hasLeader()).isFalse();

    ledger.restart(b, false);
    assertThat(partition().leader()).isEqualTo(b);
    assertThat(partition().electable()).containsExactly(a);
  }

  @Test
  void theLastInSyncDoesNotLeadAfterLosingPowerUnderMemoryDurability() {
    create("durability", "memory");
    List.of(a, b, c).forEach(node -> ledger.mark(node, UNREACHABLE));

    ledger.restart(c, false);
    ledger.mark(a, UP);
    assertThat(partition().hasLeader()).isFalse();

    ledger.mark(b, UP);
    assertThat(partition().leader()).isEqualTo(b);
  }

  @Test
  void changingToDiskDurabilityDoesNotVouchForAReplicaThatHasJustLostPower() {
    create("durability", "memory");
    ledger.mark(a, UNREACHABLE);
    ledger.apply(new Change.AlterTopic("t", Map.of(), Set.of("durability")));
    var out = new Encoder();
    StateFormat.write(out, ledger.state);
    ledger.state = StateFormat.read(new Decoder(out.toBytes()));

    ledger.restart(b, false);

    assertThat(partition().electable()).isEmpty();
    assertThat(partition().uncertain()).containsExactly(b);
  }

  @Test
  void replicasAreTrustedOnceTheLeaderHasSeenTheOldRecordsForced() {
    create("durability", "memory");
    ledger.mark(a, UNREACHABLE);
    var early = partition();
    ledger.apply(new Change.AlterTopic("t", Map.of(), Set.of("durability")));
    alter(early);
    assertThat(partition().awaitsForce()).isTrue();

    alter(partition());
    ledger.restart(b, false);

    assertThat(partition().electable()).containsExactly(b);
  }

  @Test
  void theLastSureHolderIsNotRemovedInFavourOfOneThatMayHaveLostRecords() {
    create("durability", "memory");
    List.of(a, b, c).forEach(node -> ledger.mark(node, UNREACHABLE));
    ledger.restart(c, false);

    assertThatThrownBy(() -> ledger.apply(new Remove(b, false))).hasMessageContaining("t-0");

    ledger.apply(new Remove(a, false));
    ledger.apply(new Remove(b, true));
    assertThat(partition().leader()).isEqualTo(c);
  }

  @Test
  void whenAllWereKilledTheLongestLogLeadsOnceAllHaveReported() {
    create("durability", "memory");
    List.of(a, b, c).forEach(node -> ledger.restart(node, false));

    report(b, 0, 0);
    report(c, 0);
    assertThat(partition().hasLeader()).isFalse();
    report(a, 0, 0, 0);

    assertThat(partition().inSync()).containsExactly(a);
    assertThat(partition().leader()).isEqualTo(a);
  }

  @Test
  void aDeposedLeadersLaterEpochDoesNotWinTheComparison() {
    create("durability", "memory");
    List.of(a, b, c).forEach(node -> ledger.restart(node, false));

    report(a, 0, 1, 1);
    report(b, 0, 0);
    report(c, 0);

    assertThat(partition().leader()).isEqualTo(b);
  }

  @Test
  void aRestartVoidsAReport() {
    create("durability", "memory");
    List.of(a, b, c).forEach(node -> ledger.restart(node, false));
    report(b, 0, 0);

    ledger.restart(b, false);

    assertThat(partition().awaitsLogOf(b)).isTrue();
  }

  @Test
  void aJoinerIsAdmittedOnlyInTheRunAndTheEpochInWhichItCaughtUp() {
    create();
    ledger.mark(c, UNREACHABLE);
    alter(partition(), session(a), session(b), session(c));
    var earlierRun = session(c);
    ledger.restart(c, false);
    alter(partition(), session(a), session(b), earlierRun);
    var beforeLoss = partition();
    ledger.apply(new ReportLost(c, topicId(), 0));
    alter(beforeLoss, session(a), session(b), session(c));
    assertThat(partition().inSync()).containsExactly(a, b);

    alter(partition(), session(a), session(b), session(c));
    assertThat(partition().inSync()).containsExactly(a, b, c);
  }

  @Test
  void aDeposedLeaderCannotShrinkTheSet() {
    create();
    var stale = partition();
    ledger.mark(a, UNREACHABLE);

    alter(stale, session(a));

    assertThat(partition().inSync()).containsExactly(b, c);
  }

  @Test
  void theLastHolderStaysWhenItIsDamaged() {
    create();
    List.of(a, b, c).forEach(node -> ledger.apply(new ReportLost(node, topicId(), 0)));

    assertThat(partition().leader()).isEqualTo(c);
    assertThat(partition().isHeldOnlyBy(c)).isTrue();
  }

  @Test
  void aStoppingNodeStaysInSyncOnlyWhileItIsNeeded() {
    create();
    ledger.mark(a, STOPPING);
    ledger.mark(b, STOPPING);

    assertThat(partition().leader()).isEqualTo(c);
    assertThat(partition().inSync()).containsExactly(b, c);
  }

  @Test
  void aWipedLastHolderIsReplacedOnlyOnceTheLossIsAccepted() {
    create("replicas", "2");
    ledger.mark(b, UNREACHABLE);
    ledger.wipe(a);
    ledger.restart(b, true);
    assertThat(partition().hasLeader()).isFalse();
    assertThatThrownBy(() -> ledger.apply(new Remove(a, false))).hasMessageContaining("all of t-0");

    ledger.apply(new Remove(a, true));

    assertThat(partition().leader()).isEqualTo(b);
    ledger.settle();
    assertThat(partition().inSync()).hasSize(2);
  }

  @Test
  void growingNeverMakesATopicUnwritable() {
    var growing = new Ledger().join(1).create("t", 1, Map.of()).join(2);

    growing.plan();
    assertThat(growing.partitions())
        .allMatch(at -> at.replicas().size() == 3 && at.minInSync() == 1);
    growing.catchUp();
    assertThat(growing.partitions()).allMatch(at -> at.minInSync() == 2);
  }

  @Test
  void aStatedMinimumHoldsAtOnceAndMustBeWithinReach() {
    create();
    ledger.mark(c, UNREACHABLE);

    ledger.apply(new Change.AlterTopic("t", Map.of("min.insync.replicas", "3"), Set.of()));

    assertThat(partition().minInSync()).isEqualTo(3);
    assertThatThrownBy(() -> ledger.create("u", 1, Map.of("min.insync.replicas", "4")))
        .hasMessageContaining("3 are registered");
    assertThatThrownBy(() -> TopicSettings.of(Map.of("min.insync.replicas", "3", "replicas", "2")))
        .hasMessageContaining("nothing could ever be written");
  }
}
