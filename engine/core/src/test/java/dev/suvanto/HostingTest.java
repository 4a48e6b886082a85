package dev.suvanto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.stream.javadsl.Source;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine on real threads and files. */
class HostingTest {
  private static final TopicSpec<Integer, String> NOTES =
      TopicSpec.of("notes", Codec.int32(), Codec.utf8()).partitions(2).compacted();

  @TempDir Path directory;
  private final List<ActorSystem> systems = new ArrayList<>();

  @AfterEach
  void stopSystems() {
    systems.forEach(HostingTest::terminate);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void closingFreesEveryThreadFileAndMapping() throws IOException {
    var before = Thread.getAllStackTraces().keySet();
    try (var engine = Suvanto.open(directory)) {
      var notes = engine.topic(NOTES);
      notes.group("readers").forEach(entry -> {});
      var position = join(notes.send(1, "a"));
      assertThat(join(engine.table(NOTES).getAtLeast(1, position))).contains("a");
      join(engine.admin().compact("notes"));
      join(notes.send(1, "b"));
      assertThat(heldFiles()).isNotEmpty();
    }
    assertThat(heldFiles()).isEmpty();
    await()
        .pollInSameThread()
        .untilAsserted(() -> assertThat(before).containsAll(threadsOtherThanTheJdks()));
  }

  @Test
  void manyEnginesShareAJvmButNotADirectory() {
    var engines =
        IntStream.range(0, 4).mapToObj(i -> Suvanto.open(directory.resolve("d" + i))).toList();
    engines.forEach(engine -> assertThat(join(engine.topic(NOTES).send(1, "a")).offset()).isZero());
    assertThatThrownBy(() -> Suvanto.open(directory.resolve("d0")))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("d0");
    assertThat(join(engines.get(0).topic(NOTES).send(1, "unharmed")).offset()).isOne();
    engines.forEach(Suvanto::close);
  }

  @Test
  void coordinatedShutdownStoresWhatWasSentAndFreesTheDirectory() {
    var system = system("");
    assertThat(Suvanto.get(system)).isSameAs(Suvanto.get(system));
    var notes = Suvanto.get(system).topic(NOTES);
    IntStream.range(0, 1_000).forEach(i -> notes.send(i, "v"));
    terminate(system);
    assertThat(keysOnDisk()).isEqualTo(1_000);
  }

  @Test
  void aSystemThatEndsAbruptlyStillFreesTheDirectory() {
    var system = system("pekko.coordinated-shutdown.run-by-actor-system-terminate = off");
    join(Suvanto.get(system).topic(NOTES).send(1, "v"));
    terminate(system);
    await().ignoreException(RefusedException.class).until(() -> keysOnDisk() == 1);
  }

  @Test
  void aDirectoryThatCannotBeOpenedHarmsNeitherTheSystemNorALaterTry() {
    assertThatThrownBy(() -> Suvanto.get(system("suvanto.directory = \"\"")))
        .hasMessageContaining("suvanto.directory");
    var system = system("");
    try (var other = Suvanto.open(directory)) {
      join(other.ready());
      assertThatThrownBy(() -> Suvanto.get(system)).isInstanceOf(RefusedException.class);
    }
    join(Suvanto.get(system).ready());
  }

  @ParameterizedTest
  @CsvSource({
    "producer.buffer-size = plenty, suvanto.producer.buffer-size",
    "partition.max-open-segments = 0, max-open-segments",
    "dispatchers.handler.max-threads = many, max-threads",
    "dispatchers.disk.max-threads = 0, max-threads"
  })
  void aBadSettingIsNamedAndLeavesTheDirectoryFree(String setting, String named) {
    var settings = ConfigFactory.parseString("suvanto." + setting);
    assertThatThrownBy(() -> Suvanto.open(directory, settings)).hasMessageContaining(named);
    assertThat(keysOnDisk()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "group.sesion-timeout, Did you mean 'suvanto.group.session-timeout'?",
    "group.sessionTimeout, Did you mean 'suvanto.group.session-timeout'?",
    "session-timeout, Did you mean 'suvanto.group.session-timeout'?",
    "clustre.address, Did you mean 'suvanto.cluster.address'?",
    "dispatchers.disk.max-thread, Did you mean 'suvanto.dispatchers.disk.max-threads'?",
    "directory.path, Did you mean 'suvanto.directory'?",
    "group, reference.conf",
    "zzz.qqq, reference.conf"
  })
  void anUnknownSettingIsRefusedBeforeAnythingIsWritten(String path, String advice) {
    var settings = ConfigFactory.parseString("suvanto." + path + " = 5");
    assertThatThrownBy(() -> Suvanto.open(directory, settings))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("no setting 'suvanto." + path + "'", advice);
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void anUnknownSettingOfTheHostIsRefusedToo() {
    assertThatThrownBy(() -> Suvanto.get(system("suvanto.shutdown-timout = 1s")))
        .hasMessageContaining("Did you mean 'suvanto.shutdown-timeout'?");
  }

  @ParameterizedTest
  @EnabledOnOs(OS.LINUX)
  @EnumSource(Durability.class)
  void partitionsPastTheLimitHoldNoFilesAndLoseNothing(Durability durability) {
    var spec = TopicSpec.of("wide", Codec.int32(), Codec.utf8()).partitions(12);
    var settings = ConfigFactory.parseString("suvanto.partition.max-open-segments = 2");
    try (var engine = Suvanto.open(directory, settings)) {
      var wide = engine.topic(spec.durability(durability).setting("flush.ms", "3600000"));
      for (int round = 0; round < 3; round++) {
        join(wide.sendAll(IntStream.range(0, 100).mapToObj(i -> Outgoing.of(i, "v")).toList()));
        await()
            .untilAsserted(
                () ->
                    assertThat(
                            heldFiles().stream()
                                .filter(file -> file.endsWith(".cq4"))
                                .map(file -> file.substring(file.indexOf('/')))
                                .distinct())
                        .hasSize(2));
      }
    }
    try (var engine = Suvanto.open(directory)) {
      var read = new AtomicInteger();
      var reader = engine.topic(spec.durability(durability)).reader().stopAtEnd();
      join(reader.forEach(entry -> read.incrementAndGet()).done());
      assertThat(read).hasValue(300);
    }
  }

  @Test
  void aSystemThatHasEndedLeavesTheDirectoryFree() {
    var system = system("");
    terminate(system);
    assertThatThrownBy(() -> Suvanto.get(system)).hasMessageContaining("terminated");
    assertThat(keysOnDisk()).isZero();
  }

  @Test
  void aDirectoryOfANewerFormatIsRefusedAndLeftAsItIs() throws IOException {
    try (var engine = Suvanto.open(directory)) {
      join(engine.topic(NOTES).send(1, "a"));
    }
    var format = directory.resolve("format");
    var ours = Files.readString(format);
    Files.writeString(format, ours.replace("1", "7"));

    assertThatThrownBy(() -> Suvanto.open(directory))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(directory.toString(), "format 7", "newer");
    assertThat(format).hasContent("suvanto 7");
    Files.writeString(format, ours);
    assertThat(keysOnDisk()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallbackThatBlocksHoldsUpNoOtherSend(boolean topicExists) {
    var release = new CompletableFuture<Void>();
    var sender = Thread.currentThread();
    try (var engine = Suvanto.open(directory)) {
      var notes = engine.topic(NOTES);
      if (topicExists) {
        join(notes.ready());
      }
      var answered = new AtomicInteger();
      for (int i = 0; i < 40; i++) {
        notes
            .send(1, "a")
            .thenRun(
                () -> {
                  answered.incrementAndGet();
                  if (!Thread.currentThread().equals(sender)) {
                    release.join();
                  }
                });
      }
      await().until(() -> answered.get() == 40);
    } finally {
      release.complete(null);
    }
  }

  @Test
  void aHandlerMayCloseItsOwnEngine() {
    var engine =
        Suvanto.open(directory, ConfigFactory.parseString("suvanto.shutdown-timeout = 100ms"));
    var closed = new CompletableFuture<Void>();
    join(engine.topic(NOTES).send(1, "a"));
    engine
        .topic(NOTES)
        .group("closers")
        .forEach(
            entry -> {
              engine.close();
              closed.complete(null);
            });
    closed.join();
    assertThat(keysOnDisk()).isOne();
  }

  @Test
  void aCallbackThatBlocksDoesNotStallTheEngine() {
    try (var engine = Suvanto.open(directory)) {
      var notes = engine.topic(NOTES);
      join(notes.ready());
      var nested = notes.send(1, "outer").thenApply(outer -> join(notes.send(1, "inner")));
      assertThat(join(nested).offset()).isOne();
    }
  }

  @Test
  void theSinkCarriesFarMoreThanTheBufferHolds() {
    var system = system("suvanto.producer.buffer-size = 1m");
    var notes = Suvanto.get(system).topic(NOTES);
    var padding = " ".repeat(200);
    join(
        Source.range(1, 100_000)
            .map(i -> i + padding)
            .runWith(notes.sink(note -> Integer.valueOf(note.trim())), system));
    assertThat(join(Suvanto.get(system).table(NOTES).ready()).size()).isEqualTo(100_000);
  }

  @Test
  void aRefusedRecordFailsTheSinkAndCancelsItsStream() {
    var system = system("");
    var ended = new CompletableFuture<Void>();
    var done =
        Source.range(0, Integer.MAX_VALUE - 1)
            .map(i -> Outgoing.of(i == 100 ? null : i, "v"))
            .watchTermination((unused, end) -> end.whenComplete((d, e) -> ended.complete(null)))
            .runWith(Suvanto.get(system).topic(NOTES).sink(), system);
    assertThatThrownBy(() -> join(done)).hasCauseInstanceOf(RefusedException.class);
    ended.join();
  }

  @Test
  void aCodecsErrorFailsItsStreamAndSparesTheSystem() {
    var system = system("pekko.jvm-exit-on-fatal-error = off");
    var engine = Suvanto.get(system);
    UnaryOperator<String> failing =
        text -> {
          throw new NoClassDefFoundError("Missing");
        };
    var broken = TopicSpec.of("notes", Codec.int32(), Codec.utf8().map(failing, failing));
    join(engine.topic(NOTES).send(1, "a"));

    var sent = Source.single("b").runWith(engine.topic(broken).sink(note -> 1), system);
    assertThatThrownBy(() -> join(sent))
        .hasCauseInstanceOf(RefusedException.class)
        .hasMessageContaining("NoClassDefFoundError");
    var heard = engine.table(broken).changesWithContent().run(system);
    assertThatThrownBy(() -> join(heard)).hasMessageContaining("NoClassDefFoundError");
    assertThat(join(engine.topic(NOTES).send(1, "c")).offset()).isOne();
  }

  private ActorSystem system(String settings) {
    var config =
        ConfigFactory.parseString(settings)
            .withFallback(
                ConfigFactory.parseMap(Map.of("suvanto.directory", directory.toString())));
    var system = ActorSystem.create("host", config.withFallback(ConfigFactory.load()));
    systems.add(system);
    return system;
  }

  private long keysOnDisk() {
    try (var engine = Suvanto.open(directory)) {
      return join(engine.table(NOTES).ready()).size();
    }
  }

  private Set<String> heldFiles() throws IOException {
    var held = new HashSet<>(Files.readAllLines(Path.of("/proc/self/maps")));
    for (var descriptor : Path.of("/proc/self/fd").toFile().listFiles()) {
      held.add(descriptor.getCanonicalPath());
    }
    held.removeIf(line -> !line.contains(directory.toString()));
    return held;
  }

  private static List<Thread> threadsOtherThanTheJdks() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !thread.getName().matches("ForkJoinPool.commonPool.*|Attach Listener"))
        .toList();
  }

  private static void terminate(ActorSystem system) {
    system.terminate();
    join(system.getWhenTerminated());
  }

  private static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
