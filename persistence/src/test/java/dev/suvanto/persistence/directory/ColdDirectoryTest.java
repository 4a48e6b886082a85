package dev.suvanto.persistence.directory;

import static dev.suvanto.persistence.cold.Tiers.LOG;
import static dev.suvanto.persistence.cold.Tiers.begin;
import static dev.suvanto.persistence.cold.Tiers.finish;
import static dev.suvanto.persistence.cold.Tiers.moveAll;
import static dev.suvanto.persistence.cold.Tiers.seal;
import static dev.suvanto.persistence.cold.Tiers.sweepAll;
import static dev.suvanto.persistence.log.Logs.open;
import static dev.suvanto.persistence.log.Logs.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.persistence.cold.TieredStorage;
import dev.suvanto.persistence.log.DamagedLogException;
import dev.suvanto.persistence.log.LogVerifier;
import dev.suvanto.persistence.storage.ColdUnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real files in two directories. Renaming the cold one stands for unmounting it. */
class ColdDirectoryTest {
  private static final Path GOLDEN = Path.of("src/test/resources/golden/cold-1");
  private static final UUID ID = UUID.fromString("0f8fad5b-d9cb-469f-a165-70867728950e");
  private static final String LARGE = "z".repeat(3_000_000);

  @TempDir Path root;
  private Path data;
  private Path cold;
  private Path away;

  @BeforeEach
  void makeDirectories() throws IOException {
    root = root.toRealPath();
    data = root.resolve("data");
    cold = Files.createDirectory(root.resolve("mount"));
    away = root.resolve("away");
  }

  private static TieredStorage attach(Path directory, Path... given) throws IOException {
    var hot = DataDirectory.open(directory, new DirectorySettings(0, true));
    try {
      return (TieredStorage) ColdAttachment.attach(hot, directory, Stream.of(given).findAny());
    } catch (IOException e) {
      hot.close();
      throw e;
    }
  }

  private void write(Path directory, String... values) throws IOException {
    try (var storage = attach(directory, cold)) {
      var log = open(storage.folder(LOG));
      seal(log, values);
      moveAll(storage, log);
      log.close();
    }
  }

  private static List<String> read(Path directory, Path... given) throws IOException {
    try (var storage = attach(directory, given)) {
      return values(open(storage.folder(LOG)));
    }
  }

  @Test
  void otherUsersCanEnterNoFolderThatHoldsRecords() throws IOException {
    write(data, "secret");

    try (var hot = Files.list(data);
        var moved = Files.list(cold)) {
      assertThat(Stream.concat(hot, moved).filter(Files::isDirectory))
          .hasSizeGreaterThanOrEqualTo(3)
          .allSatisfy(
              folder ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                      .isEqualTo("rwx------"));
    }
  }

