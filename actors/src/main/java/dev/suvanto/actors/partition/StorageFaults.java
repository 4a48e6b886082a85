package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.persistence.log.DamagedLogException;
import dev.suvanto.persistence.storage.ColdUnavailableException;
import dev.suvanto.persistence.storage.DiskFullException;

/** Words for what a partition's disk did. */
final class StorageFaults {
  private StorageFaults() {}

  /** For a failure that changed nothing. */
  static Fault refusal(PartitionId partition, Throwable cause) {
    if (cause instanceof DamagedLogException) {
      return new Fault(
          Kind.DAMAGED, "Partition " + partition + " cannot be read: " + cause.getMessage(), cause);
    }
    if (cause instanceof ColdUnavailableException) {
      return new Fault(
          Kind.COLD_MISSING,
          "Partition " + partition + " needs its cold segments. " + cause.getMessage(),
          cause);
    }
    if (cause instanceof DiskFullException) {
      return new Fault(
          Kind.DISK_FULL,
          "Partition %s has no room: %s. Nothing that was acknowledged is lost, and writes resume when there is space. Free some, or delete a topic."
              .formatted(partition, sentence(cause)),
          cause);
    }
    return new Fault(
        Kind.UNAVAILABLE, "Partition " + partition + " cannot use its files: " + cause, cause);
  }

  /** For a failure in the middle of a write. */
  static Fault doubt(PartitionId partition, Throwable cause) {
    return new Fault(
        Kind.OUTCOME_UNKNOWN,
        "Partition %s failed while writing, and recovers from what is known to be on disk: %s"
            .formatted(partition, cause),
        cause);
  }

  /** For a write whose leader was replaced before the other replicas had answered. */
  static Fault deposed(PartitionId partition) {
    return new Fault(
        Kind.OUTCOME_UNKNOWN,
        "Partition " + partition + " changed its leader before the write was acknowledged.");
  }

  /** What was found, without the advice for a log that has no other copy. */
  static String finding(Fault damage) {
    return damage.getCause() instanceof DamagedLogException found
        ? found.damage().toString()
        : String.valueOf(damage.getMessage());
  }

  private static String sentence(Throwable cause) {
    return String.valueOf(cause.getMessage()).replaceFirst("\\.$", "");
  }
}
