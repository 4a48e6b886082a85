package dev.suvanto.persistence.directory;

import static dev.suvanto.persistence.log.Logs.append;
import static dev.suvanto.persistence.log.Logs.compact;
import static dev.suvanto.persistence.log.Logs.flush;
import static dev.suvanto.persistence.log.Logs.open;
import static dev.suvanto.persistence.log.Logs.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.persistence.log.LogSettings;
import dev.suvanto.persistence.log.LogVerifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class KillTest {
  private static final LogSettings SMALL = new LogSettings(200_000, 1_000, 1_000);

  @TempDir Path path;

  private static String value(long offset) {
    return offset + ":" + "x".repeat((int) (offset * 7_919 % 30_000));
  }

  /** Appends, rolls, flushes, compacts and deletes for ever, and tells what it has appended. */
  static final class Writer {
    public static void main(String[] arguments) throws IOException {
      var directory = DataDirectory.open(Path.of(arguments[0]), DirectorySettings.DEFAULT);
      var log = open(directory.folder("log"), SMALL);
      while (!System.out.checkError()) {
        append(log, value(log.endOffset()));
        System.out.println("end " + log.endOffset());
        if (log.endOffset() % 7 == 0) {
          flush(log);
        }
        if (log.endOffset() % 50 == 0) {
          log.deleteBefore(Math.max(0, log.endOffset() - 120));
          compact(log, log.endOffset() - 5, offset -> true);
        }
      }
    }
  }

  @Test
  void aKilledProcessLosesNoAppendForcedOrNot() throws IOException {
    killAndCheck(3);
  }

  @Test
  @Tag("soak")
  @Timeout(600)
  void manyKills() throws IOException {
    killAndCheck(100);
  }

  private void killAndCheck(int rounds) throws IOException {
    var random = new Random(5);
    for (int round = 0; round < rounds; round++) {
      long told = 0;
      try (var child = new Child(Writer.class, path)) {
        for (int lines = 1 + random.nextInt(200); lines > 0; lines--) {
          told = Long.parseLong(child.await("end "));
        }
        for (String line : child.kill()) {
          told = Math.max(told, Long.parseLong(line.substring("end ".length())));
        }
      }
      try (var directory = DataDirectory.open(path, DirectorySettings.DEFAULT)) {
        assertThat(LogVerifier.verify(directory.folder("log")).damages()).isEmpty();
        var log = open(directory.folder("log"));
        assertThat(log.endOffset()).isBetween(told, told + 1);
        assertThat(log.startOffset()).isLessThanOrEqualTo(Math.max(0, log.endOffset() - 120));
        assertThat(
                values(log)
                    .equals(
                        LongStream.range(log.startOffset(), log.endOffset())
                            .mapToObj(KillTest::value)
                            .toList()))
            .isTrue();
      }
    }
  }
}
