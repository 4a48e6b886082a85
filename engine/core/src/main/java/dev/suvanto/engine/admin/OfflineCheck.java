package dev.suvanto.engine.admin;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.RaftCatalog;
import dev.suvanto.actors.catalog.StoredCatalog;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.node.Node;
import dev.suvanto.admin.Verification;
import dev.suvanto.admin.Verification.Problem;
import dev.suvanto.admin.Verification.State;
import dev.suvanto.engine.Directories;
import dev.suvanto.engine.Failures;
import dev.suvanto.persistence.cold.TieredStorage;
import dev.suvanto.persistence.log.LogVerifier;
import dev.suvanto.persistence.storage.ColdUnavailableException;
import dev.suvanto.persistence.storage.DiskFullException;
import dev.suvanto.persistence.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Reads every byte of a data directory that no engine has open. */
public final class OfflineCheck {
  private static final String CATALOG = "catalog";

  private final Storage storage;
  private final boolean repair;
  private final List<Problem> problems = new ArrayList<>();

  private OfflineCheck(Storage storage, boolean repair) {
    this.storage = storage;
    this.repair = repair;
  }

  public static Verification run(Path directory, boolean repair) {
    // Opening would make a data directory of a missing or an empty one.
    var names = directory.toFile().list();
    if (names == null || names.length == 0) {
      throw new RefusedException(
          Reason.NOT_FOUND, "There is no data directory at " + directory + ".");
    }
    try (var storage = Directories.open(directory, settings())) {
      return new OfflineCheck(storage, repair).run();
    } catch (IOException e) {
      throw new RefusedException(
          e instanceof DiskFullException ? Reason.DISK_FULL : Reason.UNAVAILABLE,
          "The check of " + directory + " could not finish, and can be run again: " + e,
          e);
    }
  }

  /** The application's own cold directory is not for this data directory, which knows its own. */
  private static Config settings() {
    return ConfigFactory.parseMap(Map.of("suvanto.cold.directory", ""))
        .withFallback(ConfigFactory.load());
  }

  private Verification run() throws IOException {
    if (storage instanceof TieredStorage tiers && !reaches(tiers) && repair) {
      // Whatever looks lost may only be out of reach.
      return new OfflineCheck(storage, false).run();
    }
    var folders = new ArrayList<>(storage.folders());
    folders.remove(RaftCatalog.FOLDER);
    folders.remove(Node.STATE_FOLDER);
    var state = checkCatalog(!folders.isEmpty());
    long records = 0;
    int partitions = 0;
    var unclaimed = new TreeSet<>(folders);
    for (var topic : state.topics()) {
      for (var id : topic.partitionIds()) {
        if (unclaimed.remove(id.folder())) {
          long found = checkLog(id.folder(), id.toString());
          records += topic.internal() ? 0 : found;
          partitions += topic.internal() ? 0 : 1;
        }
      }
    }
    for (var folder : unclaimed) {
      if (state == CatalogState.EMPTY) {
        // Without a catalog a log is known only by its folder.
        records += checkLog(folder, folder);
        partitions++;
      } else if (!state.explains(folder)) {
        problems.add(
            new Problem(
                folder,
                "The catalog never made this folder, and no engine starts beside it. Restore the catalog that belongs with it, or move it out of the directory.",
                State.DAMAGED));
      }
    }
    int topics = (int) state.topics().stream().filter(topic -> !topic.internal()).count();
    return new Verification(topics, partitions, records, problems);
  }

  private boolean reaches(TieredStorage tiers) throws IOException {
    try {
      tiers.check();
      return true;
    } catch (ColdUnavailableException e) {
      problems.add(
          new Problem(
              "cold storage",
              e.getMessage() + " Until then nothing can be repaired.",
              State.UNCHECKED));
      return false;
    }
  }

  private CatalogState checkCatalog(boolean mustExist) throws IOException {
    var folder = storage.folder(RaftCatalog.FOLDER);
    try {
      var stored =
          repair
              ? StoredCatalog.repair(folder, mustExist)
              : StoredCatalog.verify(folder, mustExist);
      stored
          .damage()
          .ifPresent(damage -> problems.add(new Problem(CATALOG, damage, damageState())));
      return stored.state();
    } catch (Fault fault) {
      if (fault.kind() != Fault.Kind.DAMAGED) {
        throw Failures.translate(fault);
      }
      problems.add(new Problem(CATALOG, String.valueOf(fault.getMessage()), State.DAMAGED));
      return CatalogState.EMPTY;
    }
  }

  private State damageState() {
    return repair ? State.REPAIRED : State.DAMAGED;
  }

  private long checkLog(String name, String subject) throws IOException {
    var folder = storage.folder(name);
    try {
      var found = repair ? LogVerifier.repair(folder) : LogVerifier.verify(folder);
      found
          .damages()
          .forEach(damage -> problems.add(new Problem(subject, damage.toString(), damageState())));
      return found.records();
    } catch (ColdUnavailableException e) {
      problems.add(new Problem(subject, String.valueOf(e.getMessage()), State.UNCHECKED));
      return 0;
    }
  }
}
