package dev.suvanto.server.cli;

import dev.suvanto.server.api.AdminCall;
import dev.suvanto.server.endpoint.Endpoint;
import dev.suvanto.server.output.Reports;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "transaction",
    description = "Lists and aborts unfinished transactions.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {TransactionCommands.ListAll.class, TransactionCommands.Abort.class})
final class TransactionCommands {
  private TransactionCommands() {}

  @Command(name = "list", description = "Lists the transactions that readers are waiting for.")
  static final class ListAll extends EngineCommand {
    @Mixin JsonOption json;

    @Override
    void run(Endpoint engine, Console console) {
      var open = console.await(engine.call(AdminCall.LIST_TRANSACTIONS)).transactions();
      json.print(console, open, () -> Reports.transactions(open, console.results()));
    }
  }

  @Command(name = "abort", description = "Aborts an open transaction, as its time-out would.")
  static final class Abort extends EngineCommand {

    @Parameters(paramLabel = "ID", description = "Its transactional id.")
    String id = "";

    @Override
    void run(Endpoint engine, Console console) {
      console.await(engine.call(AdminCall.ABORT_TRANSACTION, id));
      console.results().line("Aborted the transaction of '" + id + "'.");
    }
  }
}
