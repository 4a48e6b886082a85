package dev.suvanto.actors.backup;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.CatalogCopy;
import dev.suvanto.actors.catalog.Leap;
import dev.suvanto.actors.catalog.RaftCatalog;
import dev.suvanto.actors.partition.LocalPartitions;
import dev.suvanto.persistence.backup.Archive;
import dev.suvanto.persistence.backup.Inventory;
import dev.suvanto.persistence.backup.LogCopy;
import dev.suvanto.persistence.backup.LogRestore;
import dev.suvanto.persistence.storage.Storage;
import java.io.IOException;
import java.util.HashMap;
import java.util.random.RandomGenerator;

/** Makes a lone node's files of a backup. */
public final class Restore {
  private Restore() {}

  /** Fills an empty storage, durably, and checks every byte that it reads. Blocks. */
  public static void run(
      Archive archive,
      Inventory backup,
      Storage storage,
      Config config,
      long nowMs,
      RandomGenerator random)
      throws IOException {
    var catalog = CatalogCopy.decode(backup.catalogBytes());
    var copies = new HashMap<String, LogCopy>();
    backup.logs().forEach(copy -> copies.put(copy.folder(), copy));
    for (var topic : catalog.topics()) {
      var settings = LocalPartitions.logSettings(config, topic.settings());
      for (var partition : topic.partitionIds()) {
        var copy = copies.get(partition.folder());
        if (copy != null) {
          LogRestore.run(archive, copy, storage.folder(partition.folder()), settings);
        }
      }
    }
    var leap = new Leap(backup.takenMs(), nowMs);
    CatalogCopy.restore(catalog, storage.folder(RaftCatalog.FOLDER), leap, random);
  }
}
