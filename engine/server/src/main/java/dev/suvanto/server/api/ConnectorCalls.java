package dev.suvanto.server.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigValueFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.access.Caller;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.server.api.Call.Nothing;
import dev.suvanto.sql.Connector;
import dev.suvanto.sql.ConnectorStatus;
import dev.suvanto.sql.Connectors;
import dev.suvanto.sql.Database;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;

/** The calls that stand for those of {@link Connectors}. */
public final class ConnectorCalls {
  /** The driver's other parameters make it load classes or read files of the server's. */
  private static final Set<String> REMOTE_PARAMETERS =
      Set.of(
          "user",
          "password",
          "ssl",
          "sslmode",
          "currentSchema",
          "targetServerType",
          "loadBalanceHosts",
          "connectTimeout",
          "socketTimeout",
          "prepareThreshold",
          "reWriteBatchedInserts",
          "ApplicationName");

  /** One entry of {@code suvanto.sql.connectors}. */
  public record Definition(Map<String, Object> settings) {
    @Override
    public String toString() {
      return "a connector's settings";
    }

    private Config config() {
      return ConfigValueFactory.fromMap(settings).toConfig();
    }
  }

  /** The name under which a connector was started. */
  public record Started(String name) {}

  /** Whether the database had a slot or a publication of the capture. */
  public record Removed(boolean found) {}

  /** See {@link Connectors#list}. */
  public record Statuses(List<ConnectorStatus> connectors) {
    private static Statuses visibleTo(Caller caller, Statuses all) {
      return new Statuses(
          all.connectors.stream().map(each -> Visible.connector(caller, each)).toList());
    }
  }

  private static final String CONNECTORS = "/v1/connectors";
  private static final String CONNECTOR = CONNECTORS + "/{name}";

  public static final EngineCall<Definition, Started> START =
      new EngineCall<>(
          new Call<>(
              "POST",
              CONNECTORS,
              "Starts a connector from settings as in the configuration.",
              Definition.class,
              Started.class,
              ConnectorCalls::mayStart),
          (engine, none, body) ->
              completedFuture(new Started(Connectors.of(engine).start(body.config()).name())));
  public static final EngineCall<Nothing, Statuses> LIST =
      bodiless(
              "GET",
              CONNECTORS,
              "Lists the connectors.",
              Statuses.class,
              Operation.DESCRIBE,
              (all, none) -> all.list().thenApply(Statuses::new))
          .showing(Statuses::visibleTo);
  public static final EngineCall<Nothing, ConnectorStatus> STATUS =
      bodiless(
              "GET",
              CONNECTOR,
              "Gives a connector's status.",
              ConnectorStatus.class,
              Operation.DESCRIBE,
              Connectors::status)
          .showing(Visible::connector);
  public static final EngineCall<Nothing, ConnectorStatus> STOP =
      bodiless(
              "POST",
              CONNECTOR + "/stop",
              "Stops a connector on this node.",
              ConnectorStatus.class,
              Operation.ALTER,
              (all, name) ->
                  local(all, name)
                      .stop()
                      .exceptionally(inTheStatus -> null)
                      .thenCompose(ended -> all.status(name)))
          .showing(Visible::connector);
  public static final EngineCall<Nothing, ConnectorStatus> RESUME =
      bodiless(
              "POST",
              CONNECTOR + "/resume",
              "Tries a stopped connector's partitions again.",
              ConnectorStatus.class,
              Operation.ALTER,
              (all, name) -> {
                local(all, name).resume();
                return all.status(name);
              })
          .showing(Visible::connector);
  public static final EngineCall<Nothing, Nothing> FORGET =
      bodiless(
          "DELETE",
          CONNECTOR,
          "Forgets a connector that has stopped.",
          Nothing.class,
          Operation.ALTER,
          (all, name) -> all.forget(name).thenApply(done -> new Nothing()));

  public static final EngineCall<Definition, Removed> REMOVE_CAPTURE =
      new EngineCall<>(
          new Call<>(
              "POST",
              "/v1/captures/{name}/remove",
              "Removes a capture's slot and publication from its database.",
              Definition.class,
              Removed.class,
              ConnectorCalls::mayStart),
          (engine, topic, body) ->
              Connectors.of(engine).removeCapture(topic, body.config()).thenApply(Removed::new));

  public static final List<EngineCall<?, ?>> ALL =
      List.of(START, LIST, STATUS, STOP, RESUME, FORGET, REMOVE_CAPTURE);

  private ConnectorCalls() {}

  /** Whoever may alter the cluster could also grant itself every topic. */
  private static void mayStart(Caller caller, String none, Definition definition) {
    caller.require(Operation.ALTER, Resource.CLUSTER);
    if (definition.settings().get("url") instanceof String url) {
      for (String parameter : Database.at(url).propertyNames()) {
        if (!REMOTE_PARAMETERS.contains(parameter)) {
          throw new RefusedException(
              RefusedException.Reason.DENIED,
              "The parameter '%s' cannot be given through HTTP, so no connector has started. Put the connector in the server's configuration."
                  .formatted(parameter));
        }
      }
    }
  }

  private static Connector local(Connectors all, String name) {
    return all.local(name)
        .orElseThrow(
            () ->
                new RefusedException(
                    RefusedException.Reason.NOT_FOUND,
                    "No connector '" + name + "' was started on this node."));
  }

  private static <A> EngineCall<Nothing, A> bodiless(
      String method,
      String path,
      String summary,
      Class<A> answer,
      Operation operation,
      BiFunction<Connectors, String, CompletionStage<A>> effect) {
    return new EngineCall<>(
        new Call<>(method, path, summary, Nothing.class, answer, Need.onCluster(operation)),
        (engine, name, nothing) -> effect.apply(Connectors.of(engine), name));
  }
}
