package dev.suvanto.actors.cold;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.cold.Mover.Command;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.cold.TieredStorage;
import java.util.OptionalLong;
import java.util.concurrent.Executor;

/** The way to a node's cold storage and its mover. Thread-safe, and no call blocks. */
public final class ColdTier {
  private final TieredStorage storage;
  private final ColdSettings settings;
  private final Executor readers;
  private final Ref<Command> mover;
  private final Tally tally = new Tally();

  public ColdTier(Stage stage, TieredStorage storage, Movable partitions, Config config) {
    this.storage = storage;
    settings = ColdSettings.from(config);
    readers = new FewAtOnce(stage.executor(Lane.DISK), settings.readers());
    mover =
        stage.spawn(
            "cold-mover",
            Lane.DISK,
            self -> new Mover(stage, storage, partitions, settings, tally, self));
  }

  /**
   * The age at which a partition's sealed segments move, unless they stay. The engine's own topics
   * follow no default, so that groups and transactions outlive the loss of the mount.
   */
  public OptionalLong ageMs(PartitionId partition, TopicSettings topic) {
    long ageMs = topic.coldAfterMs().orElse(partition.isInternal() ? -1 : settings.afterMs());
    return settings.moves() && ageMs >= 0 ? OptionalLong.of(ageMs) : OptionalLong.empty();
  }

  /** Queues a partition, which is asked for segments in its turns until it has none. */
  public void due(PartitionId partition) {
    mover.tell(new Command.Due(partition));
  }

  /** For reads that need the cold directory, which must not take the threads that forces need. */
  public Executor readers() {
    return readers;
  }

  /** Whether the cold directory was out of reach when it was last tried. */
  public boolean isMissing() {
    return storage.outage().isPresent();
  }

  /** Says that a read of the cold directory has failed, or has worked while it was missing. */
  public void lookAgain() {
    mover.tell(new Command.Look());
  }

  public ColdStatus status() {
    return tally.status(storage.coldBytes(), storage.outage());
  }

  /** Gives up the move that is under way, after its present step, and starts no other. */
  public void close() {
    mover.stop();
  }
}
