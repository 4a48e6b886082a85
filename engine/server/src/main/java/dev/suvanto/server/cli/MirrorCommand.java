package dev.suvanto.server.cli;

import static dev.suvanto.server.output.Messages.count;

import dev.suvanto.mirror.MirrorStatus;
import dev.suvanto.server.api.MirrorCalls;
import dev.suvanto.server.endpoint.Endpoint;
import dev.suvanto.server.output.Reports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
    name = "mirror",
    description = {
      "Copies topics and groups' positions from Kafka, or from another cluster.",
      "It goes on from where it last stopped, until it is interrupted."
    })
final class MirrorCommand implements Commands.Action {
  private static final long POLL_MS = 100;

  @Mixin Where where;
  @Mixin JsonOption json;

  @Parameters(
      paramLabel = "TOPIC",
      description = "A topic. * stands for any characters, and !TOPIC leaves some out.")
  List<String> topics = new ArrayList<>();

  @Option(names = "--from", paramLabel = "HOST:PORT", description = "The source's brokers.")
  @Nullable String from;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The name under which progress is kept; 'default' if not given.")
  @Nullable String name;

  @Option(
      names = "--group",
      paramLabel = "G",
      description = "Carries only these groups over, chosen as topics are. '!*' is none.")
  @Nullable List<String> groups;

  @Option(
      names = "--client-config",
      paramLabel = "FILE",
      description = "Properties for Kafka's client, such as those of TLS and SASL.")
  @Nullable Path clientConfig;

  @Option(
      names = "--skip-deleted",
      description = "Goes on if the source's retention has deleted records not yet copied.")
  boolean skipDeleted;

  @Option(names = "--once", description = "Ends when it has caught up.")
  boolean once;

  @Option(names = "--status", description = "Instead, shows the mirrors of all nodes, with lag.")
  boolean status;

  @Option(names = "--stop", paramLabel = "NAME", description = "Instead, stops one on the server.")
  @Nullable String stop;

  @Override
  public void run(Console console) {
    if (status || stop != null) {
      inspect(console);
      return;
    }
    if (from == null || topics.isEmpty()) {
      throw usage("Give --from HOST:PORT and at least one topic, or '*' for all.");
    }
    var definition =
        new MirrorCalls.Definition(from, topics, name, groups, client(), skipDeleted, once);
    try (Endpoint engine = where.openOrCreate(console)) {
      var begun = console.await(engine.call(MirrorCalls.START, "", definition));
      var end = follow(console, engine, begun.name());
      if (end.state() == MirrorStatus.State.FAILED) {
        throw new CommandFailure(end.problem().orElseThrow());
      }
      if (once && console.interrupted().isDone()) {
        throw new CommandFailure("Interrupted. Run the command again to go on from there.");
      }
      var copied = "Copied " + count(end.records(), "record") + ".";
      json.print(console, List.of(end), () -> console.results().line(copied));
    }
  }

  private void inspect(Console console) {
    if (where.server == null || from != null || !topics.isEmpty()) {
      throw usage("--status and --stop take --server URL, and no source or topic.");
    }
    try (Endpoint engine = where.open(console)) {
      var mirrors =
          stop == null
              ? console.await(engine.call(MirrorCalls.LIST, "")).mirrors()
              : List.of(console.await(engine.call(MirrorCalls.STOP, stop)));
      json.print(console, mirrors, () -> Reports.mirrors(mirrors, console.results()));
    }
  }

  private static MirrorStatus follow(Console console, Endpoint engine, String name) {
    Optional<String> told = Optional.empty();
    long records = 0;
    while (console.finishes(
        new CompletableFuture<Boolean>().completeOnTimeout(true, POLL_MS, TimeUnit.MILLISECONDS))) {
      var now = engine.call(MirrorCalls.STATUS, name).toCompletableFuture().join();
      if (now.state().hasEnded()) {
        return now;
      }
      var waiting =
          now.state() == MirrorStatus.State.STANDBY
              ? Optional.of("Another instance of this mirror is copying.")
              : now.problem();
      if (!waiting.equals(told)) {
        told = waiting;
        console.messages().say(told.map(why -> "Waiting: " + why).orElse("Running again."));
      }
      if (now.records() > records) {
        records = now.records();
        var doing = "Lag %,d. Copied".formatted(now.lag().orElse(0));
        console.messages().progress(doing, records, 0, 0);
      }
    }
    return engine.call(MirrorCalls.STOP, name).toCompletableFuture().join();
  }

  private Map<String, String> client() {
    var configs = new HashMap<String, String>();
    if (clientConfig != null) {
      var properties = new Properties();
      try (var text = Files.newBufferedReader(clientConfig)) {
        properties.load(text);
      } catch (IOException | IllegalArgumentException e) {
        throw new CommandFailure(
            "Cannot read %s as a file of properties in UTF-8. Check --client-config."
                .formatted(clientConfig));
      }
      properties.forEach((config, value) -> configs.put(config.toString(), value.toString()));
    }
    return configs;
  }

  private ParameterException usage(String message) {
    return new ParameterException(where.command.commandLine(), message);
  }
}
