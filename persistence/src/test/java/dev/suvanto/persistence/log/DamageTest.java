package dev.suvanto.persistence.log;

import static dev.suvanto.persistence.log.Logs.append;
import static dev.suvanto.persistence.log.Logs.batch;
import static dev.suvanto.persistence.log.Logs.compact;
import static dev.suvanto.persistence.log.Logs.flush;
import static dev.suvanto.persistence.log.Logs.open;
import static dev.suvanto.persistence.log.Logs.records;
import static dev.suvanto.persistence.log.Logs.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.storage.MemoryFolder;
import dev.suvanto.persistence.storage.MemoryStorage;
import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DamageTest {
  private static final List<String> VALUES =
      List.of("v0-", "v1-", "v2-", "v3-", "v4-", "v5-", "v6-", "v7-");
  private static final String SNAPSHOT = "snapshot-0000000001";
  private static final String SEALED = "tail-0000000002";
  private static final String LAST = "tail-0000000003";
  private static final int FIRST = SegmentFile.FIRST_EXCERPT_POSITION;
  private static final int FRAME = Envelope.framedBytes(batch(Origin.NONE, 0, "v0-"));

  private MemoryStorage storage;
  private MemoryFolder folder;

  /** A snapshot of 0-1, a sealed segment of 2-4, and 5-7 acknowledged one by one before a crash. */
  @BeforeEach
  void write() throws IOException {
    storage = new MemoryStorage(new Random(1));
    folder = storage.folder("log");
    var log = open(folder);
    for (String value : VALUES) {
      append(log, value);
      flush(log);
      if (log.endOffset() == 2) {
        compact(log, 2, offset -> true);
      } else if (log.endOffset() == 5) {
        log.roll();
      }
    }
    storage.crash();
  }

  private void expectDamage(String file, long offset) throws IOException {
    var damages = LogVerifier.verify(folder).damages();
    assertThat(damages).isNotEmpty();
    assertThat(List.of(damages.get(0).file(), damages.get(0).offset()))
        .containsExactly(folder.locate(file), offset);
    assertThatThrownBy(() -> values(open(folder)))
        .isInstanceOf(DamagedLogException.class)
        .hasMessageContaining(folder.locate(file) + " is damaged at offset " + offset);
  }

  private void expectRepairTo(long... offsets) throws IOException {
    assertThat(LogVerifier.repair(folder).damages()).isNotEmpty();
    storage.powerCut();
    assertThat(LogVerifier.verify(folder).damages()).isEmpty();
    var log = open(folder);
    long end = log.endOffset();
    append(log, "new");
    var expected = new TreeMap<>(Map.of(end, "new"));
    Arrays.stream(offsets).forEach(offset -> expected.put(offset, VALUES.get((int) offset)));
    assertThat(records(log)).isEqualTo(expected);
    log.truncateTo(end);
    log.close();
  }

  @Test
  void everyFlippedByteOfEveryAcknowledgedBatchIsNamedAndCostsOnlyThatBatch() throws IOException {
    int unpadded = Integer.BYTES + Envelope.BYTES + batch(Origin.NONE, 0, "v0-").sizeBytes();
    for (int offset = 0; offset < VALUES.size(); offset++) {
      String file = offset < 2 ? SNAPSHOT : offset < 5 ? SEALED : LAST;
      int start = FIRST + FRAME * (offset < 2 ? offset : (offset - 2) % 3);
      for (int at = 0; at < unpadded; at++) {
        write();
        folder.flipBit(file, start + at, (at + offset) % 8);
        expectDamage(file, offset);

        long lost = offset;
        expectRepairTo(LongStream.range(0, 8).filter(kept -> kept != lost).toArray());
        assertThat(folder.read("damaged-" + file + "-at-" + start).orElseThrow()).hasSize(FRAME);
        assertThat(open(folder).endOffset()).isEqualTo(8);
      }
    }
  }

  @Test
  void everyFlippedByteOfTheManifestIsNamedAndCostsNothing() throws IOException {
    int length = folder.read("manifest").orElseThrow().length;
    for (int at = 0; at < length; at++) {
      write();
      folder.flipBit("manifest", at, at % 8);
      expectDamage("manifest", 0);
      expectRepairTo(0, 1, 2, 3, 4, 5, 6, 7);
    }
  }

  @Test
  void aFlipInOneMarkHarmsNothing() throws IOException {
    for (int at = SegmentFile.MARKS_POSITION; at < FIRST; at++) {
      write();
      folder.flipBit(LAST, at, at % 8);
      assertThat(values(open(folder))).isEqualTo(VALUES);
    }
  }

  @Test
  void aMissingManifestIsNotAnEmptyLog() throws IOException {
    folder.delete("manifest");

    expectDamage("manifest", 0);
    expectRepairTo(0, 1, 2, 3, 4, 5, 6, 7);
    assertThat(open(folder).snapshot().endOffset()).isEqualTo(2);
  }

  @Test
  void aMissingSegmentIsNamed() throws IOException {
    folder.delete(SEALED);
    expectDamage(SEALED, 2);
    expectRepairTo(0, 1, 5, 6, 7);

    write();
    folder.delete(LAST);
    expectDamage(LAST, 5);
    expectRepairTo(0, 1, 2, 3, 4);
  }

  @Test
  void aSegmentCutAnywhereIsNamed() throws IOException {
    for (String file : List.of(SEALED, LAST)) {
      for (int size = FIRST - 70; size < FIRST + 3 * FRAME; size += 7) {
        write();
        try (var segment = folder.openSegment(file)) {
          segment.truncate(size);
        }
        int base = file.equals(LAST) ? 5 : 2;
        int lost = base + Math.max(0, size - FIRST) / FRAME;
        expectDamage(file, lost);
        expectRepairTo(
            LongStream.range(0, 8).filter(kept -> kept < lost || kept >= base + 3).toArray());
      }
    }
  }

  @Test
  void aZeroedFirstPageIsNotAnEmptySegment() throws IOException {
    try (var segment = folder.openSegment(LAST)) {
      segment.write(0, new byte[(int) segment.sizeBytes()]);
    }

    expectDamage(LAST, 5);
  }

  @Test
  void aBatchInTheWrongPlaceIsDamage() throws IOException {
    try (var segment = folder.openSegment(SEALED)) {
      segment.write(FIRST + FRAME, segment.read(FIRST, FRAME));
    }

    expectDamage(SEALED, 3);
  }

  @Test
  void verifyReportsEveryDamageAndChangesNothing() throws IOException {
    assertThat(LogVerifier.verify(folder).records()).isEqualTo(8);
    folder.flipBit(SEALED, FIRST, 0);
    folder.flipBit(SEALED, FIRST + 2 * FRAME + 80, 0);
    folder.flipBit(LAST, FIRST + FRAME + 20, 0);
    long steps = storage.steps();

    var found = LogVerifier.verify(folder);

    assertThat(found.damages()).extracting(Damage::offset).containsExactly(2L, 4L, 6L);
    assertThat(found.records()).isEqualTo(5);
    assertThat(storage.steps()).isEqualTo(steps);
  }

  @Test
  void aRepairCanBeInterruptedAtAnyStep() throws IOException {
    for (int step = 0; step < 40; step++) {
      write();
      folder.flipBit(LAST, FIRST + FRAME + 20, 0);
      storage.haltAfter(step);
      try {
        LogVerifier.repair(folder);
      } catch (IOException e) {
        assertThat(e).hasMessageContaining("halted");
      }
      storage.powerCut();
      LogVerifier.repair(folder);
      assertThat(records(open(folder))).containsOnlyKeys(0L, 1L, 2L, 3L, 4L, 5L, 7L);
    }
  }

  @Test
  void aDamagedIndexIsReportedAndRebuilt() throws IOException {
    var log = open(folder);
    append(log, "x".repeat(200_000), "y".repeat(200_000));
    log.close();
    folder.flipBit("tail-0000000004.index", 25, 0);

    assertThat(LogVerifier.verify(folder).damages())
        .singleElement()
        .asString()
        .contains("tail-0000000004.index");
    LogVerifier.repair(folder);
    assertThat(LogVerifier.verify(folder).damages()).isEmpty();
    assertThat(values(open(folder))).hasSize(10);
  }

  @Test
  void aCleanOpenReadsNoBatchAndAReadReturnsWhatPrecedesDamage() throws IOException {
    open(folder).close();
    folder.flipBit(LAST, FIRST + 2 * FRAME + 80, 0);

    var loaded = open(folder).read(0, 8, 10_000).load();

    assertThat(loaded.batches()).hasSize(7);
    assertThat(loaded.nextOffset()).isEqualTo(7);
  }
}
