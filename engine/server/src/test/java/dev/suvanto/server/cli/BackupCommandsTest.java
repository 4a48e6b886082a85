package dev.suvanto.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.server.cli.Shell.Ran;
import dev.suvanto.server.cli.Shell.Way;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BackupCommandsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Way.class)
  void backupsAreTakenListedCheckedPrunedAndRestored(Way way) throws IOException {
    var backups = folder.resolve("backups");
    var config = folder.resolve("server.conf");
    Files.writeString(config, "suvanto.backup.directory = \"" + backups + "\"");
    try (var shell = new Shell(folder, way, "--config", config.toString())) {
      var place = way == Way.DATA ? backups.toString() : String.join(" ", shell.where());
      var take = way == Way.DATA ? "backup " + backups : "backup";
      shell.run("topic create notes").lines();
      shell.pipe("one\n", "produce notes --format lines").lines();
      assertThat(shell.run(take).lines()).singleElement().asString().startsWith("Took backup 1 of");
      shell.pipe("two\n", "produce notes --format lines").lines();
      assertThat(shell.run(take, "--json").out()).contains("\"number\":2", "\"topics\":1");

      assertThat(run("backup list " + place).lines()).hasSize(3);
      assertThat(run("backup verify " + place).out()).endsWith("Whole: backups 1, 2.\n");
      assertThat(restored(backups, "first --number 1")).contains("one").doesNotContain("two");
      assertThat(run("backup prune --keep 0 " + place).failure()).contains("At least one");
      assertThat(run("backup prune --keep 1 " + place).lines())
          .containsExactly("Removed backup 1.");
      assertThat(restored(backups, "second")).contains("one", "two");
      assertThat(run("restore " + backups + " --data " + shell.data()).failure())
          .contains("not an empty directory");

      var piece = backups.resolve("0000000002-0000000001.piece");
      Files.writeString(piece, "damaged");
      var check = run("backup verify " + place);
      assertThat(check.status()).isOne();
      assertThat(check.out()).contains("Damaged notes-0, in backup 2", piece.toString());
    }
  }

  @Test
  void aCallerCannotChooseWhereAServerWrites() throws IOException, InterruptedException {
    var wanted = folder.resolve("elsewhere");
    try (var shell = new Shell(folder, Way.SERVER)) {
      var named = shell.run("backup " + wanted);
      var request =
          HttpRequest.newBuilder(shell.server().url().resolve("/v1/backups"))
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString("{\"directory\":\"" + wanted + "\"}"));
      var answer =
          HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());

      assertThat(named.status()).isEqualTo(2);
      assertThat(named.err()).contains("takes no path from a caller");
      assertThat(answer.statusCode()).isEqualTo(400);
      assertThat(shell.run("backup").failure()).contains("suvanto.backup.directory");
      assertThat(wanted).doesNotExist();
    }
  }

  private String restored(Path backups, String nameAndOptions) {
    var data = " --data " + folder + "/";
    assertThat(run("restore " + backups + data + nameAndOptions).out()).startsWith("Restored");
    return run("consume notes" + data + nameAndOptions.split(" ", -1)[0]).out();
  }

  private static Ran run(String words) {
    return Shell.exec("", words);
  }
}
