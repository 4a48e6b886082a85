package dev.suvanto.server.cli;

import static dev.suvanto.server.output.Messages.count;

import dev.suvanto.admin.TopicDescription;
import dev.suvanto.admin.TopicSummary;
import dev.suvanto.server.api.AdminCall;
import dev.suvanto.server.endpoint.Endpoint;
import dev.suvanto.server.output.TopicReports;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "topic",
    description = "Creates, lists, describes, alters and deletes topics.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      TopicCommands.Create.class,
      TopicCommands.ListAll.class,
      TopicCommands.Describe.class,
      TopicCommands.Alter.class,
      TopicCommands.Delete.class
    })
final class TopicCommands {
  private TopicCommands() {}

  /** The options that state settings. */
  static final class Settings {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(names = "--replicas", paramLabel = "N", description = "How many copies to keep.")
    @Nullable Integer replicas;

    @Option(
        names = "--compact",
        description = "Keeps the latest value of each key, and in time drops the rest.")
    boolean compact;

    @Option(
        names = "--config",
        paramLabel = "K=V",
        description = "A setting, such as retention.ms=60000. 'topic describe' lists them all.")
    Map<String, String> config = new LinkedHashMap<>();

    Map<String, String> stated() {
      var all = new LinkedHashMap<>(config);
      if (compact && !all.computeIfAbsent("cleanup.policy", k -> "compact").contains("compact")) {
        throw contradiction("--compact", "cleanup.policy");
      }
      String copies = String.valueOf(replicas);
      if (replicas != null && !all.computeIfAbsent("replicas", k -> copies).equals(copies)) {
        throw contradiction("--replicas", "replicas");
      }
      return all;
    }

    private ParameterException contradiction(String option, String setting) {
      return new ParameterException(
          command.commandLine(),
          "%s contradicts --config %s=%s.".formatted(option, setting, config.get(setting)));
    }
  }

  @Command(name = "create", description = "Creates a topic, and the data directory if need be.")
  static final class Create implements Commands.Action {
    @Mixin Where where;
    @Mixin Settings settings;

    @Parameters(paramLabel = "NAME", description = "The new topic's name.")
    String name;

    @Option(names = "--partitions", paramLabel = "N", description = "By default 1.")
    int partitions = 1;

    @Override
    public void run(Console console) {
      Map<String, String> stated = settings.stated();
      try (Endpoint engine = where.openOrCreate(console)) {
        console.await(
            engine.call(AdminCall.CREATE_TOPIC, name, new AdminCall.NewTopic(partitions, stated)));
        console
            .results()
            .line("Created topic '%s' with %s.".formatted(name, count(partitions, "partition")));
      }
    }
  }

  @Command(name = "list", description = "Lists the topics.")
  static final class ListAll extends EngineCommand {
    @Mixin JsonOption json;

    @Override
    void run(Endpoint engine, Console console) {
      List<TopicSummary> topics = console.await(engine.call(AdminCall.LIST_TOPICS)).topics();
      json.print(console, topics, () -> TopicReports.topics(topics, console.results()));
    }
  }

  @Command(name = "describe", description = "Shows a topic's partitions and settings.")
  static final class Describe extends EngineCommand {
    @Mixin JsonOption json;

    @Parameters(paramLabel = "NAME", description = "The topic.")
    String name;

    @Override
    void run(Endpoint engine, Console console) {
      TopicDescription topic = console.await(engine.call(AdminCall.DESCRIBE_TOPIC, name));
      json.print(console, List.of(topic), () -> TopicReports.topic(topic, console.results()));
    }
  }

  @Command(name = "alter", description = "Changes a topic's settings, or adds partitions.")
  static final class Alter implements Commands.Action {
    @Spec CommandSpec command;
    @Mixin Where where;
    @Mixin Settings settings;

    @Parameters(paramLabel = "NAME", description = "The topic.")
    String name;

    @Option(names = "--reset", paramLabel = "K", description = "Returns a setting to its default.")
    Set<String> reset = new LinkedHashSet<>();

    @Option(names = "--partitions", paramLabel = "N", description = "Grows to this many in all.")
    @Nullable Integer partitions;

    @Option(
        names = "--force",
        description = "Adds partitions although keys then move away from their earlier records.")
    boolean force;

    @Override
    public void run(Console console) {
      Map<String, String> stated = settings.stated();
      // Together they would be two changes, of which one could be made and the other refused.
      if ((partitions == null) == (stated.isEmpty() && reset.isEmpty())) {
        throw new ParameterException(
            command.commandLine(),
            "Give either --partitions, or any of --config, --reset, --compact and --replicas.");
      }
      try (Endpoint engine = where.open(console)) {
        TopicSummary topic =
            console.await(
                partitions == null
                    ? engine.call(
                        AdminCall.ALTER_TOPIC, name, new AdminCall.Alteration(stated, reset))
                    : engine.call(
                        AdminCall.ADD_PARTITIONS, name, new AdminCall.Growth(partitions, force)));
        TopicReports.topics(List.of(topic), console.results());
      }
    }
  }

  @Command(name = "delete", description = "Deletes a topic and its records for good.")
  static final class Delete extends EngineCommand {

    @Parameters(paramLabel = "NAME", description = "The topic.")
    String name;

    @Override
    void run(Endpoint engine, Console console) {
      console.await(engine.call(AdminCall.DELETE_TOPIC, name));
      console.results().line("Deleted topic '" + name + "'.");
    }
  }
}
