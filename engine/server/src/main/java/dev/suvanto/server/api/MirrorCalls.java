package dev.suvanto.server.api;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Suvanto;
import dev.suvanto.access.Caller;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.mirror.Mirror;
import dev.suvanto.mirror.MirrorStatus;
import dev.suvanto.mirror.Mirroring;
import dev.suvanto.server.api.Call.Nothing;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The calls that list the mirrors of a cluster, and start, show and stop those of one node. */
public final class MirrorCalls {
  private static final String JAAS = "sasl.jaas.config";

  /** Other configs make Kafka's client load classes, or read files of the server's. */
  private static final Set<String> REMOTE_CONFIGS =
      Set.of(
          "client.id",
          "client.rack",
          "fetch.max.wait.ms",
          "request.timeout.ms",
          "security.protocol",
          "sasl.mechanism",
          JAAS,
          "ssl.endpoint.identification.algorithm",
          "ssl.truststore.type",
          "ssl.truststore.certificates",
          "ssl.keystore.type",
          "ssl.keystore.certificate.chain",
          "ssl.keystore.key",
          "ssl.key.password");

  private static final List<String> MECHANISMS = List.of("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512");

  /** Kafka's client takes exactly one login module, so the first decides. */
  private static final Pattern PASSWORD_LOGIN =
      Pattern.compile(
          "\\s*org\\.apache\\.kafka\\.common\\.security\\.(plain\\.Plain|scram\\.Scram)LoginModule\\s");

  /** See {@link Mirror}. Without {@code groups}, all are carried over. */
  public record Definition(
      String from,
      List<String> topics,
      @Nullable String name,
      @Nullable List<String> groups,
      Map<String, String> client,
      boolean skipDeleted,
      boolean once) {
    public Definition {
      requireNonNull(from, "'from' is missing");
    }

    @Override
    public String toString() {
      return "a mirror's settings";
    }

    private Mirror mirror() {
      var mirror = Mirror.from(from, topics.toArray(String[]::new));
      mirror = name == null ? mirror : mirror.named(name);
      mirror = groups == null ? mirror : mirror.groups(groups.toArray(String[]::new));
      for (var config : client.entrySet()) {
        mirror = mirror.client(config.getKey(), config.getValue());
      }
      mirror = skipDeleted ? mirror.skipDeleted() : mirror;
      return once ? mirror.once() : mirror;
    }
  }

  /** See {@link Mirroring#list}. */
  public record Statuses(List<MirrorStatus> mirrors) {}

  private static final String MIRRORS = "/v1/mirrors";
  private static final String MIRROR = MIRRORS + "/{name}";

  public static final EngineCall<Definition, MirrorStatus> START =
      new EngineCall<>(
          new Call<>(
              "POST",
              MIRRORS,
              "Starts to mirror a Kafka cluster.",
              Definition.class,
              MirrorStatus.class,
              MirrorCalls::mayStart),
          (engine, none, body) -> completedFuture(start(engine, body.mirror()).status()));
  public static final EngineCall<Nothing, Statuses> LIST =
      new EngineCall<>(
          bodiless(
              "GET",
              MIRRORS,
              "Lists the mirrors of all nodes.",
              Statuses.class,
              Operation.DESCRIBE),
          (engine, none, nothing) -> Mirroring.list(engine).thenApply(Statuses::new));
  public static final EngineCall<Nothing, MirrorStatus> STATUS =
      new EngineCall<>(
          bodiless(
              "GET",
              MIRROR,
              "Gives the status of this node's instance of a mirror.",
              MirrorStatus.class,
              Operation.DESCRIBE),
          (engine, name, nothing) -> completedFuture(existing(engine, name).status()));
  public static final EngineCall<Nothing, MirrorStatus> STOP =
      new EngineCall<>(
          bodiless(
              "POST", MIRROR + "/stop", "Stops a mirror.", MirrorStatus.class, Operation.ALTER),
          (engine, name, nothing) -> {
            var mirror = existing(engine, name);
            return mirror.stop().handle((stopped, inTheStatus) -> mirror.status());
          });

  public static final List<EngineCall<?, ?>> ALL = List.of(START, LIST, STATUS, STOP);

  private MirrorCalls() {}

  /** Whoever may alter the cluster could also grant itself every topic. */
  private static void mayStart(Caller caller, String none, Definition definition) {
    caller.require(Operation.ALTER, Resource.CLUSTER);
    definition
        .client()
        .forEach(
            (config, value) -> {
              if (!REMOTE_CONFIGS.contains(config)
                  || (config.equals(JAAS) && !PASSWORD_LOGIN.matcher(value).lookingAt())) {
                throw new RefusedException(
                    Reason.DENIED,
                    "That '%s' cannot be given through HTTP, so no mirror has started. Put the mirror in the server's configuration."
                        .formatted(config));
              }
            });
    var client = definition.client();
    if (client.getOrDefault("security.protocol", "").toUpperCase(Locale.ROOT).contains("SASL")
        && !(client.containsKey(JAAS)
            && MECHANISMS.contains(client.getOrDefault("sasl.mechanism", "")))) {
      // Kafka's client would show the source the login of the server's own JAAS file.
      throw new RefusedException(
          Reason.DENIED,
          "Through HTTP, SASL needs %s and a sasl.mechanism of %s, so no mirror has started. Give both."
              .formatted(JAAS, MECHANISMS));
    }
  }

  /** A second instance would hide the first, which nobody could then stop. */
  private static synchronized Mirroring start(Suvanto engine, Mirror mirror) {
    if (find(engine, mirror.name()).filter(old -> !old.status().state().hasEnded()).isPresent()) {
      throw new RefusedException(
          Reason.CONFLICT,
          "Mirror '%s' already runs on this node. Stop it, or give this one another name."
              .formatted(mirror.name()));
    }
    return engine.run(mirror);
  }

  private static Mirroring existing(Suvanto engine, String name) {
    return find(engine, name)
        .orElseThrow(
            () ->
                new RefusedException(
                    Reason.NOT_FOUND, "No mirror '" + name + "' was started on this node."));
  }

  private static Optional<Mirroring> find(Suvanto engine, String name) {
    return Mirroring.on(engine).stream()
        .filter(each -> each.status().name().equals(name))
        .findAny();
  }

  private static <A> Call<Nothing, A> bodiless(
      String method, String path, String summary, Class<A> answer, Operation operation) {
    return new Call<>(method, path, summary, Nothing.class, answer, Need.onCluster(operation));
  }
}
