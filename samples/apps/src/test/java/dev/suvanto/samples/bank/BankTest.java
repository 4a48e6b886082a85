package dev.suvanto.samples.bank;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BankTest {
  @Tag("integration")
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  @ParameterizedTest
  @CsvSource({"1, 3", "3, 2"})
  void theTotalOutlivesKills(int nodes, int kills, @TempDir Path directory) throws Exception {
    check(nodes, kills, directory);
  }

  @Tag("soak")
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  @ParameterizedTest
  @CsvSource({"1, 50", "3, 30"})
  void theTotalOutlivesManyKills(int nodes, int kills, @TempDir Path directory) throws Exception {
    check(nodes, kills, directory);
  }

  private static void check(int nodes, int kills, Path directory) throws Exception {
    var printed = new ByteArrayOutputStream();

    new Bank(new PrintStream(printed, true, UTF_8), directory, nodes).run(kills);

    var lines = printed.toString(UTF_8).lines().toList();
    assertThat(lines).filteredOn(line -> line.contains("SIGKILL")).hasSize(kills);
    assertThat(lines).last().asString().matches(".*adds up to 200.?000 cents\\.");
  }
}
