package dev.suvanto.actors.entity;

import dev.suvanto.persistence.journal.Event;
import dev.suvanto.persistence.journal.SnapshotHead;
import java.util.List;
import java.util.Optional;

/** What the leader of a journal partition can be asked. Each may be asked again without harm. */
public sealed interface Question {
  /**
   * Stores all the events or none, unless the entity has one past {@code after}.
   *
   * @param repeated whether an earlier try may have stored them
   */
  record Append(String key, long after, List<Event> events, boolean repeated) implements Question {}

  record DeleteTo(String key, long sequenceNr) implements Question {}

  /**
   * Asks for the newest {@link Answer.Page} of an entity's events between two sequence numbers.
   *
   * @param startOffset an event of the entity to go back from, or {@link #HEAD}
   * @param waits whether to answer only once the entity has reached {@code from}
   */
  record Recall(String key, long from, long to, long startOffset, boolean waits)
      implements Question {
    public static final long HEAD = Long.MAX_VALUE;

    /** Asks for no event, and so learns only the highest sequence number. */
    public static Recall highest(String key) {
      return new Recall(key, 1, 0, HEAD, false);
    }
  }

  /**
   * Asks for the selected events in the next stretch of the log.
   *
   * @param waits whether to answer only once there may be one
   */
  record Scan(long fromOffset, Selection selection, boolean waits) implements Question {}

  /** Asks for the first keys in the order of {@link String#compareTo}, after a key. */
  record ListKeys(Optional<String> after, int limit) implements Question {}

  @SuppressWarnings("ArrayRecordComponent") // Carries bytes to a batch; never compared.
  record Save(String key, long sequenceNr, long timestampMs, byte[] value) implements Question {}

  /** Asks for the matching snapshot with the highest sequence number. */
  record Load(String key, Criteria criteria) implements Question {}

  record Forget(String key, Criteria criteria) implements Question {}

  /** Bounds on snapshots, all inclusive. */
  record Criteria(long minSequenceNr, long maxSequenceNr, long minTimeMs, long maxTimeMs) {
    boolean match(SnapshotHead snapshot) {
      return snapshot.sequenceNr() >= minSequenceNr
          && snapshot.sequenceNr() <= maxSequenceNr
          && snapshot.timestampMs() >= minTimeMs
          && snapshot.timestampMs() <= maxTimeMs;
    }
  }

  /** The events that a scan looks for. */
  sealed interface Selection {}

  record Tag(String tag) implements Selection {}

  /** The entities whose persistence id, the prefix and then the key, lies in these slices. */
  record Slices(String prefix, int min, int max) implements Selection {
    /** Pekko fixes both this and the hash, since projections store slices' numbers. */
    public static final int COUNT = 1_024;

    public static int of(String persistenceId) {
      return Math.abs(persistenceId.hashCode() % COUNT);
    }

    boolean hold(String key) {
      int slice = of(prefix + key);
      return slice >= min && slice <= max;
    }
  }

  /** Whether it is answered only once there is an event for it. */
  default boolean waits() {
    return false;
  }

  /** The memory that it holds until it is answered, roughly. */
  default int sizeBytes() {
    long bytes = 0;
    if (this instanceof Append append) {
      for (var event : append.events) {
        bytes += event.maxBytes();
      }
    } else if (this instanceof Save save) {
      bytes = save.value.length;
    }
    return Math.toIntExact(bytes);
  }
}
