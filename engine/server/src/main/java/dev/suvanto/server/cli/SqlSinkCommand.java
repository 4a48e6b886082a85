package dev.suvanto.server.cli;

import dev.suvanto.server.endpoint.Endpoint;
import dev.suvanto.server.output.Messages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sink",
    description = {
      "Writes a topic's JSON objects or Kryo records to a table, exactly once.",
      "It goes on from where the table has got to, until it is interrupted."
    })
final class SqlSinkCommand implements Commands.Action {
  @Mixin Where where;
  @Mixin ConnectorRun connector;

  @Parameters(paramLabel = "TOPIC", description = "The topic.")
  String topic;

  @Option(
      names = "--key-column",
      paramLabel = "C",
      description = "Upserts by this column, and deletes at a tombstone. It can be repeated.")
  List<String> keyColumns = new ArrayList<>();

  @Option(
      names = "--key-format",
      paramLabel = "FORMAT",
      description = "How keys are stored: text (the default), bytes, int32, int64 or uuid.")
  String keyFormat = "text";

  @Option(
      names = "--keep-column",
      paramLabel = "C",
      description = "A column that an upsert leaves as it is. It can be repeated.")
  List<String> keptColumns = new ArrayList<>();

  @Option(names = "--create-table", description = "Creates the table if it is missing.")
  boolean createTable;

  @Option(names = "--add-columns", description = "Adds a column for a field that has none.")
  boolean addColumns;

  @Option(names = "--ignore-unknown-fields", description = "Leaves out a field with no column.")
  boolean ignoreUnknownFields;

  @Option(names = "--null-text", paramLabel = "TEXT", description = "Stands for null, such as NA.")
  @Nullable String nullText;

  @Option(
      names = "--on-error",
      paramLabel = "POLICY",
      description = "At a record that is refused: fail (the default), stop its partition, or skip.")
  String onError = "fail";

  @Option(
      names = "--dead-letter-topic",
      paramLabel = "TOPIC",
      description = "Sends records that are refused there, and goes on.")
  @Nullable String deadLetterTopic;

  @Option(
      names = "--skip-deleted",
      description = "Goes on if records were deleted before the table got them.")
  boolean skipDeleted;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Names the connector. Instances of one name share the work.")
  @Nullable String name;

  @Override
  public void run(Console console) {
    var settings = new HashMap<String, Object>();
    settings.put("kind", "sink");
    settings.put("topic", topic);
    settings.put("key-column", keyColumns);
    settings.put("key-format", keyFormat);
    settings.put("keep-column", keptColumns);
    settings.put("create-table", createTable);
    settings.put("add-columns", addColumns);
    settings.put("ignore-unknown-fields", ignoreUnknownFields);
    settings.put("on-error", onError);
    settings.put("skip-deleted", skipDeleted);
    settings.compute("name", (key, none) -> name);
    settings.compute("null-text", (key, none) -> nullText);
    settings.compute("dead-letter-topic", (key, none) -> deadLetterTopic);
    try (Endpoint engine = where.openTopic(console, topic)) {
      var status = connector.run(console, engine, settings);
      console
          .results()
          .line(
              "Wrote %s of '%s' to table '%s'."
                  .formatted(Messages.count(status.records(), "record"), topic, status.table()));
    }
  }
}
