package dev.suvanto.server.cli;

import dev.suvanto.server.api.ConnectorCalls;
import dev.suvanto.server.endpoint.Endpoint;
import dev.suvanto.server.output.Messages;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "capture",
    description = {
      "Copies a table into a topic and then follows its changes, until it is interrupted.",
      "The database keeps its WAL for the next run, until 'sql remove-capture'."
    })
final class SqlCaptureCommand implements Commands.Action {
  @Mixin Where where;
  @Mixin ConnectorRun connector;

  @Parameters(paramLabel = "TOPIC", description = "The topic, which is created if it is missing.")
  String topic;

  @Option(names = "--partitions", paramLabel = "N", description = "For a new topic. By default 1.")
  @Nullable Integer partitions;

  @Override
  public void run(Console console) {
    var settings = new HashMap<String, Object>(Map.of("kind", "capture", "topic", topic));
    settings.compute("partitions", (key, none) -> partitions);
    try (Endpoint engine = where.openOrCreate(console)) {
      var status = connector.run(console, engine, settings);
      console
          .results()
          .line(
              "Captured %s of table '%s' into '%s'."
                  .formatted(Messages.count(status.records(), "record"), status.table(), topic));
      console
          .messages()
          .say(
              "The database keeps its WAL for the next run. If there is none, run 'suvanto sql remove-capture %s'."
                  .formatted(topic));
    }
  }

  @Command(
      name = "remove-capture",
      description = "Drops a stopped capture's slot, publication and position. The topic stays.")
  static final class Remove implements Commands.Action {
    @Mixin Where where;

    @Parameters(paramLabel = "TOPIC", description = "The topic that it captures into.")
    String topic;

    @Option(
        names = "--url",
        required = true,
        paramLabel = "JDBC",
        description = "The database, as for 'sql capture'.")
    String url;

    @Override
    public void run(Console console) {
      var settings = new HashMap<String, Object>(Map.of("url", url));
      settings.compute("password", (key, none) -> System.getenv("SUVANTO_SQL_PASSWORD"));
      var database = new ConnectorCalls.Definition(settings);
      try (Endpoint engine = where.open(console)) {
        var removed = console.await(engine.call(ConnectorCalls.REMOVE_CAPTURE, topic, database));
        var outcome =
            removed.found()
                ? "Removed the capture into '%s', with its slot and publication."
                : "The database has no slot or publication of a capture into '%s'.";
        console.results().line(outcome.formatted(topic));
      }
    }
  }
}
