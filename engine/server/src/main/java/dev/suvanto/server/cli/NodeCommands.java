package dev.suvanto.server.cli;

import dev.suvanto.admin.NodeDescription;
import dev.suvanto.server.api.AdminCall;
import dev.suvanto.server.endpoint.Endpoint;
import dev.suvanto.server.output.Reports;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "node",
    description = "Lists, drains and removes the nodes of a cluster.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      NodeCommands.ListAll.class,
      NodeCommands.Drain.class,
      NodeCommands.Resume.class,
      NodeCommands.Remove.class
    })
final class NodeCommands {
  private NodeCommands() {}

  @Command(name = "list", description = "Lists the nodes, and what each holds.")
  static final class ListAll extends EngineCommand {
    @Mixin JsonOption json;

    @Override
    void run(Endpoint engine, Console console) {
      List<NodeDescription> nodes = console.await(engine.call(AdminCall.LIST_NODES)).nodes();
      json.print(console, nodes, () -> Reports.nodes(nodes, console.results()));
    }
  }

  @Command(name = "drain", description = "Starts moving a node's replicas to other nodes.")
  static final class Drain extends EngineCommand {

    @Parameters(paramLabel = "ID", description = "The node.")
    int id;

    @Override
    void run(Endpoint engine, Console console) {
      console.await(engine.call(AdminCall.DRAIN_NODE, Integer.toString(id)));
      console
          .results()
          .line(
              "Draining node "
                  + id
                  + ". Keep it running until 'suvanto node list' shows it drained.");
    }
  }

  @Command(name = "resume", description = "Ends a drain, so that the node takes replicas again.")
  static final class Resume extends EngineCommand {

    @Parameters(paramLabel = "ID", description = "The node.")
    int id;

    @Override
    void run(Endpoint engine, Console console) {
      console.await(engine.call(AdminCall.RESUME_NODE, Integer.toString(id)));
      console.results().line("Node " + id + " is not being drained.");
    }
  }

  @Command(name = "remove", description = "Forgets a node that is gone for good.")
  static final class Remove extends EngineCommand {

    @Parameters(paramLabel = "ID", description = "The node, which must have stopped.")
    int id;

    @Option(
        names = "--accept-loss",
        description = "Goes ahead although acknowledged records that only it held are then lost.")
    boolean acceptLoss;

    @Override
    void run(Endpoint engine, Console console) {
      console.await(
          engine.call(
              AdminCall.REMOVE_NODE, Integer.toString(id), new AdminCall.Removal(acceptLoss)));
      console.results().line("Removed node " + id + ".");
    }
  }
}
