package dev.suvanto.sql;

import com.typesafe.config.Config;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.sql.connector.Options;
import dev.suvanto.sql.connector.Registry;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** The connectors of a whole cluster, from any node. Thread-safe, and no call blocks. */
public final class Connectors {
  private final Suvanto engine;
  private final Registry registry;

  private Connectors(Suvanto engine) {
    this.engine = engine;
    registry = Registry.of(engine);
  }

  public static Connectors of(Suvanto engine) {
    return new Connectors(engine);
  }

  /**
   * Starts a connector on this node, from settings like those of {@code suvanto.sql.connectors}.
   *
   * @throws RefusedException if a setting is missing, unknown or unusable, or if a connector of
   *     that name runs on this node
   */
  public Connector start(Config settings) {
    var connector = Options.connector(settings);
    return registry.startAlone(connector.name(), () -> engine.run(connector.work()));
  }

  /** Every connector that has run and has not been forgotten, by name. */
  public CompletionStage<List<ConnectorStatus>> list() {
    return registry.list();
  }

  /** Refused with {@code NOT_FOUND} if there is no such connector. */
  public CompletionStage<ConnectorStatus> status(String name) {
    return registry.status(name);
  }

  /** This node's instance of that name: the oldest that runs, or else one that has ended. */
  public Optional<Connector> local(String name) {
    return registry.local(name);
  }

  /**
   * Takes a connector off the list and deletes its group. Nothing in its database is touched.
   * Refused with {@code CONFLICT} while it runs, and for a capture, which must be removed.
   */
  public CompletionStage<Void> forget(String name) {
    return status(name)
        .thenCompose(
            status -> {
              if (status.kind().equals("capture")) {
                throw new RefusedException(
                    RefusedException.Reason.CONFLICT,
                    "Connector '%s' is a capture, whose slot would keep WAL for ever if it were forgotten. Run 'suvanto sql remove-capture %s' instead."
                        .formatted(name, status.topic()));
              }
              return registry.forget(name);
            });
  }

  /**
   * Like {@link Capture#remove}, with the database's {@code url}, {@code user} and {@code password}
   * as settings. Others are ignored, so those that were given to {@link #start} will do.
   *
   * @throws RefusedException if {@code url} is missing, or one of the three is unusable
   */
  public CompletionStage<Boolean> removeCapture(String topic, Config database) {
    return Capture.remove(engine, Options.database(database), topic);
  }
}
