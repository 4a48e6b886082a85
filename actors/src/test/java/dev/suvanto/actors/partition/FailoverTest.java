package dev.suvanto.actors.partition;

import static dev.suvanto.actors.partition.ReplicaCluster.batch;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.actors.partition.FetchResult.Fetched;
import dev.suvanto.actors.partition.ReplicaCluster.Peer;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Origin;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replicas A, B and C, of which A leads at first. Two more nodes keep the catalog going. */
class FailoverTest {
  private final ReplicaCluster nodes = new ReplicaCluster(2, 5, "");
  private Peer a = nodes.all().get(0);
  private Peer b = a;
  private Peer c = a;

  @Test
  void logsThatPartedInThreeEpochsComeTogether() throws IOException {
    create();
    nodes.write("first");
    b.inbound.hold();
    var x = a.append(batch("x"));
    nodes.pass(ofSeconds(1));
    assertThat(x).isNotDone();
    c.inbound.hold();
    a.kill();
    assertThat(nodes.leader()).isSameAs(b);

    var y = b.append(batch("y"));
    var reader = b.fetch(LogPosition.at(1), true);
    nodes.pass(ofSeconds(1));
    assertThat(List.of(y, reader)).noneMatch(CompletableFuture::isDone);
    b.kill();
    a.launch();
    assertThat(nodes.leader()).as("who has x, and never heard of y").isSameAs(c);
    c.inbound.release();
    nodes.awaitInSync(2);
    nodes.write("z");
    b.launch();
    nodes.awaitInSync(3);
    assertThat(b.autopsy()).containsExactly("first", "x", "z");
  }

  @Test
  void aNewLeaderSaysNothingUntilItsWatermarkHasCaughtUp() {
    create();
    nodes.write("0", "1", "2");
    c.inbound.hold();
    a.kill();
    assertThat(nodes.leader()).isSameAs(b);
    b.inbound.hold();
    var status = b.partitions.describe(nodes.id).toCompletableFuture();
    nodes.pass(ofSeconds(1));
    assertThat(status).isNotDone();
    b.inbound.release();
    c.inbound.release();
    assertThat(nodes.cluster.await(status).highWatermark()).isEqualTo(3);
  }

  @Test
  void aReplicaThatLostPowerAndARecordDoesNotLead() {
    create("durability=memory", "flush.ms=3600000");
    nodes.write("0", "1", "2");
    int first = a.node();
    a.stopCleanly();
    a.launch();
    nodes.awaitInSync(3);
    nodes.makeLead(c);
    nodes.write("3");
    a.kill();
    nodes.until("A is out", () -> !nodes.info().inSync().contains(first));
    b.stopCleanly();
    nodes.awaitInSync(1);
    c.losePower();
    c.host.start();
    nodes.pass(ofSeconds(30));
    assertThat(nodes.info().hasLeader()).isFalse();

    b.launch();
    assertThat(nodes.leader()).isSameAs(b);
    nodes.awaitInSync(2);
    assertThat(nodes.leader().read()).containsExactly("0", "1", "2", "3");
  }

  @Test
  void aChangeToDiskDurabilityIsTrustedOnlyOnceEveryReplicaHasForced() {
    create("durability=memory", "flush.ms=3600000");
    nodes.write("0", "1");
    c.stage.stallDisk();

    nodes.cluster.await(a.host.catalog.alterTopic("t", Map.of(), Set.of("durability")));
    nodes.pass(ofSeconds(1));
    assertThat(nodes.info().awaitsForce()).isTrue();
    c.stage.resumeDisk();
    nodes.until("all have forced", () -> !nodes.info().awaitsForce());

    nodes.all().forEach(Peer::losePower);
    nodes.all().stream().filter(peer -> peer != c).forEach(Peer::launch);
    nodes.awaitInSync(2);
    assertThat(nodes.leader().read()).containsExactly("0", "1");
  }

  @Test
  void afterAllStoppedUncleanlyTheBestLogLeads() {
    create("durability=memory", "flush.ms=3600000");
    nodes.write("0", "1", "2");
    a.losePower();
    b.losePower();
    c.kill();
    List.of(a, b, c).forEach(Peer::launch);
    List.of(a, b, c).forEach(Peer::node);
    nodes.awaitInSync(3);
    assertThat(nodes.leader().read()).containsExactly("0", "1", "2");
  }

