package dev.suvanto.server.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("integration")
class DrainTest {
  @TempDir Path folder;

  @Test
  void theFounderIsDrainedStoppedAndRemovedAndItsRecordsAndOffsetsStay() throws IOException {
    String first = freeAddress();
    String lines = IntStream.range(0, 100).mapToObj(n -> n + "\n").collect(joining());
    try (var founder = new RunningServer(folder.resolve("a"), "--cluster", first, "--found")) {
      run(founder.ready(), "topic create t --partitions 4 --replicas 1").lines();
      Shell.exec(lines, "produce t --format lines --server " + founder.url()).lines();
      assertThat(run(founder, "consume t --group g --max 30").lines()).hasSize(30);

      try (var b = joiner("b", first);
          var c = joiner("c", first)) {
        run(b, "node drain 1").lines();
        awaitNode(b, "1 +" + first + " +- +up +no +0 +0 +drained");
        assertThat(run(b, "node remove 1").failure()).contains("is running");

        founder.close();
        awaitNode(b, "1 +" + first + " +- +unreachable .*");
        run(c, "node remove 1").lines();

        assertThat(run(b, "node list").out()).doesNotContain(first + " ");
        assertThat(run(b, "consume t").lines()).hasSize(100);
        assertThat(run(c, "consume t --group g").lines()).hasSize(70);
      }
    }
  }

  private RunningServer joiner(String name, String seed) throws IOException {
    return new RunningServer(folder.resolve(name), "--cluster", freeAddress(), "--seed", seed)
        .ready();
  }

  private static void awaitNode(RunningServer server, String row) {
    await()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(
            () -> assertThat(run(server, "node list").lines()).anyMatch(line -> line.matches(row)));
  }

  private static Shell.Ran run(RunningServer server, String words) {
    return Shell.exec("", words + " --server " + server.url());
  }

  private static String freeAddress() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }
}
