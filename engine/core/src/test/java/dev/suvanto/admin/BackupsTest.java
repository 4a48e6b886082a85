package dev.suvanto.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.KryoJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files of backups, and the guards around them. */
class BackupsTest {
  /** Written by {@link #fill}, with a backup after each of its two rounds. */
  private static final Path GOLDEN = Path.of("src/test/resources/golden/backup-1");

  private static final TopicSpec<String, Stock> STOCK =
      TopicSpec.of("stock", Codec.utf8(), Codec.kryo(Stock.class)).compacted();
  private static final TopicSpec<String, String> LOG =
      TopicSpec.of("log", Codec.utf8(), Codec.utf8());
  private static final Rule RULE = Rule.allow("ada", Operation.READ, Resource.topic("stock"));

  record Stock(String item, int count) {}

  private Path data;
  private Path backups;
  private Path target;

  @BeforeEach
  void choosePaths(@TempDir Path folder) {
    data = folder.resolve("data");
    backups = folder.resolve("backups");
    target = folder.resolve("restored");
  }

  @Test
  void aBackupHoldsTheDataAndTheCatalogForItsOwnerAlone() throws IOException {
    try (var engine = Suvanto.open(data)) {
      fill(engine, backups);
    }

    assertRestoresWhatWasFilled(backups);
    assertThat(permissionsOf(backups)).isEqualTo("rwx------");
    assertThat(permissionsOf(target)).isEqualTo("rwx------");
    assertThat(files(backups, "0*"))
        .isNotEmpty()
        .allMatch(f -> permissionsOf(f).equals("rw-------"));
  }

  @Test
  void theGoldenBackupStaysReadableAndIsNotWrittenTo() throws IOException {
    var before = files(GOLDEN, "*");

    assertThat(Backups.verify(GOLDEN).whole()).containsExactly(1, 2);
    assertRestoresWhatWasFilled(GOLDEN);
    assertThat(files(GOLDEN, "*")).isEqualTo(before);
  }

  @Test
  void everyChangedCutOrLostByteIsFoundAndItsFileNamed() throws IOException {
    copyGolden();
    for (var file : files(backups, "0*")) {
      var whole = Files.readAllBytes(file);
      for (int at = 0; at < whole.length; at += file.toString().endsWith("piece") ? 3 : 97) {
        var changed = whole.clone();
        changed[at] ^= 0x10;
        assertFound(file, changed);
      }
      assertFound(file, Arrays.copyOf(whole, whole.length - 1));
      assertFound(file, Arrays.copyOf(whole, whole.length + 1));
      assertFound(file, new byte[0]);
      Files.write(file, whole);
    }
    assertThat(Backups.verify(backups).sound()).isTrue();
  }

  @Test
  void aRestoreThatMeetsDamageLeavesNothingThatOpensAndAnOlderBackupServes() throws IOException {
    copyGolden();
    var pieces = files(backups, "0000000002-*");
    Files.write(pieces.get(0), Files.readAllBytes(pieces.get(1)));

    assertThat(Backups.verify(backups).whole()).containsExactly(1);
    assertRefused(Reason.DAMAGED, pieces.get(0).toString(), () -> Backups.restore(backups, target));
    assertRefused(Reason.DAMAGED, "has not finished", () -> Suvanto.open(target));
    assertRefused(Reason.DAMAGED, "has not finished", () -> Verifier.repair(target));
    assertRefused(Reason.DAMAGED, pieces.get(0).toString(), () -> Backups.prune(backups, 1));
    assertThat(Backups.restore(backups, 1, data).number()).isOne();
  }

  @Test
  void theNextBackupCopiesAgainWhatHasBeenLost() throws IOException {
    try (var engine = Suvanto.open(data)) {
      fill(engine, backups);
      for (var piece : files(backups, "0000000001-*")) {
        Files.delete(piece);
      }
      Files.writeString(backups.resolve("0000000001.backup"), "damaged");
      await(engine.admin().backup(backups));
    }

    assertThat(Backups.verify(backups).whole()).containsExactly(3);
    assertThat(Backups.prune(backups, 1)).containsExactly(1, 2);
    assertThat(Backups.verify(backups).sound()).isTrue();
    assertRestoresWhatWasFilled(backups);
  }

  @Test
  void nothingIsWrittenOverOrIntoWhatIsNotMeantForIt() throws IOException {
    copyGolden();
    var papers = Files.createDirectory(data.resolveSibling("papers"));
    var letter = Files.writeString(papers.resolve("letter"), "Dear");
    try (var engine = Suvanto.open(data)) {
      var admin = engine.admin();
      assertRefused(Reason.INVALID, "other files", () -> await(admin.backup(papers)));
      assertRefused(Reason.INVALID, "is a file", () -> await(admin.backup(letter)));
      assertRefused(Reason.INVALID, "other files", () -> await(admin.backup(data)));
      assertRefused(Reason.INVALID, "lies in", () -> await(admin.backup(data.resolve("a/b"))));
    }
    for (var taken : List.of(data, papers, letter, backups)) {
      assertRefused(Reason.INVALID, "not an empty", () -> Backups.restore(backups, taken));
    }
    assertRefused(Reason.INVALID, "lies in", () -> Backups.restore(backups, backups.resolve("d")));
    assertRefused(Reason.INVALID, "holds backups", () -> Suvanto.open(backups));
    assertRefused(Reason.NOT_FOUND, "no backup 3", () -> Backups.restore(backups, 3, target));
    assertRefused(Reason.NOT_FOUND, "missing or empty", () -> Backups.prune(target, 1));
    assertRefused(Reason.INVALID, "At least one", () -> Backups.prune(backups, 0));
    Files.writeString(backups.resolve("format"), "suvanto backup 2\n");
    assertRefused(Reason.INVALID, "another format", () -> Backups.restore(backups, target));

    assertThat(files(papers, "*")).containsExactly(letter);
    assertThat(target).doesNotExist();
    assertThat(data.resolve("a")).doesNotExist();
  }

