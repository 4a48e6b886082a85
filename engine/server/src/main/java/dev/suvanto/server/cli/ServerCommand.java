package dev.suvanto.server.cli;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import dev.suvanto.Suvanto;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "server",
    description = {
      "Runs an engine, alone or as a node of a cluster, until it is told to stop.",
      "Prints 'ready' when it serves, and logs to standard error."
    })
final class ServerCommand implements Commands.Action {
  /** Fewer and larger pages make reading over HTTP quicker. */
  private static final String DEFAULTS = "suvanto.consumer.max-batch-entries = 10000";

  @Spec CommandSpec command;

  @Option(
      names = "--data",
      required = true,
      paramLabel = "DIR",
      description = "The data directory, which is created if it is missing.")
  Path directory;

  @Option(
      names = "--http",
      paramLabel = "HOST:PORT",
      converter = HostAndPort.Converter.class,
      description = "Serves the HTTP API, on loopback only. Port 0 takes any that is free.")
  @Nullable HostAndPort http;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Settings in HOCON. The other options overrule them.")
  @Nullable Path file;

  @Override
  public void run(Console console) {
    try {
      Config config = config();
      new Serving(console, () -> Suvanto.open(directory, config)).run(http, config);
    } catch (ConfigException e) {
      throw new CommandFailure("The settings cannot be used: " + e.getMessage());
    }
  }

  private Config config() {
    Config stated =
        file == null
            ? ConfigFactory.empty()
            : ConfigFactory.parseFile(
                file.toFile(), ConfigParseOptions.defaults().setAllowMissing(false));
    return ConfigFactory.parseString(Where.SETTINGS)
        .withFallback(stated)
        .withFallback(ConfigFactory.systemProperties().withOnlyPath("suvanto"))
        .withFallback(ConfigFactory.parseString(DEFAULTS))
        .withFallback(ConfigFactory.load().withOnlyPath("suvanto"))
        .resolve();
  }
}
