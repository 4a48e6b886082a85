package dev.suvanto.persistence.directory;

import static dev.suvanto.persistence.log.Logs.append;
import static dev.suvanto.persistence.log.Logs.batch;
import static dev.suvanto.persistence.log.Logs.compact;
import static dev.suvanto.persistence.log.Logs.flush;
import static dev.suvanto.persistence.log.Logs.open;
import static dev.suvanto.persistence.log.Logs.records;
import static dev.suvanto.persistence.log.Logs.values;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.log.DamagedLogException;
import dev.suvanto.persistence.log.Flush;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.log.LogSettings;
import dev.suvanto.persistence.log.LogVerifier;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a simulated disk cannot show: the log on Chronicle's files. */
class LogOnDiskTest {
  private static final String FIRST_SEGMENT = "log/tail-0000000000/19700101F.cq4";

  @TempDir Path path;
  private DataDirectory directory;
  private Folder folder;
  private Log log;

  @BeforeEach
  void start() throws IOException {
    directory = DataDirectory.open(path, new DirectorySettings(0, true));
    folder = directory.folder("log");
    log = open(folder);
  }

  @AfterEach
  void stop() throws IOException {
    directory.close();
  }

  private static String value(long offset, int length) {
    return (offset + ",").repeat(length).substring(0, length);
  }

  @Test
  void theLargestBatchesCrossChronicleBlocks() throws IOException {
    int overhead = batch(Origin.NONE, 0, "x".repeat(7_000_000)).sizeBytes() - 7_000_000;
    int length = Batch.MAX_BYTES - overhead;
    append(log, "x".repeat(1_500_000));
    for (int offset = 1; offset <= 9; offset++) {
      append(log, value(offset, length));
    }
    log.abandon();
    log = open(folder);

    for (long offset = 1; offset <= 9; offset++) {
      var batches = log.read(offset, 10, 1).load().batches();
      assertThat(batches.get(0).sizeBytes()).isEqualTo(Batch.MAX_BYTES);
      assertThat(records(batches).get(offset).equals(value(offset, length))).isTrue();
    }
  }

  @Test
  void rollsBeforeChronicleRunsOutOfExcerpts() throws IOException {
    var batch = batch(Origin.NONE, 0, "");
    for (int i = 0; i <= SegmentFile.MAX_EXCERPTS; i++) {
      append(log, batch, 0);
    }

    assertThat(log.tail()).hasSize(2);
    assertThat(log.read(SegmentFile.MAX_EXCERPTS - 1, log.endOffset(), 999).load().batches())
        .hasSize(2);
  }

  @Test
  void recoveryReadsOnlyWhatFollowsTheLastCheckpoint() throws IOException {
    var batch = batch(Origin.NONE, 0, "x".repeat(1 << 20));
    for (int i = 0; i < 70; i++) {
      append(log, batch, 0);
      if (i % 8 == 0) {
        flush(log);
      }
    }
    log.abandon();
    try (var segment = folder.openSegment("tail-0000000000")) {
      segment.write(60 << 20, new byte[] {0});
    }

    assertThat(open(folder).endOffset()).isEqualTo(70);
    assertThat(LogVerifier.verify(folder).damages()).hasSize(1);
  }

  @Test
  void unforcedTailsCutZeroedOrScrambledAtRandomRecover() throws IOException {
    var random = new Random(4);
    var expected = new ArrayList<String>();
    for (int round = 0; round < 45; round++) {
      int forced = 0;
      long forcedBytes = 0;
      for (int i = 0; i < 8; i++) {
        expected.add(value(expected.size(), random.nextInt(3_000)));
        append(log, expected.get(expected.size() - 1));
        if (i == 2) {
          flush(log);
          forced = expected.size();
          forcedBytes = log.tail().get(round).sizeBytes();
        }
      }
      long at =
          SegmentFile.FIRST_EXCERPT_POSITION
              + random.nextLong(forcedBytes, log.tail().get(round).sizeBytes());
      log.abandon();
      try (var segment = folder.openSegment("tail-%010d".formatted(round))) {
        var bytes = new byte[1 + random.nextInt(4_096)];
        if (round % 3 == 0) {
          segment.truncate(at);
        } else {
          if (round % 3 == 1) {
            random.nextBytes(bytes);
          }
          segment.write(at, bytes);
        }
      }

      log = open(folder);
      assertThat(log.endOffset()).isGreaterThanOrEqualTo(forced);
      expected.subList((int) log.endOffset(), expected.size()).clear();
      assertThat(values(log)).isEqualTo(expected);
    }
  }

