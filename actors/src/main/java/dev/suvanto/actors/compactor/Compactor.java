package dev.suvanto.actors.compactor;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.compactor.CompactorActor.Command;
import dev.suvanto.actors.count.Counts;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Stage;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The way to a node's compactor actor. Thread-safe, and no call blocks. */
public final class Compactor {
  private final CompactionPolicy policy;
  private final Ref<Command> actor;

  private Compactor(CompactionPolicy policy, Ref<Command> actor) {
    this.policy = policy;
    this.actor = actor;
  }

  public static Compactor start(Stage stage, Compactable partitions, Counts counts, Config config) {
    var settings = CompactorSettings.from(config);
    return new Compactor(
        new CompactionPolicy(settings.maxWait()),
        stage.spawn(
            "compactor",
            Lane.ENGINE,
            self -> new CompactorActor(stage, partitions, counts, settings, self)));
  }

  /** The rules by which partitions learn that they are due. */
  public CompactionPolicy policy() {
    return policy;
  }

  /**
   * Queues a partition, which will be asked for a job when its turn comes. A job that fails leaves
   * the log as it was, and is tried again after a pause.
   */
  public void due(PartitionId partition) {
    actor.tell(new Command.Due(partition));
  }

  /**
   * Compacts all that is acknowledged and older than the topic's minimum lag, ahead of the queue.
   * The new snapshot is durable when the stage completes. It fails with a {@link Fault}.
   */
  public CompletionStage<Compacted> compactNow(PartitionId partition) {
    var replyTo = new CompletableFuture<Compacted>();
    actor.tell(new Command.CompactNow(partition, replyTo));
    return replyTo;
  }

  /** Drops all work on a partition. Completes when no job touches its files any more. */
  public CompletionStage<Void> forget(PartitionId partition) {
    var replyTo = new CompletableFuture<Void>();
    actor.tell(new Command.Forget(partition, replyTo));
    return replyTo;
  }

  /**
   * Abandons the running jobs, each after its present step, and refuses further ones. Completes
   * when their partitions have taken them back.
   */
  public CompletionStage<Void> close() {
    var replyTo = new CompletableFuture<Void>();
    actor.tell(new Command.Close(replyTo));
    return replyTo;
  }
}
