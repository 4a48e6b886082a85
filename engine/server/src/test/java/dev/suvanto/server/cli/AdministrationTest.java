package dev.suvanto.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(Shell.Way.class)
class AdministrationTest {
  @Parameter Shell.Way way;
  @TempDir Path folder;
  private Shell shell;

  @AfterEach
  void stop() {
    shell.close();
  }

  @BeforeEach
  void start() {
    shell = new Shell(folder, way);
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

    assertThat(shell.run("group list").out()).containsPattern("g +0 +1 +1 +0 +\\S+ +no-member");
    assertThat(json("group describe g").at("/partitions/0/lag").asLong()).isEqualTo(1);
    assertThat(shell.run("group reset g --to offset:1").out()).containsPattern("t +0 +1 +3 +2 ");
    assertThat(shell.run("consume t --group g").lines()).hasSize(2);

    shell.run("group delete g").lines();
    assertThat(shell.run("group describe g").failure()).contains("'g'");
  }

  @Test
  void aLoneNodeIsListedAndCannotBeTakenAway() throws IOException {
    shell.run("topic create t").lines();
    int id = json("node list").get("id").asInt();

    assertThat(shell.run("node list").lines())
        .last()
        .asString()
        .matches(id + " +- +- +up +yes +\\d+ +\\d+ +stores");
    assertThat(shell.run("node drain " + id).failure()).containsIgnoringCase("node " + id);
    assertThat(shell.run("node remove --accept-loss " + id).failure())
        .containsIgnoringCase("node " + id);
    assertThat(shell.run("node resume 99").failure()).contains("99");
  }

  @Test
  void compactionSaysWhatTheMinimumLagHeldBack() {
    shell.run("topic create t --compact --config min.compaction.lag.ms=3600000").lines();
    shell.pipe("k,v\na,1\na,2\n", "produce t --key k").lines();

    assertThat(shell.run("compact t").out()).contains("min.compaction.lag.ms: 2 records");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b+c/d?e#f%2F", "..", "é$1"})
  void anyNameReachesTheEngineAsItIs(String name) {
    shell.run("topic create t").lines();

    assertThat(shell.run("group describe", name).failure()).contains("'" + name + "'");
  }

  private JsonNode json(String command) throws IOException {
    return new ObjectMapper().readTree(shell.run(command + " --json").lines().get(0));
  }
}
