package dev.suvanto.server.cli;

import dev.suvanto.server.api.TableQuery;
import dev.suvanto.server.endpoint.Endpoint;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "table",
    description = {
      "Prints the latest value of each key, or of one.",
      "The output is JSON Lines with key and value, sorted by key."
    })
final class TableCommand implements Commands.Action {
  @Mixin Where where;
  @Mixin TimeOption time;

  @Parameters(index = "0", paramLabel = "TOPIC", description = "The topic to read.")
  String name;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "KEY",
      description = "The only key to print. If it has no value, the command fails.")
  @Nullable String key;

  @Option(
      names = "--as-of",
      paramLabel = "TIME",
      description = "Counts only records with timestamps up to and including this time.")
  @Nullable String asOf;

  @Override
  public void run(Console console) {
    Instant until = asOf == null ? null : time.parse("--as-of", asOf);
    try (Endpoint engine = where.openTopic(console, name)) {
      if (!console.prints(engine.printTable(name, new TableQuery(key, until), console.results()))) {
        throw new CommandFailure("Interrupted.");
      }
    }
  }
}
