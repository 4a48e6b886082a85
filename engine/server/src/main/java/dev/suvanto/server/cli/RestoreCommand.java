package dev.suvanto.server.cli;

import dev.suvanto.admin.Backups;
import dev.suvanto.server.output.BackupReports;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description = {
      "Makes a new data directory of a backup, and checks every byte on the way.",
      "It is that of a lone node, which can found a cluster."
    })
final class RestoreCommand implements Commands.Action {
  @Parameters(paramLabel = "BACKUPS", description = "The directory of backups.")
  Path backups = Path.of("");

  @Option(
      names = "--data",
      required = true,
      paramLabel = "DIR",
      description = "The data directory to make, which must be missing or empty.")
  Path directory = Path.of("");

  @Option(names = "--number", paramLabel = "N", description = "Which backup. Default: the newest.")
  @Nullable Integer number;

  @Mixin JsonOption json;

  @Override
  public void run(Console console) {
    var backup =
        number == null
            ? Backups.restore(backups, directory)
            : Backups.restore(backups, number, directory);
    json.print(console, List.of(backup), () -> BackupReports.restored(backup, console.results()));
    for (var topic : backup.needReplicas()) {
      console
          .messages()
          .say(
              "Topic '%s' serves nobody until more nodes have joined, or its min.insync.replicas is set to 1."
                  .formatted(topic));
    }
  }
}
