package dev.suvanto.actors.backup;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.routing.Barrier;
import dev.suvanto.actors.routing.Exchange;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Stage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * What a node's backups share.
 *
 * @param partitions the way to any leader
 */
record Parts(
    Stage stage,
    Catalog catalog,
    Barrier barrier,
    Partitions partitions,
    Exchange<Request, Response> exchange,
    BackupSettings settings) {

  interface DiskWork<T> {
    T run() throws IOException;
  }

  Executor disk() {
    return stage.executor(Lane.DISK);
  }

  /** A failure of the backup's own files comes as an {@link UncheckedIOException}. */
  <T> CompletableFuture<T> onDisk(DiskWork<T> work) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return work.run();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        disk());
  }
}
