package dev.suvanto.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.Verifier;
import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole engine on a real full file system: a small tmpfs that only the children can see. */
@Tag("integration")
class FullDiskTest {
  private static final TopicSpec<Integer, String> KEPT = spec("kept").compacted();
  private static final TopicSpec<Integer, String> DOOMED = spec("doomed");

  /** The first run ends by {@code kill -9}; the shell then starts the second on the same mount. */
  private static final String SCRIPT =
      "mount -t tmpfs -o size=32m none \"$0\" || exit 1; \"$@\" fill; test $? = 137 && \"$@\" clear";

  static final class Program {
    /** Takes the mount, a file outside it for the count of acknowledged records, and the step. */
    public static void main(String[] arguments) {
      var mount = Path.of(arguments[0]);
      var count = Path.of(arguments[1]);
      try {
        try (var engine = Suvanto.open(mount.resolve("data"))) {
          if (arguments[2].equals("fill")) {
            fill(engine, mount, count);
          } else {
            clear(engine, mount, Integer.parseInt(Files.readString(count)));
          }
        }
        assertThat(Verifier.verify(mount.resolve("data")).problems()).isEmpty();
        System.out.println("cleared");
      } catch (Exception | AssertionError e) {
        e.printStackTrace(System.out);
        Runtime.getRuntime().halt(1);
      }
    }

    private static void fill(Suvanto engine, Path mount, Path count) throws Exception {
      var doomed = engine.topic(DOOMED);
      IntStream.range(0, 12).forEach(i -> join(doomed.send(i, "x".repeat(1_000_000))));
      join(engine.topic(KEPT).send(0, value(0)));
      assertThat(readInGroup(engine)).containsExactly(0);

      int stored = sendUntilFull(engine, 1);
      takeTheRest(mount.resolve("another's"));
      assertFull(engine.admin().compact(KEPT.name()));
      assertFull(engine.topic(spec("new")).send(0, "v"));
      Files.writeString(count, Integer.toString(sendUntilFull(engine, stored)));
      takeTheRest(mount.resolve("another's too"));
      new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid()).start().waitFor();
    }

    private static void clear(Suvanto engine, Path mount, int stored) {
      var table = join(engine.table(KEPT).ready());
      assertThat(table.size()).isEqualTo(stored);
      assertThat(table.scan().allMatch(row -> row.value().equals(value(row.key())))).isTrue();
      takeTheRest(mount.resolve("what recovery freed"));
      assertFull(engine.topic(KEPT).send(stored, value(stored)));
      assertThat(join(engine.admin().listGroups())).containsExactly("readers");

      join(engine.admin().deleteTopic(DOOMED.name()));
      assertThat(join(engine.topic(KEPT).send(stored, value(stored))).offset()).isEqualTo(stored);
      assertThat(readInGroup(engine)).isEqualTo(IntStream.rangeClosed(1, stored).boxed().toList());
    }

    /** Gives the first number that was refused. */
    private static int sendUntilFull(Suvanto engine, int from) {
      for (int number = from; ; number++) {
        var sent = engine.topic(KEPT).send(number, value(number));
        if (join(sent.handle((position, failure) -> failure != null))) {
          assertFull(sent);
          return number;
        }
      }
    }

    private static List<Integer> readInGroup(Suvanto engine) {
      var keys = new ArrayList<Integer>();
      join(engine.topic(KEPT).group("readers").stopAtEnd().forEach(e -> keys.add(e.key())).done());
      return keys;
    }

    /** Small and large by turns, since they claim their space in different ways. */
    private static String value(int number) {
      return number + "x".repeat(number % 2 == 0 ? 5_000 : 150_000);
    }

    private static void assertFull(CompletionStage<?> stage) {
      assertThatThrownBy(() -> join(stage))
          .isInstanceOf(CompletionException.class)
          .cause()
          .isInstanceOfSatisfying(
              RefusedException.class,
              refusal -> assertThat(refusal.reason()).isEqualTo(RefusedException.Reason.DISK_FULL));
    }

    private static void takeTheRest(Path file) {
      assertThatThrownBy(() -> Files.write(file, new byte[32 << 20]))
          .isInstanceOf(IOException.class);
    }

    private static <T> T join(CompletionStage<T> stage) {
      return stage.toCompletableFuture().orTimeout(30, TimeUnit.SECONDS).join();
    }
  }

  @Test
  void aFullDiskCanBeKilledRestartedClearedAndWritten(@TempDir Path mount, @TempDir Path outside)
      throws Exception {
    var shell =
        new ProcessBuilder(
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                SCRIPT,
                mount.toString(),
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Program.class.getName(),
                mount.toString(),
                outside.resolve("count").toString())
            .redirectErrorStream(true)
            .start();
    var printed = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).as(printed).isZero();
    assertThat(printed).contains("cleared");
  }

  private static TopicSpec<Integer, String> spec(String name) {
    return TopicSpec.of(name, Codec.int32(), Codec.utf8());
  }
}
