package dev.suvanto.sql.capture;

import static java.util.concurrent.CompletableFuture.completedStage;
import static java.util.concurrent.CompletableFuture.failedStage;

import dev.suvanto.RefusedException;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.Failures;
import dev.suvanto.sql.Database;
import dev.suvanto.sql.connection.SqlFailures;
import dev.suvanto.sql.connector.Registry;
import java.sql.SQLException;
import java.util.concurrent.CompletionStage;

/** Takes away all that a capture has made but its topic. */
public final class Removal {
  private Removal() {}

  /** The database comes first, so that a slot that cannot be dropped stays on the list. */
  public static CompletionStage<Boolean> run(Engine engine, Database database, String topic) {
    var context = engine.context();
    var registry = Registry.of(engine);
    var name = CapturePlan.nameFor(topic);
    var checkpoints = Destination.checkpointsOf(topic).name();
    return context.toUser(
        ifFound(checkStopped(registry, name))
            .thenApplyAsync(
                stopped -> drop(engine, database, topic), context.stage().executor(Lane.HANDLER))
            .thenCompose(
                dropped ->
                    ifFound(registry.forget(name))
                        .thenCompose(forgotten -> ifFound(engine.admin().deleteTopic(checkpoints)))
                        .thenApply(gone -> dropped)));
  }

  private static CompletionStage<Void> checkStopped(Registry registry, String name) {
    boolean local = registry.local(name).isPresent();
    return registry
        .status(name)
        .thenAccept(
            status -> {
              if (status.members() > 0 || (local && !status.state().hasEnded())) {
                throw new RefusedException(
                    RefusedException.Reason.CONFLICT,
                    "Connector '" + name + "' is running. Stop it first.");
              }
            });
  }

  private static boolean drop(Engine engine, Database database, String topic) {
    var name = Slot.nameFor(engine, topic);
    Scratch.delete(Scratch.parentFor(engine, topic));
    try (var sessions = new Sessions(database);
        var session = sessions.ordinary()) {
      boolean hadSlot = new Slot(session, name).drop();
      return new Publication(session, name).drop() || hadSlot;
    } catch (SQLException e) {
      throw SqlFailures.explain(database, e);
    }
  }

  private static CompletionStage<Void> ifFound(CompletionStage<Void> deletion) {
    return deletion.exceptionallyCompose(
        failure ->
            Failures.translate(failure) instanceof RefusedException refused
                    && refused.reason() == RefusedException.Reason.NOT_FOUND
                ? completedStage(null)
                : failedStage(failure));
  }
}
