package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.raft.StoredLog;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.util.Optional;

/**
 * The catalog of a node that is not running.
 *
 * @param state empty for a member of a cluster, whose files need not hold the present one
 * @param damage what was wrong with one of its two files, the other being whole
 */
public record StoredCatalog(CatalogState state, Optional<String> damage) {
  /**
   * Checks both files, and writes nothing.
   *
   * @throws Fault of kind {@code DAMAGED} if neither is whole, or if there are none though they
   *     {@code mustExist}
   */
  public static StoredCatalog verify(Folder folder, boolean mustExist) throws IOException {
    return of(new StoredLog(folder, mustExist));
  }

  /**
   * Like {@link #verify}, and rewrites a damaged file from the whole one. A member of a cluster is
   * refused with {@code CONFLICT}: a log that was repaired by itself would differ from its
   * replicas.
   */
  public static StoredCatalog repair(Folder folder, boolean mustExist) throws IOException {
    var log = new StoredLog(folder, mustExist);
    if (log.standing().clustered()) {
      throw new Fault(
          Fault.Kind.CONFLICT,
          "This data directory is that of a cluster's member, and a repair would make its logs differ from their replicas. It is untouched. Start the node, which replaces damaged logs from the others, or start it with an empty directory.");
    }
    log.repair();
    return of(log);
  }

  private static StoredCatalog of(StoredLog log) {
    var machine = new CatalogMachine((id, outcomes, after) -> {});
    if (!log.standing().clustered()) {
      log.replay(machine);
    }
    return new StoredCatalog(machine.state(), log.weakness());
  }
}
