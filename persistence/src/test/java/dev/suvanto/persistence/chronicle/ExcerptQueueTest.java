package dev.suvanto.persistence.chronicle;

import static dev.suvanto.persistence.log.Logs.append;
import static dev.suvanto.persistence.log.Logs.batch;
import static dev.suvanto.persistence.log.Logs.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.directory.DataDirectory;
import dev.suvanto.persistence.directory.DirectorySettings;
import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import net.openhft.chronicle.queue.ExcerptTailer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExcerptQueueTest {
  @TempDir Path path;

  @Test
  void aSealedSegmentIsAQueueThatChronicleItselfReads() throws IOException {
    var batches = List.of(batch(Origin.NONE, 0, "a"), batch(Origin.NONE, 0, "b".repeat(99_999)));
    try (var directory = DataDirectory.open(path, DirectorySettings.DEFAULT)) {
      var log = open(directory.folder("log"));
      for (var batch : batches) {
        append(log, batch, 0);
      }
      log.close();
    }

    try (var queue = ExcerptQueue.builder(path.resolve("log/tail-0000000000")).build();
        var tailer = queue.createTailer()) {
      assertThat(next(tailer)).as("the excerpt that holds the marks").isNotEmpty();
      for (var batch : batches) {
        assertThat(next(tailer))
            .hasSize(12 + batch.sizeBytes())
            .endsWith(Arrays.copyOf(batch.array(), batch.sizeBytes()));
      }
      assertThat(next(tailer)).isEmpty();
    }
  }

  private static byte[] next(ExcerptTailer tailer) {
    try (var document = tailer.readingDocument()) {
      return document.isPresent() ? document.wire().bytes().toByteArray() : new byte[0];
    }
  }

  @Test
  void anAppendThatFailsHalfwayCommitsNothing() throws IOException {
    try (var directory = DataDirectory.open(path, DirectorySettings.DEFAULT);
        var writer = directory.folder("log").createSegment("s")) {
      assertThatThrownBy(() -> writer.append(new byte[] {1}, new byte[1], 0, 9))
          .isInstanceOf(IOException.class);

      assertThat(writer.read(SegmentFile.FIRST_EXCERPT_POSITION, 4)).containsOnly(0);
    }
  }

  @Test
  void chronicleWritesIntoTheFilesThatWereFilledBeforehand() throws IOException {
    try (var directory = DataDirectory.open(path, DirectorySettings.DEFAULT)) {
      directory.folder("log").createSegment("s").close();
    }

    assertThat(path.resolve("log/s").toFile().list())
        .containsExactlyInAnyOrder(ExcerptQueue.DATA_FILE, ExcerptQueue.LOCK_FILE);
  }

  @Test
  void nothingThatReportsUsageIsOnTheClassPath() {
    assertThat(System.getProperty("java.class.path"))
        .contains("chronicle-queue")
        .doesNotContain("chronicle-analytics");
  }
}
