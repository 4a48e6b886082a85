package dev.suvanto.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColdCommandsTest {
  @TempDir Path folder;

  @Test
  void aServerMovesSegmentsAndOfflineCommandsFindThemOrSayWhyNot() throws IOException {
    Path data = folder.resolve("data");
    Path cold = folder.resolve("cold");
    assertThat(Shell.exec("", "server --data " + data + " --cold " + cold).failure())
        .contains(cold.toString(), "Mount or create it");
    Files.createDirectory(cold);
    try (var server = new RunningServer(data, "--cold", cold.toString()).ready()) {
      String where = " --server " + server.url();
      Shell.exec(
              "",
              "topic create t --partitions 1 --config cold.after.ms=0 --config segment.ms=1"
                  + where)
          .lines();
      Shell.exec("k,v\na,archived\n", "produce t --key k" + where).lines();
      await()
          .untilAsserted(
              () ->
                  assertThat(Shell.exec("", "topic describe t" + where).out())
                      .containsPattern("BYTES +COLD\\R.* ([1-9]\\d*) +\\1\\R"));
    }
    String offline = " --data " + data;
    assertThat(Shell.exec("", "consume t" + offline).out()).contains("archived");

    Path away = Files.move(cold, folder.resolve("away"));
    assertThat(Shell.exec("", "consume t" + offline).failure())
        .contains(cold.toString(), "does not exist");
    var repair = Shell.exec("", "verify --repair" + offline);
    assertThat(repair.status()).isNotZero();
    assertThat(repair.out())
        .contains("Could not check t-0", "does not exist")
        .doesNotContain("Damaged");
    assertThat(repair.err()).contains("cold directory").doesNotContain("backup");

    Files.move(away, cold);
    assertThat(Shell.exec("", "verify" + offline).status()).isZero();
  }
}
