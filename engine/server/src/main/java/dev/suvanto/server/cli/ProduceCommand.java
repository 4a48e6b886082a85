package dev.suvanto.server.cli;

import dev.suvanto.admin.TopicDescription;
import dev.suvanto.server.api.AdminCall;
import dev.suvanto.server.endpoint.Endpoint;
import dev.suvanto.server.input.Format;
import dev.suvanto.server.input.Layout;
import dev.suvanto.server.input.Times;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "produce",
    description = {
      "Writes CSV, JSON Lines or lines of text to a topic.",
      "A CSV row becomes a JSON object of its cells, as text. A file is checked first, so a bad"
          + " one writes nothing."
    })
final class ProduceCommand implements Commands.Action {
  @Spec CommandSpec command;
  @Mixin Where where;
  @Mixin TimeOption time;

  @Parameters(index = "0", paramLabel = "TOPIC", description = "The topic, which must exist.")
  String name;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "UTF-8 text. Without it, or with -, standard input is read.")
  @Nullable Path file;

  @Option(names = "--key", paramLabel = "FIELD", description = "The field that holds the key.")
  @Nullable String keyField;

  @Option(
      names = "--time",
      paramLabel = "FIELD",
      description = "The field that holds the timestamp. By default it is the time of writing.")
  @Nullable String timeField;

  @Option(
      names = "--format",
      paramLabel = "csv|jsonl|lines",
      description = "By default the file's name tells, or else its content.")
  @Nullable Format format;

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      description = "What separates CSV cells: a character, or tab. By default the content tells.")
  @Nullable String separator;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description = "The line that names the CSV columns. By default the content tells.")
  @Nullable Integer headerLine;

  @Override
  public void run(Console console) {
    Layout layout = layout();
    var feed = new Feed(file, console.in());
    try (Endpoint engine = where.openTopic(console, name)) {
      if (keyField == null
          && isCompacted(console.await(engine.call(AdminCall.DESCRIBE_TOPIC, name)))) {
        throw new CommandFailure(
            "Topic '%s' is compacted, so every record needs a key. Nothing was written. Add --key FIELD."
                .formatted(name));
      }
      new Load(
              console,
              feed,
              layout,
              new Times(time.format),
              name,
              console.await(engine.write(name)))
          .run();
    }
  }

  private static boolean isCompacted(TopicDescription description) {
    return description.topic().settings().getOrDefault("cleanup.policy", "").contains("compact");
  }

  private Layout layout() {
    boolean csvOptions = separator != null || headerLine != null;
    require(
        format != Format.LINES || (keyField == null && timeField == null),
        "Plain lines have no fields, so --key and --time need --format csv or jsonl.");
    require(
        format == null || format == Format.CSV || !csvOptions,
        "--separator and --header-line are for CSV.");
    require(headerLine == null || headerLine >= 1, "--header-line counts from 1.");
    require(time.format == null || timeField != null, "--time-format needs --time FIELD.");
    Format chosen =
        format != null || file == null || csvOptions
            ? format
            : Format.ofName(file.toString()).orElse(null);
    return new Layout(chosen, keyField, timeField, separatorChar(), headerLine);
  }

  private @Nullable Character separatorChar() {
    if (separator == null) {
      return null;
    }
    String text = separator.equals("tab") || separator.equals("\\t") ? "\t" : separator;
    require(
        text.length() == 1 && !"\"\r\n".contains(text),
        "--separator takes tab, or one character that is no quote or line end.");
    return text.charAt(0);
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new ParameterException(command.commandLine(), otherwise);
    }
  }
}
