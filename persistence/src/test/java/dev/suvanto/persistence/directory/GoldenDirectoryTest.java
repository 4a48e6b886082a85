package dev.suvanto.persistence.directory;

import static dev.suvanto.persistence.log.Logs.append;
import static dev.suvanto.persistence.log.Logs.batch;
import static dev.suvanto.persistence.log.Logs.compact;
import static dev.suvanto.persistence.log.Logs.flush;
import static dev.suvanto.persistence.log.Logs.open;
import static dev.suvanto.persistence.log.Logs.records;
import static dev.suvanto.persistence.log.Logs.transactional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.persistence.batch.Marker;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.log.AbortedTransaction;
import dev.suvanto.persistence.log.Admission;
import dev.suvanto.persistence.log.LogVerifier;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Format 1 as it was first written. A change that fails here needs a new format version. */
class GoldenDirectoryTest {
  private static final Path GOLDEN = Path.of("src/test/resources/golden/format-1");
  private static final String LONG = "z".repeat(140_000);

  @TempDir Path path;

  /** A snapshot, a copy, a segment with an index, and one that a crash left open. */
  private static void write(Path at) throws IOException {
    try (var directory = DataDirectory.open(at, new DirectorySettings(0, true))) {
      var log = open(directory.folder("log"));
      for (int i = 0; i < 4; i++) {
        append(log, batch(new Origin(9, (short) 2, i), 100 + i, "v" + i), 10 + i);
      }
      log.deleteBefore(1);
      compact(log, 3, offset -> offset == 2);
      append(log, LONG, LONG);
      log.roll();
      append(log, transactional(5, 0, "aborted"), 0);
      append(log, transactional(6, 0, "open"), 0);
      append(log, new Marker(5, (short) 0, false, 3).toBatch(0), 0);
      append(log, "checkpointed");
      flush(log);
      append(log, "scanned");
      flush(log);
    }
    try (var open =
        FileChannel.open(
            at.resolve("log/tail-0000000004/19700101F.cq4"), StandardOpenOption.WRITE)) {
      open.truncate(4_096);
    }
    for (String incidental : List.of("lock", "reserve", "log/tail-0000000004/metadata.cq4t")) {
      Files.delete(at.resolve(incidental));
    }
  }

  private static Map<String, ByteBuffer> contents(Path root) throws IOException {
    var contents = new TreeMap<String, ByteBuffer>();
    try (var files = Files.walk(root)) {
      for (var file : files.filter(Files::isRegularFile).toList()) {
        contents.put(root.relativize(file).toString(), ByteBuffer.wrap(Files.readAllBytes(file)));
      }
    }
    return contents;
  }

  @Test
  void isWrittenByteForByte() throws IOException {
    write(path);

    assertThat(contents(path)).isEqualTo(contents(GOLDEN));
  }

  @Test
  void isRead() throws IOException {
    for (var file : contents(GOLDEN).keySet()) {
      Files.createDirectories(path.resolve(file).getParent());
      Files.copy(GOLDEN.resolve(file), path.resolve(file));
    }

    try (var directory = DataDirectory.open(path, DirectorySettings.DEFAULT)) {
      assertThat(LogVerifier.verify(directory.folder("log")).damages()).isEmpty();
      var log = open(directory.folder("log"));
      assertThat(records(log))
          .isEqualTo(
              Map.of(
                  2L,
                  "v2",
                  3L,
                  "v3",
                  4L,
                  LONG,
                  5L,
                  LONG,
                  6L,
                  "aborted",
                  7L,
                  "open",
                  9L,
                  "checkpointed",
                  10L,
                  "scanned"));
      assertThat(List.of(log.startOffset(), log.snapshot().endOffset())).containsExactly(1L, 3L);
      assertThat(log.transactions().aborted().overlapping(0, 11))
          .containsExactly(new AbortedTransaction(5, 6, 8));
      assertThat(log.transactions().stableOffset(8)).isEqualTo(6);
      assertThat(log.transactions().stableOffset(11)).isEqualTo(7);
      assertThat(log.offsetAt(103, 8).load()).hasValue(3);
      assertThat(log.admit(batch(new Origin(9, (short) 2, 0), 0, "v0")))
          .isEqualTo(new Admission.Duplicate(0));
    }
  }
}
