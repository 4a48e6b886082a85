package dev.suvanto.persistence.directory;

import static dev.suvanto.persistence.log.Logs.append;
import static dev.suvanto.persistence.log.Logs.flush;
import static dev.suvanto.persistence.log.Logs.open;
import static dev.suvanto.persistence.log.Logs.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.log.LogSettings;
import dev.suvanto.persistence.log.LogVerifier;
import dev.suvanto.persistence.storage.DiskFullException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fills a real file system: a small tmpfs that only the child processes can see. */
@Tag("integration")
class FullDiskTest {
  private static final DirectorySettings RESERVE = new DirectorySettings(1 << 20, true);
  private static final LogSettings SMALL = new LogSettings(2 << 20, 1_000, 1_000);
  private static final String VALUE = "x".repeat(20_000);

  /** The first run ends by {@code kill -9}; the shell then starts the second on the same mount. */
  private static final String SCRIPT =
      "mount -t tmpfs -o size=16m none \"$0\" || exit 1; \"$@\" fill; test $? = 137 && \"$@\" clear";

  static final class Program {
    public static void main(String[] arguments) throws Exception {
      Path mount = Path.of(arguments[0]);
      try (var directory = DataDirectory.open(mount.resolve("data"), RESERVE)) {
        directory.warmUp();
        if (arguments[1].equals("fill")) {
          writeIntoEverySmallSpace(directory, mount);
          fill(directory, mount);
        } else {
          clear(directory, mount);
        }
      }
    }

    /** Were Chronicle to touch one page that had not been claimed, some size here would show it. */
    private static void writeIntoEverySmallSpace(DataDirectory directory, Path mount)
        throws IOException {
      var filler = mount.resolve("filler");
      takeTheRest(filler);
      long written = 0;
      try (var other = new RandomAccessFile(filler.toFile(), "rw")) {
        for (int pages = 0; pages < 200; pages++) {
          var log = open(directory.folder("small"));
          appendUntilFull(log);
          assertThat(values(log)).hasSize((int) log.endOffset()).allMatch(VALUE::equals);
          written += log.endOffset();
          log.abandon();
          directory.delete("small");
          other.setLength(other.length() - 4_096);
        }
      }
      assertThat(written).isPositive();
      Files.delete(filler);
    }

    private static void fill(DataDirectory directory, Path mount) throws Exception {
      var doomed = open(directory.folder("doomed"), SMALL);
      for (int i = 0; i < 150; i++) {
        append(doomed, VALUE);
      }
      var log = open(directory.folder("log"), SMALL);
      appendUntilFull(log);
      takeTheRest(mount.resolve("another's"));
      assertThatThrownBy(() -> append(open(directory.folder("new")), VALUE))
          .isInstanceOf(DiskFullException.class)
          .hasMessageContaining("disk is full");
      directory.folder("catalog").replace("end", String.valueOf(log.endOffset()).getBytes(UTF_8));
      takeTheRest(mount.resolve("another's too"));
      new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid()).start().waitFor();
    }

    private static void clear(DataDirectory directory, Path mount) throws IOException {
      var catalog = directory.folder("catalog");
      int end = Integer.parseInt(new String(catalog.read("end").orElseThrow(), UTF_8));
      var log = open(directory.folder("log"), SMALL);
      assertThat(values(log)).hasSize(end).containsOnly(VALUE);
      takeTheRest(mount.resolve("what recovery freed"));
      assertThatThrownBy(() -> append(log, VALUE)).isInstanceOf(DiskFullException.class);
      try (var commands = catalog.file("commands")) {
        commands.write(0, new byte[10_000]);
        commands.force();
      }
      var reserve = mount.resolve("data/reserve");
      assertThat(Files.size(reserve)).isLessThan(RESERVE.reserveBytes());

      directory.delete("doomed");
      append(log, VALUE);
      assertThat(reserve).hasSize(RESERVE.reserveBytes());

      appendUntilFull(log);
      takeTheRest(mount.resolve("a third"));
      flush(log);
      log.retain(-1, 4 << 20, log.endOffset(), 0);
      append(log, "again");
      log.close();
      assertThat(values(open(directory.folder("log")))).endsWith(VALUE, "again");
      assertThat(LogVerifier.verify(directory.folder("log")).damages()).isEmpty();
      System.out.println("cleared");
    }

    private static void appendUntilFull(Log log) {
      var tooMuch = Stream.generate(() -> VALUE).limit(1_000).toArray(String[]::new);
      assertThatThrownBy(() -> append(log, tooMuch)).isInstanceOf(DiskFullException.class);
    }

    private static void takeTheRest(Path file) {
      assertThatThrownBy(() -> Files.write(file, new byte[16 << 20]))
          .isInstanceOf(IOException.class);
      assertThat(file.toFile().getUsableSpace()).isZero();
    }
  }

  @Test
  void aFullDiskCanBeKilledRestartedClearedAndWritten(@TempDir Path mount) throws IOException {
    var launcher =
        List.of("unshare", "--map-root-user", "--mount", "sh", "-c", SCRIPT, mount.toString());
    try (var child = new Child(launcher, List.of(), Program.class, mount)) {
      assertThat(child.finish()).endsWith("cleared");
    }
  }
}