  @Test
  void aLostDataFileOrAZeroedFirstPageIsDamageThatRepairGetsPast() throws IOException {
    append(log, "a".repeat(5_000), "b");
    flush(log);
    log.abandon();
    try (var segment = folder.openSegment("tail-0000000000")) {
      segment.write(0, new byte[4_096]);
    }
    assertThatThrownBy(() -> open(folder))
        .isInstanceOf(DamagedLogException.class)
        .hasMessageContaining(FIRST_SEGMENT + " is damaged at offset 0");
    LogVerifier.repair(folder);
    assertThat(records(open(folder))).isEqualTo(Map.of(1L, "b"));

    Files.delete(path.resolve("log/copy-0000000001/19700101F.cq4"));
    assertThatThrownBy(() -> values(open(folder)))
        .isInstanceOf(DamagedLogException.class)
        .hasMessageContaining("missing");
  }

  @Test
  void staleLocksAndHalfMadeSegmentsAreClearedAndARestartCostsOneSmallFile() throws IOException {
    append(log, "a");
    flush(log);
    log.abandon();
    assertThat(path.resolve(FIRST_SEGMENT).resolveSibling("metadata.cq4t")).exists();
    Files.createDirectory(path.resolve("log/tail-0000000001"));

    log = open(folder);
    append(log, "b");
    log.close();

    assertThat(values(open(folder))).containsExactly("a", "b");
    assertThat(folder.list()).containsExactly("manifest", "tail-0000000000", "tail-0000000002");
    try (var files = Files.walk(path.resolve("log"))) {
      assertThat(files.filter(Files::isRegularFile))
          .hasSize(3)
          .allMatch(file -> file.toFile().length() < 4_096);
    }
  }

  @Test
  void removedRecordsAreInNoFile() throws IOException {
    append(log, "expired", "compacted", "kept", "later", "truncated");
    log.truncateTo(4);
    log.deleteBefore(1);
    compact(log, 3, offset -> offset == 2);

    var stored = new StringBuilder();
    try (var files = Files.walk(path.resolve("log"))) {
      for (var file : files.filter(Files::isRegularFile).toList()) {
        stored.append(Files.readString(file, ISO_8859_1));
      }
    }
    assertThat(stored)
        .contains("kept", "later")
        .doesNotContain("expired", "compacted", "truncated");
  }

  @Test
  void readsAndForcesRunBesideAppendsRollsAndDeletions() throws Exception {
    log.configure(new LogSettings(300_000, 1_000, 1_000));
    var pool = Executors.newFixedThreadPool(4);
    try {
      var reads = new ArrayList<Future<?>>();
      var flush = log.beginFlush();
      var forcing = force(pool, flush);
      for (int offset = 0; offset < 2_000; offset++) {
        append(log, value(offset, 3_000));
        long from = Math.max(log.startOffset(), offset - 130);
        var read = log.read(from, log.endOffset(), 20_000);
        reads.add(
            pool.submit(
                () ->
                    assertThat(records(read.load().batches()))
                        .containsKey(from)
                        .allSatisfy((at, value) -> assertThat(value).isEqualTo(value(at, 3_000)))));
        log.retain(-1, 400_000, log.endOffset(), 0);
        if (forcing.isDone()) {
          forcing.get();
          log.endFlush(flush);
          flush = log.beginFlush();
          forcing = force(pool, flush);
        }
      }
      forcing.get();
      for (var read : reads) {
        read.get();
      }
    } finally {
      pool.shutdownNow();
    }
    log.close();
    assertThat(folder.list().stream().filter(name -> name.matches("tail-\\d+")))
        .hasSize(open(folder).tail().size())
        .hasSizeLessThan(4);
    assertThat(LogVerifier.verify(folder).damages()).isEmpty();
  }

  private static Future<?> force(ExecutorService pool, Flush flush) {
    return pool.submit(
        () -> {
          flush.force();
          return flush;
        });
  }
}
