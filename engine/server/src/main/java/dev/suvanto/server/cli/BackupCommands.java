package dev.suvanto.server.cli;

import dev.suvanto.server.output.BackupReports;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "backup",
    description = {
      "Adds a backup of a whole engine or cluster to a directory, and copies only what is new."
    },
    subcommands = {
      BackupCommands.ListAll.class,
      BackupCommands.Verify.class,
      BackupCommands.Prune.class
    },
    footer = {
      "",
      "Examples:",
      "  suvanto backup /mnt/backups --data shop",
      "  suvanto backup --server http://127.0.0.1:8080"
    })
final class BackupCommands implements Commands.Action {
  @Mixin BackupPlace place;
  @Mixin JsonOption json;

  @Override
  public void run(Console console) {
    var backup = place.take(console);
    json.print(console, List.of(backup), () -> BackupReports.taken(backup, console.results()));
  }

  @Command(name = "list", description = "Lists the finished backups, the oldest first.")
  static final class ListAll implements Commands.Action {
    @Mixin BackupPlace place;
    @Mixin JsonOption json;

    @Override
    public void run(Console console) {
      var backups = place.list(console);
      json.print(console, backups, () -> BackupReports.list(backups, console.results()));
    }
  }

  @Command(name = "verify", description = "Checks every byte of the backups, and fails on damage.")
  static final class Verify implements Commands.Action {
    @Mixin BackupPlace place;
    @Mixin JsonOption json;

    @Override
    public void run(Console console) {
      var check = place.verify(console);
      json.print(console, List.of(check), () -> BackupReports.check(check, console.results()));
      if (!check.sound()) {
        throw new CommandFailure(
            check.damages().isEmpty()
                ? "No backup there was ever finished."
                : "Some backups are damaged. Delete the files named, and the next backup copies those records again.");
      }
    }
  }

  @Command(name = "prune", description = "Removes old backups, and frees their space.")
  static final class Prune implements Commands.Action {
    @Mixin BackupPlace place;

    @Option(
        names = "--keep",
        required = true,
        paramLabel = "N",
        description = "How many of the newest stay.")
    int keep;

    @Override
    public void run(Console console) {
      BackupReports.pruned(place.prune(console, keep), console.results());
    }
  }
}
