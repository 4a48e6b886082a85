package dev.suvanto.server.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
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

class AdministrationTest {
  private Shell shell;

  @BeforeEach
  void start(@TempDir Path folder) {
    shell = new Shell(folder);
  }

  @Test
  void aTopicIsCreatedAlteredAndDeleted() throws IOException {
    shell.run("topic create t --partitions 2 --replicas 1 --config retention.ms=60000").lines();
    assertThat(shell.run("topic create t").failure()).contains("'t'", "exists");
    assertThat(shell.run("topic alter t --config retention.ms=soon").failure()).contains("soon");
    assertThat(shell.run("topic alter t --partitions 3").failure()).contains("force");
    shell.run("topic alter t --partitions 3 --force").lines();
    shell.run("topic alter t --compact --reset retention.ms").lines();

    assertThat(shell.run("topic list").out())
        .isEqualTo(
            """
            TOPIC  PARTITIONS  SETTINGS
            t      3           cleanup.policy=compact replicas=1
            """);
    assertThat(shell.run("topic describe t").out()).containsPattern("durability +disk +default");
    assertThat(json("topic describe t").at("/partitions/2/log/endOffset").toString())
        .isEqualTo("0");

    shell.run("topic delete t").lines();
    assertThat(shell.run("topic list --json").lines()).isEmpty();
  }

  @Test
  void aGroupIsDescribedResetAndDeleted() throws IOException {
    shell.run("topic create t").lines();
    shell.pipe("a\nb\nc\n", "produce t").lines();
    shell.run("consume t --group g --max 2").lines();

    assertThat(shell.run("group list").lines()).containsExactly("g");
    assertThat(json("group describe g").at("/partitions/0/lag").asLong()).isEqualTo(1);
    assertThat(shell.run("group reset g --to offset:1").out()).containsPattern("t +0 +1 +3 +2 ");
    assertThat(shell.run("consume t --group g").lines()).hasSize(2);

    shell.run("group delete g").lines();
    assertThat(shell.run("group describe g").failure()).contains("'g'");
  }

  @Test
  void compactionSaysWhatTheMinimumLagHeldBack() {
    shell.run("topic create t --compact --config min.compaction.lag.ms=3600000").lines();
    shell.pipe("k,v\na,1\na,2\n", "produce t --key k").lines();

    assertThat(shell.run("compact t").out()).contains("min.compaction.lag.ms: 2 records");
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

      assertThat(shell.run("topic list").failure()).contains(shell.data().toString());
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

  private JsonNode json(String command) throws IOException {
    return new ObjectMapper().readTree(shell.run(command + " --json").lines().get(0));
  }
}
