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
final class Removal {
  private Removal() {}

  /** Forgetting comes first, since it is the step that refuses while an instance runs. */
  static CompletionStage<Boolean> run(Engine engine, Database database, String topic) {
    var context = engine.context();
    var checkpoints = Destination.checkpointsOf(topic).name();
    return context.toUser(
        ifFound(Registry.of(engine).forget(Capture.nameFor(topic)))
            .thenApplyAsync(
                forgotten -> drop(database, Slot.nameFor(engine, topic)),
                context.stage().executor(Lane.HANDLER))
            .thenCompose(
                dropped ->
                    ifFound(engine.admin().deleteTopic(checkpoints)).thenApply(gone -> dropped)));
  }

  private static boolean drop(Database database, String slot) {
    try (var sessions = new Sessions(database);
        var session = sessions.ordinary()) {
      return new Slot(session, slot).drop();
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
