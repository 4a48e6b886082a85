package dev.suvanto.server.cli;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigValueFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.server.http.HostAndPort;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "server",
    description = {
      "Runs an engine, alone or as a node of a cluster, until it is told to stop.",
      "Prints 'ready' when it serves, and logs to standard error."
    })
final class ServerCommand implements Commands.Action {
  /** Fewer and larger pages make reading over HTTP quicker. */
  private static final String DEFAULTS = "suvanto.consumer.max-batch-entries = 10000";

  private static final String LISTEN = "suvanto.http.listen";
  private static final String CLUSTER = "suvanto.cluster";

  static final class Address implements ITypeConverter<HostAndPort> {
    @Override
    public HostAndPort convert(String text) {
      try {
        return HostAndPort.parse(text);
      } catch (RefusedException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }

  @Spec CommandSpec command;

  @Option(
      names = "--data",
      required = true,
      paramLabel = "DIR",
      description = "The data directory, which is created if it is missing.")
  Path directory;

  @Option(
      names = "--cold",
      paramLabel = "DIR",
      description = "An existing directory, such as a cheaper mount, to which old segments move.")
  @Nullable Path cold;

  @Option(
      names = "--http",
      paramLabel = "HOST:PORT",
      converter = Address.class,
      description = "Serves the HTTP API. Off loopback it needs TLS and authentication.")
  @Nullable HostAndPort http;

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      converter = Address.class,
      description = "Serves Kafka's protocol. Port 0 takes any that is free.")
  @Nullable HostAndPort kafka;

  @Option(
      names = "--cluster",
      paramLabel = "HOST:PORT",
      converter = Address.class,
      description = "Where other nodes reach this one. Off loopback it needs TLS.")
  @Nullable HostAndPort cluster;

  @Option(
      names = "--seed",
      paramLabel = "HOST:PORT",
      arity = "1..*",
      converter = Address.class,
      description = "Nodes of the cluster, each spelled as its own --cluster is.")
  List<HostAndPort> seeds = new ArrayList<>();

  @Option(
      names = "--found",
      description =
          "Starts a new cluster from this node and its data. An empty directory first waits for every seed. Give it to one node.")
  boolean found;

  @Option(
      names = "--rack",
      paramLabel = "R",
      description = "Nodes that may fail together share a rack.")
  @Nullable String rack;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Settings in HOCON. The other options overrule them.")
  @Nullable Path file;

  @Override
  public void run(Console console) {
    try {
      Config config = config();
      requireCluster(config.getConfig(CLUSTER));
      String listen = http == null ? config.getString(LISTEN) : http.toString();
      // The server's own API outlives each engine, so no engine is to start one.
      new Serving(console, settings -> Suvanto.open(directory, settings))
          .run(
              listen.isEmpty() ? null : HostAndPort.parse(listen),
              config.withValue(LISTEN, ConfigValueFactory.fromAnyRef("")));
    } catch (ConfigException e) {
      throw new CommandFailure("The settings cannot be used: " + e.getMessage());
    }
  }

  private void requireCluster(Config settings) {
    boolean alone = settings.getString("address").isEmpty();
    if (alone && (found || !seeds.isEmpty())) {
      throw new ParameterException(command.commandLine(), "--seed and --found need --cluster.");
    }
    if (!alone && settings.getStringList("seeds").isEmpty() && !settings.getBoolean("found")) {
      throw new ParameterException(
          command.commandLine(), "--cluster needs --seed, or --found for a new cluster.");
    }
  }

  private Config clusterOptions() {
    var options = new HashMap<String, Object>();
    if (cluster != null) {
      options.put("address", cluster.toString());
    }
    if (!seeds.isEmpty()) {
      options.put("seeds", seeds.stream().map(HostAndPort::toString).toList());
    }
    if (found) {
      options.put("found", true);
    }
    if (rack != null) {
      options.put("rack", rack);
    }
    return ConfigFactory.parseMap(options).atPath(CLUSTER);
  }

  private Config kafkaOptions() {
    return ConfigFactory.parseMap(
        kafka == null ? Map.of() : Map.of("suvanto.kafka.listen", kafka.toString()));
  }

  private Config coldOptions() {
    return ConfigFactory.parseMap(
        cold == null ? Map.of() : Map.of("suvanto.cold.directory", cold.toString()));
  }

  private Config config() {
    if (file != null && !Files.isReadable(file)) {
      throw new CommandFailure("--config names " + file + ", which is missing or cannot be read.");
    }
    Config stated =
        file == null
            ? ConfigFactory.empty()
            : ConfigFactory.parseFile(
                file.toFile(), ConfigParseOptions.defaults().setAllowMissing(false));
    return ConfigFactory.parseString(Where.SETTINGS)
        .withFallback(clusterOptions())
        .withFallback(kafkaOptions())
        .withFallback(coldOptions())
        .withFallback(stated)
        .withFallback(ConfigFactory.systemProperties().withOnlyPath("suvanto"))
        .withFallback(ConfigFactory.parseString(DEFAULTS))
        .withFallback(ConfigFactory.load().withOnlyPath("suvanto"))
        .resolve();
  }
}
