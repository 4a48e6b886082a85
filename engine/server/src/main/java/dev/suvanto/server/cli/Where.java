package dev.suvanto.server.cli;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Suvanto;
import dev.suvanto.server.api.AdminCall;
import dev.suvanto.server.api.Problem;
import dev.suvanto.server.client.RemoteEndpoint;
import dev.suvanto.server.endpoint.Endpoint;
import dev.suvanto.server.endpoint.LocalEndpoint;
import dev.suvanto.server.http.HostAndPort;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Which engine a command works on. Commands reach one in no other way. */
final class Where {
  /** On Ctrl-C the command itself closes the engine, once it has finished with it. */
  static final String SETTINGS =
      """
      pekko.coordinated-shutdown.run-by-jvm-shutdown-hook = off
      pekko.stdout-loglevel = off
      """;

  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data directory, which no running engine may hold.")
  @Nullable Path directory;

  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "In place of --data: a running server, such as http://127.0.0.1:8080.")
  @Nullable String server;

  @Mixin Login login;

  /** Creates the directory if it is missing. */
  Endpoint openOrCreate(Console console) {
    Path local = local();
    if (local == null) {
      return new RemoteEndpoint(login.to(url()));
    }
    return new LocalEndpoint(pointingToServer(() -> start(console, local)));
  }

  Endpoint open(Console console) {
    if (local() != null) {
      existingDirectory();
    }
    return openOrCreate(console);
  }

  /** Opens an engine that has the topic, or says how to create it. */
  Endpoint openTopic(Console console, String topic) {
    Path local = local();
    if (local != null && isMissing(local)) {
      throw missingTopic("There is no data in " + local + ", so no topic '" + topic + "'.", topic);
    }
    Endpoint endpoint = openOrCreate(console);
    try {
      if (console.await(endpoint.call(AdminCall.LIST_TOPICS)).topics().stream()
          .noneMatch(summary -> summary.name().equals(topic))) {
        String hidden = local == null && login.isGiven() ? ", or no rule lets you see it" : "";
        throw missingTopic("Topic '" + topic + "' does not exist" + hidden + ".", topic);
      }
      return endpoint;
    } catch (RuntimeException e) {
      endpoint.close();
      throw e;
    }
  }

  /** For a command that works on the files themselves. */
  Path existingDirectory() {
    Path local = local();
    if (local == null) {
      throw new CommandFailure(
          "'%s' reads the files of a directory that no engine holds, so it cannot work through --server. Stop the server, and give its directory as --data."
              .formatted(command.name()));
    }
    if (isMissing(local)) {
      throw new CommandFailure(
          "There is no data in %s. Check --data; 'suvanto topic create' starts a new directory."
              .formatted(local));
    }
    return local;
  }

  /** Null if it is a server. */
  private @Nullable Path local() {
    if ((directory == null) == (server == null)) {
      throw new ParameterException(
          command.commandLine(), "Give either --data DIR or --server URL.");
    }
    return directory;
  }

  private URI url() {
    String text = requireNonNull(server);
    try {
      var url = new URI(text.contains("://") ? text : "http://" + text);
      if (url.getScheme() != null
          && url.getScheme().matches("https?")
          && url.getHost() != null
          && url.getPort() <= HostAndPort.MAX_PORT
          && url.getRawUserInfo() == null
          && url.getRawQuery() == null
          && url.getRawFragment() == null) {
        return url;
      }
      throw new URISyntaxException(text, "Not a server's");
    } catch (URISyntaxException e) {
      throw new ParameterException(
          command.commandLine(), "--server takes a URL such as http://127.0.0.1:8080.", e);
    }
  }

  private static Suvanto start(Console console, Path local) {
    Suvanto engine = Suvanto.open(local, ConfigFactory.parseString(SETTINGS));
    try {
      console.await(engine.ready());
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  /** A directory is in conflict if an engine holds it, or if it is a cluster member's. */
  private static Suvanto pointingToServer(Supplier<Suvanto> start) {
    try {
      return start.get();
    } catch (RuntimeException e) {
      if (Problem.unwrap(e) instanceof RefusedException refused
          && refused.reason() == Reason.CONFLICT) {
        throw new CommandFailure(
            refused.getMessage()
                + " To work through a running server, give --server URL in place of --data.");
      }
      throw e;
    }
  }

  private CommandFailure missingTopic(String cause, String topic) {
    return new CommandFailure(
        "%s To create it, run: suvanto topic create %s %s %s"
            .formatted(
                cause,
                shellWord(topic),
                server == null ? "--data" : "--server",
                shellWord(String.valueOf(server == null ? directory : server))));
  }

  private static boolean isMissing(Path local) {
    if (!Files.isDirectory(local)) {
      return true;
    }
    try (Stream<Path> entries = Files.list(local)) {
      return entries.findAny().isEmpty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String shellWord(String text) {
    return text.matches("[-\\w./:]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
