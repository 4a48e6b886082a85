package dev.suvanto.actors.backup;

import dev.suvanto.actors.catalog.CatalogCopy;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.backup.Archive;
import dev.suvanto.persistence.backup.Inventory;
import dev.suvanto.persistence.backup.LogCopy;
import dev.suvanto.persistence.backup.Piece;
import dev.suvanto.persistence.backup.PieceWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A backup in the making, and what its directory has of each log so far. Thread-safe. */
final class Destination {
  private final Archive archive;
  private final int number;
  private final AtomicInteger serials = new AtomicInteger();

  /** By folder: the last backup's, or what an earlier cut of this one has left. */
  private final Map<String, LogCopy> copies = new ConcurrentHashMap<>();

  /** Blocks. It refuses the directory of another cluster. */
  Destination(Archive archive, UUID clusterId) throws IOException {
    this.archive = archive;
    var last = archive.newestSound();
    if (last.isPresent() && !last.get().clusterId().equals(clusterId)) {
      throw new Fault(
          Fault.Kind.CONFLICT,
          "The directory %s holds the backups of cluster %s, and this is cluster %s, so nothing was written. Use a new directory. A restored engine needs one too."
              .formatted(archive.directory().path(), last.get().clusterId(), clusterId));
    }
    last.ifPresent(inventory -> inventory.logs().forEach(this::note));
    number = archive.begin();
  }

  Optional<LogCopy> copyOf(PartitionId partition) {
    return Optional.ofNullable(copies.get(partition.folder()));
  }

  void note(LogCopy copy) {
    copies.put(copy.folder(), copy);
  }

  boolean has(Piece piece) {
    return archive.has(piece);
  }

  PieceWriter newPiece(long fromOffset) throws IOException {
    return archive.newPiece(number, serials.incrementAndGet(), fromOffset);
  }

  /** Gives back the space that a failed backup took, which the engine may need. Blocks. */
  Destination abandon() throws IOException {
    archive.removeUnfinished();
    return this;
  }

  /** Makes the backup exist, once every partition of the cut has been copied. Blocks. */
  Inventory finish(Cut cut) throws IOException {
    var inventory =
        new Inventory(
            number,
            cut.catalog().clusterId(),
            cut.takenMs(),
            ByteBuffer.wrap(CatalogCopy.encode(cut.catalog())),
            cut.partitions().stream().map(each -> copyOf(each).orElseThrow()).toList());
    archive.finish(inventory);
    return inventory;
  }
}
