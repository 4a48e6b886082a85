package dev.suvanto.persistence.log;

import static dev.suvanto.persistence.log.Logs.append;
import static dev.suvanto.persistence.log.Logs.batch;
import static dev.suvanto.persistence.log.Logs.open;
import static dev.suvanto.persistence.log.Logs.transactional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.persistence.batch.Marker;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransactionsTest {
  private final MemoryStorage storage = new MemoryStorage(new SplittableRandom(1));
  private Log log;

  @BeforeEach
  void openLog() throws IOException {
    log = open(storage.folder("log"));
  }

  @Test
  void aTransactionHoldsTheStableOffsetUntilItsMarkerIsAcknowledged() throws IOException {
    append(log, "plain");
    append(log, transactional(1, 0, "a"), 0);
    append(log, transactional(2, 0, "b"), 0);
    mark(new Marker(1, (short) 0, true, 0));
    log.close();
    openLog();

    assertThat(log.transactions().stableOffset(0)).isZero();
    assertThat(log.transactions().stableOffset(3)).isOne();
    assertThat(log.transactions().stableOffset(4)).isEqualTo(2);
  }

  @Test
  void aRepeatedMarkerEndsNeitherNothingNorTheNextTransaction() throws IOException {
    var commit = new Marker(1, (short) 4, true, 0);
    append(log, transactional(1, 4, "a"), 0);
    mark(commit);
    assertThat(admit(commit)).isEqualTo(new Admission.Spent());

    assertThat(log.admit(transactional(1, 5, "b"))).isEqualTo(new Admission.Begins());
    append(log, transactional(1, 5, "b"), 0);

    assertThat(admit(commit)).isEqualTo(new Admission.Spent());
  }

  @Test
  void anAbortInALaterEpochFencesAProducerThatTheLogHasNeverSeen() throws IOException {
    mark(new Marker(1, (short) 1, false, 0));

    assertThat(log.admit(transactional(1, 0, "late"))).isEqualTo(new Admission.Fenced((short) 1));
    assertThat(log.transactions().aborted().overlapping(0, 1)).isEmpty();
  }

  @Test
  void aDeposedCoordinatorCannotEndTheNextTransactionOfTheSameEpoch() throws IOException {
    mark(new Marker(1, (short) 0, true, 7));
    mark(new Marker(1, (short) 0, true, 8));
    append(log, transactional(1, 0, "next"), 0);
    log.close();
    openLog();

    assertThat(admit(new Marker(1, (short) 0, true, 7))).isEqualTo(new Admission.Deposed());
  }

  @Test
  void nothingJoinsOrCommitsATransactionOfAnotherEpoch() throws IOException {
    append(log, transactional(1, 0, "a"), 0);
    var unfinished = new Admission.Unfinished(new OpenTransaction(1, (short) 0, 0));

    assertThat(log.admit(transactional(1, 1, "b"))).isEqualTo(unfinished);
    assertThat(log.admit(batch(new Origin(1, (short) 0, 1), 0, "plain"))).isEqualTo(unfinished);
    assertThat(admit(new Marker(1, (short) 1, true, 0))).isEqualTo(unfinished);
  }

  @Test
  void aTransactionWhoseMarkerIsCutOffTakesItAgainThoughALaterOneHadBegun() throws IOException {
    var commit = new Marker(1, (short) 0, true, 0);
    append(log, transactional(1, 0, "a"), 0);
    mark(commit);
    append(log, transactional(1, 1, "b"), 0);

    log.truncateTo(1);

    assertThat(log.transactions().open()).containsExactly(new OpenTransaction(1, (short) 0, 0));
    mark(commit);
    assertThat(log.admit(transactional(1, 1, "b"))).isEqualTo(new Admission.Begins());
  }

  private Admission admit(Marker marker) {
    return log.admit(marker.toBatch(0));
  }

  private void mark(Marker marker) throws IOException {
    assertThat(admit(marker)).isEqualTo(new Admission.Next());
    append(log, marker.toBatch(0), 0);
  }
}
