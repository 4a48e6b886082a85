package dev.suvanto.server.cli;

import dev.suvanto.server.api.AccessCalls;
import dev.suvanto.server.endpoint.Endpoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "user",
    description = "Adds, lists and deletes those who can sign in with a password.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {UserCommands.Add.class, UserCommands.ListAll.class, UserCommands.Delete.class})
final class UserCommands {
  private UserCommands() {}

  @Command(
      name = "add",
      aliases = "create",
      description =
          "Adds a user or changes its password, which it asks for or reads from standard input.")
  static final class Add implements Commands.Action {
    @Mixin Where where;

    @Parameters(paramLabel = "NAME", description = "The user.")
    String name;

    @Override
    public void run(Console console) {
      var password = new AccessCalls.Password(password(console));
      try (Endpoint engine = where.openOrCreate(console)) {
        console.await(engine.call(AccessCalls.PUT_USER, name, password));
        console
            .results()
            .line(
                "Stored user '"
                    + name
                    + "'. Passwords count where suvanto.access.authentication is on.");
      }
    }

    @SuppressWarnings("SystemConsoleNull") // From Java 22 on, the terminal is known another way.
    private static String password(Console console) {
      var terminal = System.console();
      if (terminal != null && Boolean.getBoolean("suvanto-terminal")) {
        return new String(
            Objects.requireNonNullElse(terminal.readPassword("Password: "), new char[0]));
      }
      try {
        return Login.firstLine(console.in());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Command(name = "list", description = "Lists the users.")
  static final class ListAll extends EngineCommand {
    @Mixin JsonOption json;

    @Override
    void run(Endpoint engine, Console console) {
      List<String> users = console.await(engine.call(AccessCalls.LIST_USERS)).users();
      json.print(console, users, () -> users.forEach(console.results()::line));
    }
  }

  @Command(name = "delete", description = "Deletes a user, and ends its sessions. Its rules stay.")
  static final class Delete extends EngineCommand {

    @Parameters(paramLabel = "NAME", description = "The user.")
    String name;

    @Override
    void run(Endpoint engine, Console console) {
      console.await(engine.call(AccessCalls.DELETE_USER, name));
      console.results().line("Deleted user '" + name + "'.");
    }
  }
}
