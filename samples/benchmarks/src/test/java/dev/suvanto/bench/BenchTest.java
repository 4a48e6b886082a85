package dev.suvanto.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.suvanto.bench.harness.Workload;
import dev.suvanto.bench.pipeline.Operations;
import dev.suvanto.bench.survey.Survey;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BenchTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  /** Of the pipelines, only the first. They and the survey have tests of their own. */
  static Stream<String> workloads() {
    return Workloads.ALL.stream()
        .filter(workload -> Operations.ALL.indexOf(workload) <= 0)
        .filter(workload -> !Survey.ALL.contains(workload))
        .map(Workload::name);
  }

  /** Keeps each workload and its own result check working. The figures mean nothing here. */
  @Tag("integration")
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  @ParameterizedTest
  @MethodSource("workloads")
  void runsBothSidesAtATinySize(String workload, @TempDir Path scratch) throws Exception {
    // Under root, PostgreSQL runs as another user, who must be able to enter.
    Files.setPosixFilePermissions(scratch, PosixFilePermissions.fromString("rwx--x--x"));

    int status = run(workload, "--json", "--effort=tiny", "--scratch=" + scratch);

    assertThat(status).as(err.toString()).isZero();
    var row = new ObjectMapper().readTree(out.toString());
    assertThat(row.fieldNames())
        .toIterable()
        .containsExactly("workload", "unit", "suvanto", "peer", "advantage");
    assertThat(row.get("workload").asText()).isEqualTo(workload);
    assertThat(row.get("peer").asDouble()).isPositive();
    assertThat(scratch).isEmptyDirectory();
  }

  @Test
  void anUnknownWorkloadIsWrongUsage() {
    assertThat(run("produce-tape")).isEqualTo(2);
    assertThat(err.toString()).contains("no workload 'produce-tape'", "produce-disk");
  }

  private int run(String... arguments) {
    return Bench.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(arguments);
  }
}
