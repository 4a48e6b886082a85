package dev.suvanto.server.cli;

import dev.suvanto.server.api.ConnectorCalls;
import dev.suvanto.server.endpoint.Endpoint;
import dev.suvanto.sql.ConnectorStatus;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Option;

/** The options that all connectors have, and running one until it ends or is interrupted. */
final class ConnectorRun {
  private static final long POLL_MS = 100;

  @Option(
      names = "--url",
      required = true,
      paramLabel = "JDBC",
      description = {
        "The database, as jdbc:postgresql://HOST:PORT/NAME?user=USER.",
        "The password can be given in SUVANTO_SQL_PASSWORD."
      })
  String url;

  @Option(
      names = "--table",
      required = true,
      paramLabel = "T",
      description = "The table, or SCHEMA.TABLE.")
  String table;

  @Option(names = "--once", description = "Ends when it has caught up.")
  boolean once;

  /** Runs it where the engine is, with these settings besides its own, and gives how it ended. */
  ConnectorStatus run(Console console, Endpoint engine, Map<String, Object> more) {
    var settings = new HashMap<>(more);
    settings.putAll(Map.of("url", url, "table", table, "once", once));
    settings.compute("password", (key, none) -> System.getenv("SUVANTO_SQL_PASSWORD"));
    String started =
        console
            .await(engine.call(ConnectorCalls.START, "", new ConnectorCalls.Definition(settings)))
            .name();
    var status = follow(console, engine, started);
    if (status.state() == ConnectorStatus.State.FAILED) {
      throw new CommandFailure(status.problem().orElseThrow());
    }
    if (once && console.interrupted().isDone()) {
      throw new CommandFailure("Interrupted. Run the command again to go on from there.");
    }
    return status;
  }

  private static ConnectorStatus follow(Console console, Endpoint engine, String name) {
    Optional<String> told = Optional.empty();
    while (console.finishes(
        new CompletableFuture<Boolean>().completeOnTimeout(true, POLL_MS, TimeUnit.MILLISECONDS))) {
      var status = engine.call(ConnectorCalls.STATUS, name).toCompletableFuture().join();
      if (status.state().hasEnded()) {
        return status;
      }
      if (!status.problem().equals(told)) {
        told = status.problem();
        console.messages().say(told.map(why -> "Waiting: " + why).orElse("Running again."));
      }
    }
    return engine.call(ConnectorCalls.STOP, name).toCompletableFuture().join();
  }
}
