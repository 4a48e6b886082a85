package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.raft.StoredLog;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.util.Optional;

/**
 * The catalog of a node that is not running.
 *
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

  /** Like {@link #verify}, and rewrites a damaged file from the whole one. */
  public static StoredCatalog repair(Folder folder, boolean mustExist) throws IOException {
    var log = new StoredLog(folder, mustExist);
    log.repair();
    return of(log);
  }

  private static StoredCatalog of(StoredLog log) {
    var machine = new CatalogMachine((id, outcomes, after) -> {});
    log.replay(machine);
    return new StoredCatalog(machine.state(), log.weakness());
  }
}
