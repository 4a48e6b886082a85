package dev.suvanto.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.Suvanto;
import dev.suvanto.Table;
import dev.suvanto.TableView;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.server.output.EntryLines;
import dev.suvanto.server.output.Shown;
import dev.suvanto.server.output.ValueViewer;
import java.time.Instant;
import java.util.Optional;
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
    var lines = new EntryLines(console.results());
    try (Suvanto engine = where.openTopic(console, name);
        Table<byte[], Shown> table =
            engine.table(TopicSpec.of(name, Codec.bytes(), new ValueViewer()))) {
      if (key == null) {
        TableView<byte[], Shown> view =
            until == null ? console.await(table.ready()) : console.await(table.asOf(until));
        view.scan()
            .forEachOrdered(
                row -> {
                  console.failIfInterrupted();
                  lines.write(row.key(), row.value());
                });
        return;
      }
      byte[] bytes = key.getBytes(UTF_8);
      Optional<Shown> value =
          until == null
              ? console.await(table.ready()).get(bytes)
              : console.await(table.getAsOf(bytes, until));
      if (value.isEmpty()) {
        throw new CommandFailure(
            "Key '%s' has no value in topic '%s'%s."
                .formatted(key, name, until == null ? "" : " as of " + until));
      }
      lines.write(bytes, value.get());
    }
  }
}
