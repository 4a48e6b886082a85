package dev.suvanto.server.cli;

import dev.suvanto.admin.Verification;
import dev.suvanto.admin.Verifier;
import dev.suvanto.server.output.Reports;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = {"Checks every stored byte of a data directory.", "Fails if any is damaged."})
final class VerifyCommand implements Commands.Action {
  @Mixin Where where;
  @Mixin JsonOption json;

  @Option(
      names = "--repair",
      description =
          "Sets damaged bytes aside, so that the rest can be used. Their records are lost.")
  boolean repair;

  @Override
  public void run(Console console) {
    Path directory = where.existingDirectory();
    Verification found = repair ? Verifier.repair(directory) : Verifier.verify(directory);
    json.print(console, List.of(found), () -> Reports.verification(found, console.results()));
    if (found.problems().stream().anyMatch(it -> it.state() == Verification.State.UNCHECKED)) {
      throw new CommandFailure(
          "The cold directory is out of reach, so the check is not complete. Mount it and run this again.");
    }
    if (!found.sound()) {
      throw new CommandFailure(
          repair
              ? "Some of the damage cannot be repaired. Restore the directory from a backup."
              : "The directory is damaged, and was not changed. Restore it from a backup, or add"
                  + " --repair to set the damaged bytes aside.");
    }
  }
}
