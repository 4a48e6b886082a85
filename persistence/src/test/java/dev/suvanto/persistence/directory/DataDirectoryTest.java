package dev.suvanto.persistence.directory;

import static dev.suvanto.persistence.log.Logs.append;
import static dev.suvanto.persistence.log.Logs.flush;
import static dev.suvanto.persistence.log.Logs.open;
import static dev.suvanto.persistence.log.Logs.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataDirectoryTest {
  @TempDir Path path;

  /** Writes a record and reads it, or says why the directory was refused. */
  static final class Opener {
    public static void main(String[] arguments) throws IOException {
      var settings = new DirectorySettings(0, Boolean.parseBoolean(arguments[1]));
      try (var directory = DataDirectory.open(Path.of(arguments[0]), settings)) {
        var threads = Thread.getAllStackTraces().keySet();
        directory.warmUp();
        var log = open(directory.folder("log"));
        append(log, "a");
        var started = new HashSet<>(Thread.getAllStackTraces().keySet());
        started.removeAll(threads);
        log.close();
        System.out.println("read " + values(open(directory.folder("log"))) + " started " + started);
      } catch (DirectoryRefusedException e) {
        System.out.println(e.reason() + " " + e.getMessage());
      }
    }
  }

  private static DataDirectory openAt(Path at) throws IOException {
    return DataDirectory.open(at, DirectorySettings.DEFAULT);
  }

  private static String refusal(Path at) {
    var refused = catchThrowableOfType(DirectoryRefusedException.class, () -> openAt(at));
    assertThat(refused).hasMessageContaining(at.toString());
    return refused.reason() + " " + refused.getMessage();
  }

  @Test
  void needsNoFlagsAndChronicleStartsNoThreadAndPrintsNoBanner() throws IOException {
    try (var child = new Child(Opener.class, path.resolve("new/nested"), true)) {
      assertThat(child.finish())
          .endsWith("read [a] started []")
          .doesNotContain("WARN net.openhft", "Announcer", "Running under");
    }
    assertThat(Disk.list(path.resolve("new/nested")))
        .containsExactly("format", "lock", "log", "reserve");
  }

  @Test
  void withTheOpeningTurnedOffItNamesFlagsThatSuffice() throws IOException {
    String refusal;
    try (var child = new Child(Opener.class, path, false)) {
      refusal = child.await("JVM_FLAGS");
    }
    var flags = List.of(refusal.substring(refusal.indexOf("--add-opens")).split(" "));

    try (var child = new Child(List.of(), flags, Opener.class, path, false)) {
      assertThat(child.finish()).contains("read [a]");
    }
  }

  @Test
  void aSecondOpenIsRefusedAndDoesNotLoosenTheLock() throws IOException {
    var first = openAt(path);
    var link = Files.createSymbolicLink(path.resolve("link"), path);
    assertThat(refusal(path)).startsWith("LOCKED").contains("this JVM");
    assertThat(refusal(link)).startsWith("LOCKED");
    try (var child = new Child(Opener.class, path, true)) {
      assertThat(child.await("LOCKED")).contains("another process");
    }

    first.close();
    var second = openAt(path);
    first.close();
    assertThat(refusal(path)).startsWith("LOCKED");
    second.close();
  }

  @Test
  void aForeignDirectoryOrAFileIsLeftAlone() throws IOException {
    Files.writeString(path.resolve("notes.txt"), "mine");

    assertThat(refusal(path)).startsWith("FOREIGN").contains("notes.txt");
    assertThat(refusal(path.resolve("notes.txt"))).startsWith("FOREIGN");
    assertThat(Disk.list(path)).containsExactly("notes.txt");
  }

  @Test
  void aNewVolumeAndAnInterruptedFirstStartCountAsEmpty() throws IOException {
    Files.createDirectory(path.resolve("lost+found"));
    Files.createFile(path.resolve("lock"));
    Files.writeString(path.resolve("format.new"), "suv");

    try (var directory = openAt(path)) {
      assertThat(directory.folders()).isEmpty();
    }
    assertThat(path.resolve("format")).hasContent("suvanto 1\n");
  }

  @Test
  void aNewerOrUnreadableFormatIsRefused() throws IOException {
    Files.writeString(path.resolve("format"), "suvanto 2\nmore\n");
    assertThat(refusal(path)).startsWith("NEWER_FORMAT").contains("format 2", "format 1");

    Files.write(path.resolve("format"), new byte[] {-1, 0, 3});
    assertThat(refusal(path)).startsWith("DAMAGED");
    assertThat(Disk.list(path)).containsExactly("format");
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", ".", "", "a/b", "../a"})
  void aNameCannotLeadOutOfItsDirectory(String name) throws IOException {
    try (var directory = openAt(path.resolve("data"))) {
      assertThatThrownBy(() -> directory.delete(name)).isInstanceOf(IllegalArgumentException.class);
      assertThatThrownBy(() -> directory.folder("f").delete(name))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void closingFreesEveryFileAndMappingOfLogsThatWereDropped() throws IOException {
    var directory = openAt(path);
    var log = open(directory.folder("log"));
    append(log, "a");
    log.beginRewrite(1).scan(0, 1).next();
    append(log, "b");
    assertThat(held()).anyMatch(line -> line.contains("rw-s"));

    directory.close();

    assertThat(held()).isEmpty();
    assertThatThrownBy(() -> append(log, "c")).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> directory.folder("log").replace("x", new byte[1]))
        .hasMessageContaining("closed");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aSealedSegmentHoldsNoFileAndNoMapping() throws IOException {
    try (var directory = openAt(path)) {
      var log = open(directory.folder("log"));
      append(log, "a");
      log.roll();
      flush(log);
      assertThat(values(log)).containsExactly("a");

      assertThat(held()).singleElement().asString().endsWith("lock");
    }
  }

  private List<String> held() throws IOException {
    var held = new ArrayList<>(Files.readAllLines(Path.of("/proc/self/maps")));
    var descriptors = Path.of("/proc/self/fd");
    for (String name : Disk.list(descriptors)) {
      held.add(descriptors.resolve(name).toFile().getCanonicalPath());
    }
    String prefix = path.toRealPath().toString();
    return held.stream().filter(line -> line.contains(prefix)).toList();
  }
}