  private static List<String> tree(Path top) throws IOException {
    if (!Files.exists(top)) {
      return List.of();
    }
    try (var files = Files.walk(top)) {
      return files.map(file -> top.relativize(file).toString()).sorted().toList();
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    for (String file : tree(from)) {
      Files.copy(from.resolve(file), to.resolve(file));
    }
  }

  private Path home() throws IOException {
    return ColdLink.read(ColdLink.inData(data)).orElseThrow().home();
  }

  @Test
  void segmentsLeaveTheDataDirectoryWhichRemembersWhereTheyAre() throws IOException {
    write(data, "a", LARGE);

    assertThat(tree(data)).noneMatch(file -> file.endsWith(".cq4"));
    assertThat(read(data)).containsExactly("a", LARGE);
    try (var storage = attach(data)) {
      assertThat(storage.folders()).containsExactly(LOG);
      storage.delete(LOG);
      sweepAll(storage);
    }
    assertThat(tree(home())).containsExactly("", "lock", "owner");
  }

  @ParameterizedTest
  @CsvSource({"absent, does not exist", "empty, is empty", "foreign, another node's"})
  void aMissingMountIsNamedAndNeverWrittenTo(String stead, String cause) throws IOException {
    write(data, "a");
    try (var running = attach(data, cold)) {
      var log = open(running.folder(LOG));
      seal(log, "b");
      var move = begin(running, log);
      move.step();
      Files.move(cold, away);
      if (!stead.equals("absent")) {
        Files.createDirectory(cold);
      }
      if (stead.equals("foreign")) {
        write(root.resolve("other"), "theirs", "too");
      }
      var before = tree(cold);

      assertThatThrownBy(() -> finish(move)).isInstanceOf(IOException.class);
      for (ThrowingCallable call :
          List.<ThrowingCallable>of(
              () -> values(log),
              () -> moveAll(running, log),
              () -> sweepAll(running),
              () -> LogVerifier.repair(running.folder(LOG)))) {
        assertThatThrownBy(call)
            .isInstanceOf(ColdUnavailableException.class)
            .hasMessageContainingAll(cold.toString(), cause);
      }
      assertThat(tree(cold)).isEqualTo(before);

      Disk.delete(cold);
      Files.move(away, cold);
      moveAll(running, log);
      assertThat(values(log)).containsExactly("a", "b");
    }
    Files.move(cold, away);
    assertThatThrownBy(() -> read(data, cold)).isInstanceOf(ColdUnavailableException.class);
    assertThat(cold).doesNotExist();
  }

  @Test
  void twoNodesShareAColdDirectory() throws IOException {
    var other = root.resolve("other");
    write(data, "ours");
    try (var running = attach(data)) {
      running.check();
      write(other, "theirs");
      running.delete(LOG);
      sweepAll(running);
    }

    assertThat(read(other)).containsExactly("theirs");
  }

  @Test
  void aCopyOfADataDirectoryDeletesNothingOfTheOriginal() throws IOException {
    write(data, "a");
    var copy = root.resolve("copy");
    copy(data, copy);

    assertThat(read(copy)).containsExactly("a");
    try (var storage = attach(copy)) {
      storage.delete(LOG);
      assertThatThrownBy(() -> sweepAll(storage)).hasMessageContaining("is a copy");
    }
    assertThat(read(data)).containsExactly("a");
  }

  @Test
  void eitherDirectoryCanBeMoved() throws IOException {
    write(data, "a");
    data = Files.move(data, root.resolve("new-data"));
    write(data, "b");
    cold = Files.move(cold, root.resolve("new-mount"));
    write(data, "c");

    assertThat(read(data)).containsExactly("a", "b", "c");
  }

  @Test
  void aColdDirectoryThatCannotServeIsRefusedAtTheStart() throws IOException {
    assertThatThrownBy(() -> attach(data, away)).hasMessageContaining("never creates one");
    assertThatThrownBy(() -> attach(data, data)).hasMessageContaining("lies within it");
    write(data, "a");
    Files.createDirectory(away);

    assertThatThrownBy(() -> attach(data, away)).hasMessageContaining("does not hold them");

    assertThat(away).isEmptyDirectory();
    assertThat(read(data)).containsExactly("a");
  }

  @Test
  void aLostLocationIsRefusedUntilTheOwnerFileTakesItsPlace() throws IOException {
    write(data, "a");
    var owner = home().resolve("owner");
    Files.delete(ColdLink.inData(data));

    assertThatThrownBy(() -> attach(data, cold)).hasMessageContaining("'owner'");
    Files.copy(owner, ColdLink.inData(data));

    assertThat(read(data)).containsExactly("a");
  }

  @Test
  void aColdDiskThatIsGoneForGoodIsGivenUpOnlyByHand() throws IOException {
    write(data, "lost");
    Disk.delete(home());
    Files.copy(ColdLink.inData(data), Files.createDirectory(home()).resolve("owner"));

    assertThatThrownBy(() -> read(data)).isInstanceOf(DamagedLogException.class);
    try (var storage = attach(data)) {
      assertThat(LogVerifier.repair(storage.folder(LOG)).damages()).hasSize(1);
    }
    write(data, "new");

    assertThat(read(data)).containsExactly("new");
  }

  @Test
  void formatOneIsWrittenByteForByte() throws IOException {
    writeGolden();
    var link = new ColdLink(ID, Path.of("/var/lib/suvanto"), Path.of("/mnt/archive"));

    assertThat(GOLDEN.resolve("location")).hasBinaryContent(link.encode());
    assertThat(data.resolve("cold/log.ledger"))
        .hasSameBinaryContentAs(GOLDEN.resolve("log.ledger"));
    assertThat(home().resolve("log/tail-0000000000"))
        .hasSameBinaryContentAs(GOLDEN.resolve("tail-0000000000"));
  }

  /** One live segment, and the loose copy of a move that was given up. */
  private void writeGolden() throws IOException {
    write(data, "a");
    try (var storage = attach(data)) {
      var log = open(storage.folder(LOG));
      seal(log, "b");
      try (var move = begin(storage, log)) {
        move.step();
      }
      log.truncateTo(1);
    }
  }

  @Test
  void formatOneIsRead() throws IOException {
    attach(data, cold).close();
    Files.copy(GOLDEN.resolve("log.ledger"), data.resolve("cold/log.ledger"));
    Files.copy(
        GOLDEN.resolve("manifest"), Files.createDirectory(data.resolve(LOG)).resolve("manifest"));
    Files.copy(
        GOLDEN.resolve("tail-0000000000"),
        Files.createDirectory(home().resolve(LOG)).resolve("tail-0000000000"));

    assertThat(read(data)).containsExactly("a");
    assertThat(ColdLink.read(GOLDEN.resolve("location")).map(ColdLink::home))
        .hasValue(Path.of("/mnt/archive/suvanto-" + ID));
  }
}
