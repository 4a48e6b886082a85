package dev.suvanto.actors.partition;

import static dev.suvanto.actors.partition.ReplicaCluster.batch;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.actors.partition.FetchResult.Fetched;
import dev.suvanto.actors.partition.ReplicaCluster.Peer;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Marker;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.log.AbortedTransaction;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Transactions in one replicated partition. */
class TransactionLogTest {
  private static final String[] COMPACTED = {"cleanup.policy=compact", "delete.retention.ms=100"};
  private static final String[] UNFORCED = {"durability=memory", "flush.ms=3600000"};

  private final ReplicaCluster nodes = new ReplicaCluster(4, 3, "");
  private final ScriptedAuthority authority = nodes.authority;

  @Test
  void committedReadersStopAtAnOpenTransactionAndNeverGetAnAbortedOne() {
    nodes.create();
    nodes.write("before");
    send(1, 0, 0, "aborted");
    send(2, 0, 0, "committed");
    nodes.write("plain");
    mark(commit(2, 0));
    assertThat(committed()).containsExactly("before");

    mark(abort(1, 0));

    assertThat(committed()).containsExactly("before", "committed", "plain");
    assertThat(nodes.leader().read()).containsExactly("before", "aborted", "committed", "plain");
    var raw = raw();
    assertThat(raw.batches()).hasSize(6).filteredOn(Batch::isControl).hasSize(2);
    assertThat(raw.aborted()).containsExactly(new AbortedTransaction(1, 1, 5));
  }

  @Test
  void aCommitShowsNothingUntilItsMarkerIsOnEveryReplica() {
    nodes.create();
    send(1, 0, 0, "a");
    var slow = nodes.replicas().get(2);
    slow.inbound.hold();

    var first = marking(commit(1, 0), false);
    var repeated = marking(commit(1, 0), false);
    nodes.pass(ofSeconds(1));
    assertThat(List.of(first, repeated)).noneMatch(CompletableFuture::isDone);
    assertThat(committed()).isEmpty();

    slow.inbound.release();
    nodes.cluster.await(repeated);
    assertThat(committed()).containsExactly("a");
    assertThat(nodes.leader().status().endOffset()).isEqualTo(2);
  }

  @Test
  void onlyTheFirstBatchIsCheckedAndThoseBehindItKeepTheirOrder() {
    nodes.create();
    authority.admission = new CompletableFuture<>();
    var first = nodes.leader().append(data(1, 0, 0, "a"));
    var second = nodes.leader().append(data(1, 0, 1, "b"));
    nodes.write("unhindered");

    authority.admission.complete(null);
    send(1, 0, 2, "c");

    assertThat(List.of(first.join(), second.join())).containsExactly(1L, 2L);
    assertThat(authority.questions).isOne();
  }

  @Test
  void aBatchThatItsAbortOvertakesOpensNoTransaction() {
    nodes.create();
    var stale = new CompletableFuture<Void>();
    authority.admission = stale;
    var late = nodes.leader().append(data(1, 0, 0, "late"));
    nodes.pass(ofSeconds(1));

    authority.admission = CompletableFuture.failedFuture(new Fault(Kind.CONFLICT, "It has ended."));
    mark(abort(1, 0));
    stale.complete(null);

    assertThat(nodes.failureOf(late)).isEqualTo(Kind.CONFLICT);
    nodes.write("plain");
    assertThat(committed()).containsExactly("plain");
  }

  @Test
  void theNextTransactionWaitsForTheMarkerOfTheLast() {
    nodes.create();
    send(1, 0, 0, "a");
    assertThat(nodes.failureOf(nodes.leader().append(data(1, 1, 0, "b"))))
        .isEqualTo(Kind.UNAVAILABLE);

    authority.decisions.put(1L, commit(1, 0));
    send(1, 1, 0, "b");
    mark(commit(1, 0));
    mark(abort(1, 1));

    assertThat(committed()).containsExactly("a");
  }

  @Test
  void aFencedProducerAndADeposedCoordinatorStaySoUnderANewLeader() {
    nodes.create();
    send(1, 0, 0, "a");
    mark(new Marker(1, (short) 1, false, 5));
    nodes.leader().kill();

    assertThat(nodes.failureOf(nodes.leader().append(data(1, 0, 1, "b")))).isEqualTo(Kind.FENCED);
    send(1, 1, 0, "c");
    assertThat(nodes.failureOf(marking(new Marker(1, (short) 1, true, 4), false)))
        .isEqualTo(Kind.FENCED);
    assertThat(committed()).isEmpty();
  }