  @Test
  void damageInTheEngineFailsTheBackupAndARepairsGapsAreKept() throws IOException {
    try (var engine = Suvanto.open(data)) {
      for (var value : List.of("first", "rotten", "third", "rotten")) {
        await(engine.topic(LOG).send("k", value));
      }
    }
    try (var all = Files.walk(data)) {
      for (var segment : all.filter(file -> file.toString().endsWith(".cq4")).toList()) {
        var text = Files.readString(segment, StandardCharsets.ISO_8859_1);
        Files.writeString(segment, text.replace("rotten", "ROTTEN"), StandardCharsets.ISO_8859_1);
      }
    }
    try (var engine = Suvanto.open(data)) {
      assertRefused(Reason.DAMAGED, "log-0", () -> await(engine.admin().backup(backups)));
    }
    Verifier.repair(data);
    try (var engine = Suvanto.open(data)) {
      assertThat(await(engine.admin().backup(backups)).number()).isOne();
    }
    Backups.restore(backups, target);

    try (var engine = Suvanto.open(target)) {
      await(engine.topic(LOG).send("k", "next"));
      assertThat(read(engine, LOG)).containsExactly("0=first", "2=third", "4=next");
    }
  }

  @Test
  void aBadSettingIsNamed() {
    var settings = ConfigFactory.parseMap(Map.of("suvanto.backup.max-pause", "1h"));
    try (var engine = Suvanto.open(data, settings)) {
      assertRefused(Reason.INVALID, "max-pause", () -> await(engine.admin().backup(backups)));
    }
  }

  private static void fill(Suvanto engine, Path backups) {
    var stock = engine.topic(STOCK);
    var log = engine.topic(LOG);
    await(stock.send("tea", new Stock("tea", 1)));
    await(stock.send("tea", new Stock("tea", 2)));
    await(engine.admin().compact("stock"));
    var first = await(log.send("k", "one"));
    await(engine.admin().backup(backups));
    await(engine.admin().access().putUser("ada", "correct horse"));
    await(engine.admin().access().addRules(List.of(RULE)));
    await(
        engine.transact(
            tx -> {
              tx.send(stock, "jam", new Stock("jam", 3));
              tx.send(log, "k", "two");
              tx.consumed("clerks", first);
            }));
    await(engine.admin().backup(backups));
  }

  private void assertRestoresWhatWasFilled(Path from) {
    assertThat(Backups.restore(from, target).topics()).isEqualTo(2);
    assertThat(Verifier.verify(target).problems()).isEmpty();
    try (var engine = Suvanto.open(target)) {
      var admin = engine.admin();
      var raw = TopicSpec.of("stock", Codec.utf8(), Codec.bytes());
      var shown = new ArrayList<String>();
      var reading = engine.topic(raw).reader().stopAtEnd();
      await(reading.forEach(e -> shown.add(new KryoJson(admin.shapes()).toJson(e.value()))).done());
      assertThat(shown).hasSize(2).allMatch(json -> json.contains("\"count\""));
      assertThat(read(engine, STOCK))
          .containsExactly("1=" + new Stock("tea", 2), "2=" + new Stock("jam", 3));
      assertThat(read(engine, LOG)).containsExactly("0=one", "1=two");
      assertThat(await(admin.describeGroup("clerks")).partitions().get(0).committedOffset())
          .hasValue(1);
      assertThat(await(admin.access().listRules())).containsExactly(RULE);
      await(admin.access().signIn("ada", "correct horse", InetAddress.getLoopbackAddress()));
    }
  }

  private void assertFound(Path file, byte[] content) throws IOException {
    Files.write(file, content);
    assertThat(Backups.verify(backups).damages())
        .singleElement()
        .satisfies(damage -> assertThat(damage.description()).contains(file.toString()));
  }

  private void copyGolden() throws IOException {
    Files.createDirectory(backups);
    for (var file : files(GOLDEN, "*")) {
      Files.copy(file, backups.resolve(file.getFileName()));
    }
  }

  private static void assertRefused(Reason reason, String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            RefusedException.class, refused -> assertThat(refused.reason()).isEqualTo(reason));
  }

  private static List<String> read(Suvanto engine, TopicSpec<String, ?> spec) {
    var entries = new ArrayList<String>();
    var reading = engine.topic(spec).reader().stopAtEnd();
    await(reading.forEach(entry -> entries.add(entry.offset() + "=" + entry.value())).done());
    return entries;
  }

  private static List<Path> files(Path directory, String glob) throws IOException {
    var files = new ArrayList<Path>();
    try (var found = Files.newDirectoryStream(directory, glob)) {
      found.forEach(files::add);
    }
    return files.stream().sorted().toList();
  }

  private static String permissionsOf(Path file) {
    try {
      return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> T await(CompletionStage<T> stage) {
    try {
      return stage.toCompletableFuture().orTimeout(1, TimeUnit.MINUTES).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RefusedException refused ? refused : e;
    }
  }
}
