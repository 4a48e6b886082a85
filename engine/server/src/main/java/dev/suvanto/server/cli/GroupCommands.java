package dev.suvanto.server.cli;

import dev.suvanto.Start;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.admin.GroupSummary;
import dev.suvanto.server.api.AdminCall;
import dev.suvanto.server.endpoint.Endpoint;
import dev.suvanto.server.output.GroupReports;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "group",
    description = "Lists, describes, resets and deletes consumer groups.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      GroupCommands.ListAll.class,
      GroupCommands.Describe.class,
      GroupCommands.Reset.class,
      GroupCommands.Delete.class
    })
final class GroupCommands {
  private GroupCommands() {}

  @Command(name = "list", description = "Lists the groups with their lag and their worst wait.")
  static final class ListAll extends EngineCommand {
    @Mixin JsonOption json;

    @Override
    void run(Endpoint engine, Console console) {
      List<GroupSummary> groups = console.await(engine.call(AdminCall.LIST_GROUPS)).groups();
      json.print(console, groups, () -> GroupReports.groups(groups, console.results()));
    }
  }

  @Command(
      name = "describe",
      description = "Shows a group's positions, lag and members, and what each partition waits on.")
  static final class Describe extends EngineCommand {
    @Mixin JsonOption json;

    @Parameters(paramLabel = "GROUP", description = "The group.")
    String name;

    @Override
    void run(Endpoint engine, Console console) {
      GroupDescription group = console.await(engine.call(AdminCall.DESCRIBE_GROUP, name));
      json.print(console, List.of(group), () -> GroupReports.group(group, console.results()));
    }
  }

  @Command(name = "reset", description = "Moves a group that has no members.")
  static final class Reset implements Commands.Action {
    @Mixin Where where;
    @Mixin TimeOption time;

    @Parameters(paramLabel = "GROUP", description = "The group.")
    String name;

    @Option(
        names = "--to",
        required = true,
        paramLabel = "PLACE",
        description = "oldest, newest, offset:N or a time.")
    String to;

    @Option(
        names = "--topic",
        paramLabel = "TOPIC",
        description = "Moves it in this topic only, and creates it if it is new.")
    @Nullable String topic;

    @Override
    public void run(Console console) {
      Start start = time.place("--to", to);
      try (Endpoint engine = where.open(console)) {
        GroupReports.group(
            console.await(
                engine.call(AdminCall.RESET_GROUP, name, new AdminCall.Move(topic, start))),
            console.results());
      }
    }
  }

  @Command(name = "delete", description = "Forgets a group that has no members, and its positions.")
  static final class Delete extends EngineCommand {

    @Parameters(paramLabel = "GROUP", description = "The group.")
    String name;

    @Override
    void run(Endpoint engine, Console console) {
      console.await(engine.call(AdminCall.DELETE_GROUP, name));
      console.results().line("Deleted group '" + name + "'.");
    }
  }
}