  @Test
  void noWriterAppendsAMarker() {
    nodes.create();
    send(1, 0, 0, "a");

    assertThat(nodes.failureOf(nodes.leader().append(commit(1, 0).toBatch(0))))
        .isEqualTo(Kind.INVALID);
    assertThat(committed()).isEmpty();
  }

  @Test
  void forcedDataOutlastsAPowerCutOfAllAndIsThenSettled() {
    nodes.create(UNFORCED);
    send(1, 0, 0, "committed");
    send(2, 0, 0, "forgotten");
    nodes.cluster.await(nodes.leader().partitions.force(nodes.id, Optional.empty()));
    mark(commit(1, 0));
    authority.decisions.put(1L, commit(1, 0));
    authority.decisions.put(2L, abort(2, 0));

    cutAllPower();
    nodes.write("after");

    assertThat(committed()).containsExactly("committed", "after");
  }

  @Test
  void aNewLeadersFirstReaderWaitsBrieflyForTheCoordinator() {
    nodes.create();
    send(1, 0, 0, "a");
    authority.decisions.put(1L, commit(1, 0));
    authority.reachable = new CompletableFuture<>();
    nodes.leader().stopCleanly();

    var first = nodes.leader().fetch(LogPosition.OLDEST, Isolation.COMMITTED, false);
    nodes.pass(ofMillis(200));
    authority.reachable.complete(null);
    assertThat(((Fetched) nodes.cluster.await(first)).batches()).hasSize(1);

    send(2, 0, 0, "undecided");
    authority.reachable = new CompletableFuture<>();
    nodes.all().stream().filter(peer -> !peer.host.running).forEach(Peer::launch);
    nodes.awaitInSync(3);
    nodes.leader().stopCleanly();
    assertThat(committed()).containsExactly("a");
  }

  @Test
  void aForcedMarkerIsOnEveryDiskWhenItIsAcknowledged() throws IOException {
    nodes.create(UNFORCED);
    nodes.write("first");
    send(1, 0, 0, "a");
    var slow = nodes.replicas().get(2);
    slow.stage.stallDisk();

    var marked = marking(commit(1, 0), true);
    nodes.pass(ofSeconds(1));
    assertThat(marked).isNotDone();
    slow.stage.resumeDisk();
    nodes.cluster.await(marked);

    slow.losePower();
    assertThat(slow.autopsy()).hasSize(3);
  }

  @Test
  void whatAPowerCutHasTakenCannotBeForced() {
    nodes.create(UNFORCED);
    nodes.write("first");
    nodes.pass(ofSeconds(1));
    send(1, 0, 0, "lost");
    var written = new LogPosition(2, nodes.info().leaderEpoch());
    cutAllPower();
    nodes.write("in its place", "and more");

    var forced = nodes.leader().partitions.force(nodes.id, Optional.of(written));

    assertThat(nodes.failureOf(forced.toCompletableFuture())).isEqualTo(Kind.CONFLICT);
  }

  @Test
  void aTransactionThatItsCoordinatorHasForgottenIsEndedAndThenNothingIsAsked() {
    nodes.create();
    send(1, 0, 0, "forgotten");
    nodes.write("plain");
    nodes.pass(ofSeconds(20));
    assertThat(committed()).isEmpty();

    authority.decisions.put(1L, abort(1, 0));
    nodes.pass(ofSeconds(3));
    assertThat(committed()).containsExactly("plain");

    authority.questions = 0;
    nodes.pass(ofSeconds(20));
    assertThat(authority.questions).isZero();
  }

  @Test
  void retentionStopsAtAnOpenTransaction() {
    nodes.create("retention.ms=1000");
    send(1, 0, 0, "a");
    nodes.pass(ofSeconds(10));
    assertThat(nodes.leader().status().startOffset()).isZero();

    mark(commit(1, 0));
    nodes.pass(ofSeconds(10));
    assertThat(nodes.leader().status().startOffset()).isEqualTo(2);
  }