  @Test
  void aReaderLearnsWhatAPowerCutOfAllTookAway() {
    create("durability=memory", "flush.ms=3600000");
    nodes.write("0", "1", "2");
    var position = a.status().newest(Isolation.COMMITTED);
    List.of(a, b, c).forEach(Peer::losePower);
    List.of(a, b, c).forEach(Peer::launch);
    List.of(a, b, c).forEach(Peer::node);
    nodes.awaitInSync(3);
    nodes.write("new 1", "new 2", "new 3");
    var cut = (FetchResult.Cut) nodes.cluster.await(nodes.leader().fetch(position, false));
    assertThat(cut.resumeAt().offset()).isOne();
  }

  @Test
  void aLeaderThatWasPausedAndReplacedAcknowledgesNothingMore() throws IOException {
    create("durability=memory");
    nodes.write("a");
    nodes.cluster.isolate(a.host);
    var during = a.append(batch("lost"));
    nodes.until("B leads", () -> nodes.info().leader() == b.node());
    nodes.write("b");

    nodes.cluster.wires.heal();
    var after = a.append(batch("lost too"));
    assertThat(nodes.failureOf(during)).isEqualTo(Kind.OUTCOME_UNKNOWN);
    assertThat(nodes.failureOf(after)).isIn(Kind.UNAVAILABLE, Kind.NOT_LEADER);
    nodes.awaitInSync(3);
    assertThat(a.autopsy()).containsExactly("a", "b");
  }

  @Test
  void retriesStayIdempotentAndPositionsExactUnderANewLeader() {
    create();
    nodes.cluster.await(a.append(sequenced(0, "a")));
    var position = ((Fetched) nodes.cluster.await(a.fetch(LogPosition.OLDEST, false))).next();
    a.inbound.hold();
    var unanswered = a.append(sequenced(1, "b"));
    nodes.scheduler.settle();
    assertThat(unanswered).isNotDone();
    a.kill();

    var leader = nodes.leader();
    assertThat(nodes.cluster.await(leader.append(sequenced(1, "b")))).isOne();
    assertThat(nodes.cluster.await(leader.append(sequenced(2, "c")))).isEqualTo(2);
    var rest = (Fetched) nodes.cluster.await(leader.fetch(position, false));
    assertThat(ReplicaCluster.records(rest.batches(), rest.fromOffset())).containsExactly("b", "c");
  }

  @Test
  void aHandOverLetsAppendsFinishAndRefusesLaterOnesUnwritten() {
    create();
    nodes.write("a");
    c.stage.stallDisk();
    var underWay = a.append(batch("b"));
    var quiet = a.partitions.quiesce().toCompletableFuture();
    var later = a.append(batch("c"));
    nodes.scheduler.settle();
    assertThat(quiet).isNotDone();
    c.stage.resumeDisk();
    nodes.scheduler.settle();
    assertThat(quiet).isDone();
    nodes.cluster.await(a.host.catalog.handOver());
    assertThat(underWay).isCompletedWithValue(1L);
    assertThat(nodes.failureOf(later)).isEqualTo(Kind.NOT_LEADER);
    assertThat(nodes.leader().read()).containsExactly("a", "b");
  }

  @ParameterizedTest
  @CsvSource({"disk,0", "disk,1", "memory,0", "memory,1"})
  void aFailedForceOnAnyReplicaLosesNothing(String durability, int which) throws IOException {
    create("durability=" + durability);
    nodes.write("a");
    nodes.pass(ofSeconds(5));
    var failing = nodes.replicas().get(which);
    failing.host.storage.failForces(1);
    var first = a.append(sequenced(0, "b"));
    nodes.until("it is answered", first::isDone);
    nodes.pass(ofSeconds(20));
    nodes.awaitInSync(3);
    assertThat(nodes.cluster.await(nodes.leader().append(sequenced(0, "b")))).isOne();
    assertThat(failing.autopsy()).containsExactly("a", "b");
  }

  private void create(String... settings) {
    nodes.create(settings);
    var replicas = nodes.replicas();
    a = replicas.get(0);
    b = replicas.get(1);
    c = replicas.get(2);
  }

  private static Batch sequenced(int sequence, String record) {
    return batch(new Origin(7, (short) 0, sequence), record);
  }
}
