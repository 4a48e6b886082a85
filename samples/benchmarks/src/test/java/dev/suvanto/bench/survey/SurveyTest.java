package dev.suvanto.bench.survey;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.bench.harness.Method;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Keeps each row and its result check working. The figures mean nothing. */
@Tag("integration")
class SurveyTest {
  @Test
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void bothSidesOfEveryRowGiveTheExpectedResult(@TempDir Path scratch) throws Exception {
    System.setProperty("suvanto-launcher", "../../bin/suvanto");
    var method = new Method(Method.Effort.TINY, scratch, new PrintWriter(Writer.nullWriter()));
    try {
      for (var row : Survey.ALL) {
        assertThat(row.suvanto(method)).as(row.name()).isPositive();
        assertThat(row.peer(method)).as(row.name()).isPositive();
      }
    } finally {
      Survey.stopBroker();
    }
  }
}
