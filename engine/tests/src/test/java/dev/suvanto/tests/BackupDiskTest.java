package dev.suvanto.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Outgoing;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.Backups;
import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Backups on real disks that are full, read-only or hanging. */
@Tag("integration")
class BackupDiskTest {
  private static final TopicSpec<Integer, String> LOG =
      TopicSpec.of("log", Codec.int32(), Codec.utf8());

  static final class Program {
    /** Takes the point for a small tmpfs that only it can see, and a place outside that. */
    public static void main(String[] arguments) {
      var mount = Path.of(arguments[0]);
      var outside = Path.of(arguments[1]);
      try {
        run("mount", "-t", "tmpfs", "-o", "size=4m", "none", mount.toString());
        try (var engine = Suvanto.open(outside.resolve("data"))) {
          fill(engine, mount);
          run("mount", "-o", "remount,ro", mount.toString());
          onlyRead(engine, mount, outside);
        }
        System.out.println("survived");
      } catch (Exception | AssertionError e) {
        e.printStackTrace(System.out);
        Runtime.getRuntime().halt(1);
      }
    }

    private static void fill(Suvanto engine, Path mount) throws IOException {
      var backups = mount.resolve("backups");
      join(engine.topic(LOG).send(0, "x".repeat(1_000_000)));
      join(engine.admin().backup(backups));
      long freeBytes = Files.getFileStore(mount).getUsableSpace();
      IntStream.range(1, 6).forEach(i -> join(engine.topic(LOG).send(i, "x".repeat(1_000_000))));

      assertThatThrownBy(() -> join(engine.admin().backup(backups)))
          .hasMessageContainingAll("No backup was made", "the disk is full");
      assertThat(Files.getFileStore(mount).getUsableSpace()).isEqualTo(freeBytes);
      assertThat(Backups.verify(backups).whole()).containsExactly(1);

      assertThatThrownBy(() -> Backups.restore(backups, mount.resolve("restored")))
          .hasMessageContainingAll("was not restored", "the disk is full");
      assertThatThrownBy(() -> Suvanto.open(mount.resolve("restored")))
          .hasMessageContaining("has not finished");
    }

    private static void onlyRead(Suvanto engine, Path mount, Path outside) {
      var backups = mount.resolve("backups");
      assertThatThrownBy(() -> join(engine.admin().backup(backups)))
          .hasMessageContainingAll("No backup was made", "Read-only");
      assertThatThrownBy(() -> Backups.prune(backups, 1))
          .hasMessageContainingAll("not pruned", "Read-only", "may be written to");
      assertThat(Backups.verify(backups).whole()).containsExactly(1);
      Backups.restore(backups, outside.resolve("restored"));
      try (var restored = Suvanto.open(outside.resolve("restored"))) {
        assertThat(join(restored.topic(LOG).send(1, "v")).offset()).isOne();
      }
    }
  }

  @Test
  void aFullDiskGetsItsSpaceBackAndAReadOnlyOneRestores(@TempDir Path mount, @TempDir Path outside)
      throws Exception {
    var printed =
        run(
            "unshare",
            "--map-root-user",
            "--mount",
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
            "-cp",
            System.getProperty("java.class.path"),
            Program.class.getName(),
            mount.toString(),
            outside.toString());
    assertThat(printed).contains("survived");
  }

  /** Opening a pipe that nobody writes to hangs, as opening a file on a dead mount does. */
  @Test
  void aBackupThatWaitsForAColdMountHoldsUpNoWrite(@TempDir Path root) throws Exception {
    var cold = Files.createDirectory(root.resolve("cold"));
    var settings =
        Map.of(
            "cold.directory", cold.toString(),
            "cold.after", "0s",
            "cold.readers", "1",
            "dispatchers.disk.max-threads", "3");
    try (var engine =
        Suvanto.open(root.resolve("data"), ConfigFactory.parseMap(settings).atPath("suvanto"))) {
      var topic = engine.topic(LOG.partitions(3).setting("segment.bytes", "128"));
      for (int i = 0; i < 6; i++) {
        join(topic.send(Outgoing.of(i, "x".repeat(200)).toPartition(i % 3)));
      }
      Awaitility.await()
          .until(
              () ->
                  join(engine.admin().describeTopic(LOG.name())).partitions().stream()
                      .allMatch(each -> each.log().orElseThrow().coldBytes() > 0));
      var pipes = segmentsIn(cold);
      for (var pipe : pipes) {
        Files.delete(pipe);
        run("mkfifo", pipe.toString());
      }
      var backup = engine.admin().backup(root.resolve("backups")).toCompletableFuture();
      var otherEnds = new ArrayList<RandomAccessFile>();
      try {
        Awaitility.await().atMost(Duration.ofSeconds(30)).until(BackupDiskTest::aColdOpenHangs);
        for (int i = 0; i < 20; i++) {
          join(topic.send(i, "v"));
        }
        assertThat(backup).isNotDone();
      } finally {
        for (var pipe : pipes) {
          otherEnds.add(new RandomAccessFile(pipe.toFile(), "rw"));
          Files.delete(pipe);
        }
        for (var end : otherEnds) {
          end.close();
        }
      }
    }
  }

  private static boolean aColdOpenHangs() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(frames -> List.of(frames).stream())
        .anyMatch(frame -> frame.getClassName().endsWith("ColdDirectory$OpenFile"));
  }

  private static List<Path> segmentsIn(Path cold) throws IOException {
    try (var files = Files.walk(cold)) {
      return files.filter(file -> file.getFileName().toString().startsWith("tail-")).toList();
    }
  }

  private static String run(String... command) throws IOException, InterruptedException {
    var process = new ProcessBuilder(command).redirectErrorStream(true).start();
    var printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(printed).isZero();
    return printed;
  }

  private static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().orTimeout(20, TimeUnit.SECONDS).join();
  }
}
