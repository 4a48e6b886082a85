package dev.suvanto.server.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Suvanto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a command that opens the directory itself meets, and what comes before opening it. */
class DirectoryTest {
  private Shell shell;

  @BeforeEach
  void start(@TempDir Path folder) {
    shell = new Shell(folder, Shell.Way.DATA);
  }

  @Test
  void damageIsFoundAndSetAside() throws IOException {
    shell.run("topic create t").lines();
    shell.pipe("needle\n", "produce t").lines();
    shell.pipe("hay\n", "produce t").lines();
    assertThat(shell.run("verify").out()).contains("no damage");
    try (Stream<Path> files = Files.walk(shell.data())) {
      for (Path file : files.filter(path -> path.toString().endsWith(".cq4")).toList()) {
        Files.writeString(
            file, Files.readString(file, ISO_8859_1).replace("needle", "noodle"), ISO_8859_1);
      }
    }

    assertThat(shell.run("consume t").failure())
        .contains("is damaged at offset 0", "verify --repair");
    assertThat(shell.run("table t").failure()).contains("19700101F.cq4 is damaged at offset 0");
    var damaged = shell.run("verify");
    assertThat(damaged.status()).isEqualTo(1);
    assertThat(damaged.out()).startsWith("Damaged t-0: ");
    assertThat(shell.run("verify --repair").lines())
        .first()
        .asString()
        .startsWith("Repaired t-0: ");
    assertThat(shell.run("consume t").lines()).singleElement().asString().contains("hay");
  }

  @Test
  void aDirectoryInUseIsRefused() {
    try (Suvanto engine = Suvanto.open(shell.data())) {
      engine.ready().toCompletableFuture().join();

      assertThat(shell.run("topic list").failure())
          .contains(shell.data().toString(), "--server URL");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "topic list",
        "consume t",
        "table t",
        "compact t",
        "group list",
        "verify",
        "produce t"
      })
  void onlyCreatingATopicCreatesTheDirectory(String command) {
    assertThat(shell.run(command).failure()).contains("There is no data in " + shell.data());
    assertThat(shell.data()).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nonsense\033",
        "topic",
        "topic create",
        "topic create t --partitions many",
        "topic create t --compact --config cleanup.policy=delete",
        "topic alter t",
        "server --http 8080",
        "server --found",
        "server --cluster 127.0.0.1:0",
        "produce t --format lines --key k",
        "produce t --separator ab",
        "consume t --max -1",
        "table t --as-of 01/02/2024",
        "group reset g --to 5",
      })
  void wrongUsageHasStatusTwo(String command) {
    var ran = shell.run(command);

    assertThat(ran.status()).isEqualTo(2);
    assertThat(ran.out()).isEmpty();
    assertThat(ran.err()).startsWith("suvanto: ").contains("--help").doesNotContain("\033");
    assertThat(shell.data()).doesNotExist();
  }

  @Test
  void helpIsAResult() {
    assertThat(shell.run("topic create --help").lines())
        .first()
        .asString()
        .startsWith("Usage: suvanto topic create");
  }
}
