package dev.suvanto.actors.catalog;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Spelling;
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

  static Fault notAlone() {
    return new Fault(
        Fault.Kind.CONFLICT,
        "This data directory is that of a cluster's member, and by itself it cannot tell which of its records count. The engine has not started, and the directory is untouched. Start it with its cluster settings, or ask a running node.");
  }

  static Fault outdated() {
    return new Fault(
        Fault.Kind.CONFLICT,
        "The cluster has known a later state of this data directory, so it is a copy or an old backup, and may lack records that it vouched for. The node has not started. Join with an empty directory, which is filled from the other nodes.");
  }

  static Fault noMajority(long waitedMs) {
    return new Fault(
        Fault.Kind.UNAVAILABLE,
        "This node has not reached a majority of the catalog's voters for %s ms, so nothing was changed. Check that more than half of them run and can be reached from here, and try again."
            .formatted(waitedMs));
  }

  static Fault unconfirmed(long waitedMs) {
    return new Fault(
        Fault.Kind.OUTCOME_UNKNOWN,
        "No majority of the catalog's voters has confirmed this change in %s ms. It may or may not be made. Check that more than half of them run and can be reached from here, then look or try again."
            .formatted(waitedMs));
  }

  static Fault answerMissed() {
    return new Fault(
        Fault.Kind.OUTCOME_UNKNOWN,
        "This node was out of touch when the catalog made or refused this change, and missed the answer. Look, or try again.");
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
