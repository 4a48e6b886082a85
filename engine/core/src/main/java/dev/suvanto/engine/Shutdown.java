package dev.suvanto.engine;

import dev.suvanto.RefusedException;
import dev.suvanto.actors.cluster.ClusterSettings;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.apache.pekko.Done;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.cluster.Cluster;

/**
 * Closes an engine with its ActorSystem. Handlers finish early, while the application is whole, and
 * logs close as late as they can, once its actors are done.
 */
final class Shutdown {
  private final CoordinatedShutdown shutdown;
  private final Engine engine;

  private Shutdown(ActorSystem system, Engine engine) {
    shutdown = CoordinatedShutdown.get(system);
    this.engine = engine;
  }

  static void tie(ActorSystem system, Engine engine, ClusterSettings cluster) {
    var steps = new Shutdown(system, engine);
    steps.add(CoordinatedShutdown.PhaseServiceRequestsDone(), "drain", engine::drain);
    if (!cluster.clustered()) {
      steps.add(CoordinatedShutdown.PhaseBeforeActorSystemTerminate(), "close", steps::close);
      return;
    }
    if (cluster.address().isPresent()) {
      steps.add(CoordinatedShutdown.PhaseBeforeClusterShutdown(), "close", steps::close);
    } else {
      // The host's sharded actors may write until they have moved, and no node listens to a member
      // that has exited.
      steps.add(CoordinatedShutdown.PhaseBeforeClusterShutdown(), "hand-over", engine::handOver);
      steps.add(CoordinatedShutdown.PhaseClusterExiting(), "close", steps::close);
    }
    Cluster.get(system).registerOnMemberRemoved(steps::onRemoved);
  }

  private void add(String phase, String name, Supplier<CompletionStage<Void>> step) {
    var task =
        shutdown.addCancellableTask(
            phase,
            "suvanto-" + name,
            () -> {
              if (shutdown.getShutdownReason().filter(Shutdown::isDowning).isPresent()) {
                closeAsDowned();
              }
              return step.get().thenApply(done -> Done.done());
            });
    engine.whenStopped().thenRun(task::cancel);
  }

  private CompletionStage<Void> close() {
    engine.closeAsync();
    return engine.whenStopped();
  }

  /** A host may have told Pekko not to shut down when it is downed. */
  private void onRemoved() {
    if (shutdown.getShutdownReason().map(Shutdown::isDowning).orElse(true)) {
      closeAsDowned();
    }
  }

  private static boolean isDowning(CoordinatedShutdown.Reason reason) {
    return reason.equals(CoordinatedShutdown.clusterDowningReason());
  }

  private void closeAsDowned() {
    engine.closeBecause(
        new RefusedException(
            RefusedException.Reason.UNAVAILABLE,
            "Pekko Cluster has downed this node, as it does when a node is paused or cut off from the majority for long. The engine has closed, and its data is whole. Start it again to rejoin."));
  }
}
