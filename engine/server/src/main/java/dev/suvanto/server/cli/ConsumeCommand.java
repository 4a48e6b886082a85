package dev.suvanto.server.cli;

import dev.suvanto.Start;
import dev.suvanto.server.api.RecordQuery;
import dev.suvanto.server.endpoint.Endpoint;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "consume",
    description = {
      "Prints a topic's records as JSON Lines.",
      "Each has partition, offset, timestamp, key and value, and headers if it has any."
    })
final class ConsumeCommand implements Commands.Action {
  @Spec CommandSpec command;
  @Mixin Where where;
  @Mixin TimeOption time;

  @Parameters(paramLabel = "TOPIC", description = "The topic to read.")
  String name;

  @Option(
      names = "--group",
      paramLabel = "GROUP",
      description = "Goes on from where this group left off, and commits what was printed.")
  @Nullable String group;

  @Option(names = "--max", paramLabel = "N", description = "Stops after this many records.")
  @Nullable Long max;

  @Option(names = "--follow", description = "Waits for more at the log's end, until Ctrl-C.")
  boolean follow;

  @Option(
      names = "--from",
      paramLabel = "PLACE",
      defaultValue = "oldest",
      description =
          "Starts at oldest (the default), newest, offset:N or a time. A group heeds this only"
              + " where it has no position yet.")
  String from;

  @Override
  public void run(Console console) {
    if (max != null && max < 0) {
      throw new ParameterException(command.commandLine(), "--max cannot be negative.");
    }
    Start start = time.place("--from", from);
    try (Endpoint engine = where.openTopic(console, name)) {
      if (max != null && max == 0) {
        return;
      }
      var query = new RecordQuery(group, start, max, follow);
      if (!console.prints(engine.printRecords(name, query, console.results())) && !follow) {
        throw new CommandFailure("Interrupted before the end of the topic.");
      }
    }
  }
}
