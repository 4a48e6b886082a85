package dev.suvanto.server.cli;

import dev.suvanto.server.api.Call;
import dev.suvanto.server.api.ConnectorCalls;
import dev.suvanto.server.api.EngineCall;
import dev.suvanto.server.endpoint.Endpoint;
import dev.suvanto.server.output.Reports;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = "Runs and lists connectors between topics and PostgreSQL.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      SqlSinkCommand.class,
      SqlCaptureCommand.class,
      SqlCaptureCommand.Remove.class,
      SqlCommands.ListAll.class,
      SqlCommands.Stop.class,
      SqlCommands.Resume.class,
      SqlCommands.Forget.class
    })
final class SqlCommands {
  private SqlCommands() {}

  @Command(name = "list", description = "Lists the connectors of all nodes, with state and lag.")
  static final class ListAll extends EngineCommand {
    @Mixin JsonOption json;

    @Override
    void run(Endpoint engine, Console console) {
      var all = console.await(engine.call(ConnectorCalls.LIST, "")).connectors();
      json.print(console, all, () -> Reports.connectors(all, console.results()));
    }
  }

  /** A command that makes one call about one connector. */
  abstract static class OnConnector extends EngineCommand {
    private final EngineCall<Call.Nothing, ?> call;
    private final String done;

    @Parameters(paramLabel = "NAME", description = "The connector.")
    String name;

    OnConnector(EngineCall<Call.Nothing, ?> call, String done) {
      this.call = call;
      this.done = done;
    }

    @Override
    void run(Endpoint engine, Console console) {
      console.await(engine.call(call, name));
      console.results().line(done + " connector '" + name + "'.");
    }
  }

  @Command(name = "stop", description = "Stops a connector's instance on the server.")
  static final class Stop extends OnConnector {
    Stop() {
      super(ConnectorCalls.STOP, "Stopped");
    }
  }

  @Command(name = "resume", description = "Tries again the records at which it is blocked there.")
  static final class Resume extends OnConnector {
    Resume() {
      super(ConnectorCalls.RESUME, "Resumed");
    }
  }

  @Command(name = "forget", description = "Takes a stopped connector off the list.")
  static final class Forget extends OnConnector {
    Forget() {
      super(ConnectorCalls.FORGET, "Forgot");
    }
  }
}