  @Test
  void anAbortedValueNeverSupersedesACommittedOne() {
    nodes.create(COMPACTED);
    send(1, 0, 0, "a=1");
    mark(commit(1, 0));
    send(1, 1, 0, "a=2");

    compact(nodes.leader());
    assertThat(committed()).containsExactly("a=1");
    mark(abort(1, 1));
    assertThat(committed()).containsExactly("a=1");
    compact(nodes.leader());
    assertThat(committed()).containsExactly("a=1");
    assertThat(raw().batches()).singleElement().matches(batch -> !batch.isTransactional());
    assertThat(raw().aborted()).isEmpty();
    cutAllPower();
    assertThat(committed()).containsExactly("a=1");
  }

  @Test
  void aReplicaThatMissedMarkersWhichWereThenCompactedHidesAndShowsTheRightData()
      throws IOException {
    nodes.create(COMPACTED);
    nodes.write("a=1");
    send(1, 0, 0, "committed=1");
    send(2, 0, 0, "aborted=1");
    var away = nodes.replicas().get(2);
    away.stopCleanly();
    mark(commit(1, 0));
    mark(abort(2, 0));
    send(1, 1, 0, "a=");
    mark(commit(1, 1));
    compact(nodes.leader());
    nodes.pass(ofSeconds(1));

    away.host.start();
    nodes.makeLead(away);

    assertThat(committed()).containsExactly("committed=1");
    assertThat(away.status().stableOffset()).isEqualTo(away.status().endOffset());
    nodes.replicas().forEach(this::compact);
    nodes.pass(ofSeconds(1));
    for (var peer : nodes.all()) {
      assertThat(peer.autopsy()).containsExactly("committed=1");
    }
  }

  @Test
  void aSnapshotThatEndsInsideAnAbortedTransactionIsCopiedWithoutEitherHalf() {
    nodes.create(COMPACTED);
    var away = nodes.replicas().get(2);
    away.stopCleanly();
    send(1, 0, 0, "a=aborted");
    send(2, 0, 0, "b=open");
    send(1, 0, 1, "c=aborted");
    mark(abort(1, 0));
    compact(nodes.leader());
    assertThat(nodes.leader().status().snapshotEndOffset()).isOne();

    away.host.start();
    nodes.makeLead(away);
    assertThat(committed()).isEmpty();
    mark(commit(2, 0));

    assertThat(committed()).containsExactly("b=open");
  }

  @Test
  void aMarkerThatOnlyAFormerLeaderHadIsTakenBack() {
    nodes.create();
    send(1, 0, 0, "a");
    var former = nodes.leader();
    nodes.all().forEach(peer -> peer.inbound.hold());
    var unused = marking(abort(1, 0), false);
    nodes.pass(ofSeconds(1));
    nodes.running().forEach(Peer::kill);
    nodes.all().stream().filter(peer -> peer != former).forEach(Peer::launch);
    mark(commit(1, 0));

    former.launch();
    nodes.makeLead(former);

    assertThat(committed()).containsExactly("a");
  }

  private void cutAllPower() {
    nodes.all().forEach(Peer::losePower);
    nodes.all().forEach(Peer::launch);
    nodes.awaitInSync(3);
  }

  private static Batch data(long producer, int epoch, int sequence, String text) {
    var record = batch(text).records();
    record.next();
    var builder = new BatchBuilder(0).transactional();
    builder.copy(record);
    return builder.build(new Origin(producer, (short) epoch, sequence), Compression.NONE);
  }

  private static Marker commit(long producer, int epoch) {
    return new Marker(producer, (short) epoch, true, 0);
  }

  private static Marker abort(long producer, int epoch) {
    return new Marker(producer, (short) epoch, false, 0);
  }

  private void send(long producer, int epoch, int sequence, String text) {
    nodes.cluster.await(nodes.leader().append(data(producer, epoch, sequence, text)));
  }

  private CompletableFuture<Void> marking(Marker marker, boolean forced) {
    return nodes.leader().partitions.mark(nodes.id, marker, forced).toCompletableFuture();
  }

  private void mark(Marker marker) {
    nodes.cluster.await(marking(marker, false));
  }

  private void compact(Peer peer) {
    nodes.cluster.await(peer.partitions.compactor().compactNow(nodes.id));
  }

  private List<String> committed() {
    return nodes.leader().read(Isolation.COMMITTED);
  }

  private Fetched raw() {
    var answer = new CompletableFuture<FetchResult>();
    var request = new FetchRequest(LogPosition.OLDEST, 1 << 20, Isolation.COMMITTED, false, true);
    nodes.leader().partitions.fetch(nodes.id, request, answer::complete);
    return (Fetched) nodes.cluster.await(answer);
  }
}
