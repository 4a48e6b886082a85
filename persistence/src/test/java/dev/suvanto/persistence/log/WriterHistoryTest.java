package dev.suvanto.persistence.log;

import static dev.suvanto.persistence.log.Logs.SETTINGS;
import static dev.suvanto.persistence.log.Logs.append;
import static dev.suvanto.persistence.log.Logs.batch;
import static dev.suvanto.persistence.log.Logs.compact;
import static dev.suvanto.persistence.log.Logs.open;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Producers, transactions and leader epochs, through everything that removes batches. */
class WriterHistoryTest {
  private static final Admission NEXT = new Admission.Next();

  private final MemoryStorage storage = new MemoryStorage(new Random(1));
  private final Folder folder = storage.folder("log");
  private Log log;

  @BeforeEach
  void start() throws IOException {
    log = open(folder);
  }

  private static Batch sent(int epoch, int sequence) {
    return batch(new Origin(1, (short) epoch, sequence), 0, "v");
  }

  private void send(int epoch, int fromSequence, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      assertThat(log.admit(sent(epoch, fromSequence + i))).isEqualTo(NEXT);
      append(log, sent(epoch, fromSequence + i), 0);
    }
  }

  private void transact(BatchBuilder builder, long producer, int sequence) throws IOException {
    builder.append(0, null, new byte[1], List.of());
    append(log, builder.build(new Origin(producer, (short) 0, sequence), Compression.NONE), 0);
  }

  @Test
  void aProducerStartsAtZeroAndSkipsNothing() throws IOException {
    assertThat(log.admit(sent(0, 2))).isEqualTo(new Admission.OutOfSequence(0));
    send(0, 0, 2);
    assertThat(log.admit(sent(0, 3))).isEqualTo(new Admission.OutOfSequence(2));
    assertThat(log.admit(sent(1, 2))).isEqualTo(new Admission.OutOfSequence(0));
    assertThat(log.admit(sent(1, 1))).isEqualTo(new Admission.OutOfSequence(0));
    send(1, 0, 1);
    assertThat(log.admit(sent(0, 2))).isEqualTo(new Admission.Fenced((short) 1));
    assertThat(log.admit(batch(Origin.NONE, 0, "v"))).isEqualTo(NEXT);
  }

  @Test
  void onlyTheRetainedBatchesAreDuplicates() throws IOException {
    int next = Log.RETAINED_BATCHES + 1;
    append(log, "another's");
    send(0, 0, next);

    assertThat(log.admit(sent(0, 1))).isEqualTo(new Admission.Duplicate(2));
    assertThat(log.admit(sent(0, 0))).isEqualTo(new Admission.OutOfSequence(next));
    assertThat(log.admit(batch(new Origin(1, (short) 0, next - 1), 0, "longer", "now")))
        .isEqualTo(new Admission.OutOfSequence(next));
  }

  @Test
  void sequencesWrap() throws IOException {
    append(log, sent(0, Integer.MAX_VALUE), 0);

    assertThat(log.admit(sent(0, 0))).isEqualTo(NEXT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"retention", "compaction", "nothing"})
  void aResentBatchIsADuplicateAfterACrashAnd(String removal) throws IOException {
    send(0, 0, 1);
    if (removal.equals("retention")) {
      log.retain(0, -1, 1, 0);
    } else if (removal.equals("compaction")) {
      compact(log, 1, offset -> false);
    }
    assertThat(log.admit(sent(0, 0))).isEqualTo(new Admission.Duplicate(0));
    storage.crash();
    log = open(folder);

    assertThat(log.admit(sent(0, 0))).isEqualTo(new Admission.Duplicate(0));
    assertThat(log.admit(sent(0, 1))).isEqualTo(NEXT);
  }

  @Test
  void truncationRewindsAProducerBeyondItsRecentBatches() throws IOException {
    send(0, 0, 40);
    log.truncateTo(38);
    assertThat(log.admit(sent(0, 37))).isEqualTo(new Admission.Duplicate(37));
    assertThat(log.admit(sent(0, 39))).isEqualTo(new Admission.OutOfSequence(38));

    log.truncateTo(5);
    storage.powerCut();
    log = open(folder);
    assertThat(log.admit(sent(0, 37))).isEqualTo(new Admission.OutOfSequence(5));
    assertThat(log.admit(sent(0, 5))).isEqualTo(NEXT);
  }

  @Test
  void anIdleProducerExpiresUnlessItsTransactionIsOpen() throws IOException {
    transact(new BatchBuilder(8).transactional(), 2, 0);
    send(0, 0, 1);
    append(log, batch(Origin.NONE, 0, "v"), SETTINGS.producerExpiryMs() - 1);
    assertThat(log.admit(sent(0, 1))).isEqualTo(NEXT);

    append(log, batch(Origin.NONE, 0, "v"), SETTINGS.producerExpiryMs());

    assertThat(log.admit(sent(0, 1))).isEqualTo(new Admission.OutOfSequence(0));
    assertThat(log.admit(batch(new Origin(2, (short) 0, 0), 0, "v")))
        .isEqualTo(new Admission.Duplicate(0));
    assertThat(log.transactions().stableOffset(log.endOffset())).isZero();
  }

  @Test
  void epochsEndWhereALaterOneStartsWhateverHasBeenDeleted() throws IOException {
    for (int epoch : new int[] {1, 1, 3, 3, 4}) {
      var batch = batch(Origin.NONE, 0, "v");
      batch.assign(log.endOffset(), epoch);
      log.append(batch, 0);
    }
    log.deleteBefore(3);
    storage.powerCut();
    log = open(folder);
    assertThat(Stream.of(0, 1, 2, 3, 4, 9).map(log::endOffsetOfEpoch))
        .containsExactly(0L, 2L, 2L, 4L, 5L, 5L);

    log.truncateTo(4);
    var batch = batch(Origin.NONE, 0, "v");
    batch.assign(4, 3);
    log.append(batch, 0);
    assertThat(log.endOffsetOfEpoch(3)).isEqualTo(5);
  }
}
