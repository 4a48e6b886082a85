package dev.suvanto.server.cli;

import dev.suvanto.server.output.Results.UnwritableException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Chooses and runs a command, and turns its end into an exit status and at most one message. */
@Command(
    name = "suvanto",
    description = "An in-memory streaming engine with durable snapshots.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      TopicCommands.class,
      ProduceCommand.class,
      ConsumeCommand.class,
      TableCommand.class,
      CompactCommand.class,
      GroupCommands.class,
      TransactionCommands.class,
      NodeCommands.class,
      UserCommands.class,
      AclCommands.class,
      SqlCommands.class,
      MirrorCommand.class,
      VerifyCommand.class,
      BackupCommands.class,
      RestoreCommand.class,
      ServerCommand.class
    },
    footer = {
      "  demo     Runs a small shop's clicks through the engine, with no set-up.",
      "  sample   Runs a sample program.",
      "  bench    Measures Suvanto beside Kafka.",
      "",
      "Example:",
      "  suvanto topic create people --data shop --compact",
      "  suvanto produce people people.csv --data shop --key id",
      "  suvanto table people --data shop",
      "",
      "Exit status: 0 on success, 1 on a failure, 2 on wrong usage."
    })
final class Commands {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  /** A command whose options have been read into it. It reports failure by throwing. */
  interface Action {
    void run(Console console);
  }

  private Commands() {}

  static int run(Console console, String... args) {
    try {
      try {
        dispatch(console, args);
      } finally {
        console.messages().clearProgress();
        console.results().flush();
      }
      return ExitCode.OK;
    } catch (ParameterException e) {
      explainUsage(console, e);
      return ExitCode.USAGE;
    } catch (RuntimeException | OutOfMemoryError e) {
      return explainFailure(console, e);
    }
  }

  private static void dispatch(Console console, String[] args) {
    ParseResult parsed =
        new CommandLine(new Commands())
            .setExpandAtFiles(false) // A key may start with @.
            .setCaseInsensitiveEnumValuesAllowed(true)
            .parseArgs(args);
    List<CommandLine> path = parsed.asCommandLineList();
    CommandLine chosen = path.get(path.size() - 1);
    if (path.stream().anyMatch(CommandLine::isUsageHelpRequested)) {
      chosen.getUsageMessage(Ansi.OFF).lines().forEach(console.results()::line);
    } else if (chosen.getCommand() instanceof Action action) {
      action.run(console);
    } else {
      throw new ParameterException(chosen, "A command is missing.");
    }
  }

  private static void explainUsage(Console console, ParameterException e) {
    CommandLine command = e.getCommandLine();
    console.messages().say("suvanto: " + e.getMessage());
    if (e instanceof UnmatchedArgumentException unmatched
        && !unmatched.getSuggestions().isEmpty()) {
      console.messages().say("Did you mean " + unmatched.getSuggestions().get(0) + "?");
    }
    if (command.getSubcommands().isEmpty() || e instanceof UnmatchedArgumentException) {
      console.messages().say("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    } else {
      command.getUsageMessage(Ansi.OFF).lines().forEach(console.messages()::say);
    }
  }

  private static int explainFailure(Console console, Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof UnwritableException unwritable) {
        if (unwritable.pipeClosed()) {
          return ExitCode.OK;
        }
        console.messages().say("suvanto: Cannot write the results: " + cause.getMessage() + ".");
        return ExitCode.SOFTWARE;
      }
    }
    console.messages().say("suvanto: " + CommandFailure.explain(failure));
    return ExitCode.SOFTWARE;
  }
}
