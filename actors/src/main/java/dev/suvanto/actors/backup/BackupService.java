package dev.suvanto.actors.backup;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.Service;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.partition.LocalPartitions;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.routing.Barrier;
import dev.suvanto.actors.routing.Exchange;
import dev.suvanto.actors.routing.Protocol;
import dev.suvanto.actors.routing.RoutingSettings;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.backup.Archive;
import dev.suvanto.persistence.backup.Inventory;
import dev.suvanto.persistence.directory.BackupDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.slf4j.LoggerFactory;

/** Takes backups of the whole cluster to this node's disk, and serves those of other nodes. */
public final class BackupService {
  private final Parts parts;
  private final Set<BackupDirectory> open = new HashSet<>();
  private boolean released;

  public BackupService(
      Stage stage,
      Catalog catalog,
      Barrier barrier,
      LocalPartitions local,
      Partitions routed,
      Optional<Network> network,
      Config config) {
    var settings = BackupSettings.of(config);
    var protocol =
        new Protocol<>(
            Service.BACKUP,
            Wire.of(Request::write, Request::read),
            Wire.of(Response::write, Response::read),
            new CutServer(local));
    var exchange = Exchange.start(stage, catalog, network, protocol, RoutingSettings.of(config));
    parts = new Parts(stage, catalog, barrier, routed, exchange, settings);
  }

  /**
   * Adds a backup to a directory, on a node that has started. Thread-safe. The stage fails with a
   * {@link Fault}, or with an {@link java.io.UncheckedIOException} if the directory is at fault.
   */
  public CompletionStage<Inventory> take(Path path) {
    return parts
        .onDisk(() -> open(path))
        .thenCompose(
            directory ->
                parts
                    .onDisk(
                        () ->
                            new Destination(
                                new Archive(directory), parts.catalog().state().clusterId()))
                    .thenCompose(destination -> BackupRun.start(parts, destination))
                    .whenComplete((inventory, failure) -> close(directory)));
  }

  /** Fails the backups under way. */
  public void close() {
    parts.exchange().close();
  }

  /** Lets go of their directories. For when the stage has stopped. */
  public synchronized void release() {
    released = true;
    List.copyOf(open).forEach(this::close);
  }

  private BackupDirectory open(Path path) throws IOException {
    var directory = BackupDirectory.forWriting(path);
    synchronized (this) {
      open.add(directory);
      if (released) {
        close(directory);
      }
    }
    return directory;
  }

  private synchronized void close(BackupDirectory directory) {
    open.remove(directory);
    try {
      directory.close();
    } catch (IOException e) {
      LoggerFactory.getLogger(BackupService.class).warn("{} did not close", directory.path(), e);
    }
  }
}
