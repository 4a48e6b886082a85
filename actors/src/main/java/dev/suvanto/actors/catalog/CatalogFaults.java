package dev.suvanto.actors.catalog;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.storage.DiskFullException;
import dev.suvanto.persistence.storage.Folder;

/** What callers are told when the catalog itself is in the way. */
final class CatalogFaults {
  private CatalogFaults() {}

  static Fault closed() {
    return new Fault(Fault.Kind.CLOSED, "The engine has been closed, so nothing was changed.");
  }

  static Fault stoppedMidway() {
    return new Fault(
        Fault.Kind.OUTCOME_UNKNOWN,
        "The engine stopped while the catalog was storing this change, which may or may not have been made. Look after the next start.");
  }

  static Fault diskFull(Folder folder) {
    return new Fault(
        Fault.Kind.DISK_FULL,
        "The disk has no room for the catalog (%s), so nothing was changed. Free some space, or delete a topic, and try again."
            .formatted(place(folder)));
  }

  static Fault inDoubt(Folder folder, Throwable cause) {
    return new Fault(
        Fault.Kind.OUTCOME_UNKNOWN,
        "The catalog (%s) failed while storing this change: %s. The change may or may not have been made. Check the disk, then look or try again."
            .formatted(place(folder), cause),
        cause);
  }

  static Fault unexplained(String logFolder) {
    return new Fault(
        Fault.Kind.DAMAGED,
        "The data directory holds a folder, %s, that its catalog never made, so the catalog may be older than the logs. The engine has not started, and the folder is untouched. Restore the catalog that belongs with it, or move it out of the directory."
            .formatted(Spelling.quote(logFolder)));
  }

  /** For a call that was not proposed. */
  static Fault unusable(Folder folder, Throwable cause) {
    if (cause instanceof Fault fault) {
      return fault;
    }
    if (cause instanceof DiskFullException) {
      return diskFull(folder);
    }
    return new Fault(
        Fault.Kind.UNAVAILABLE,
        "The catalog (%s) cannot be read or written: %s. Nothing was changed. Check the disk, and try again."
            .formatted(place(folder), cause),
        cause);
  }

  private static String place(Folder folder) {
    return folder.locate("raft.*");
  }
}
