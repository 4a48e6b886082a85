package dev.suvanto.engine.consumer;

import dev.suvanto.Entry;
import dev.suvanto.Group;
import dev.suvanto.Subscription;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
import java.util.List;
import java.util.Optional;

/**
 * A store outside the engine that keeps a group's positions itself, in the transactions that hold
 * the entries. The group's own positions then only show the lag. Every call runs on a handler
 * thread and may block. Whatever one throws ends the subscription, unless it is {@link Unfit}.
 */
public interface Destination<K, V> {
  /** Takes a partition over, so that no earlier owner can store anything more of it. */
  Outlet<K, V> claim(PartitionId partition);

  /** Where one partition's entries go. */
  interface Outlet<K, V> {
    /** The position that was stored when it was claimed. */
    Optional<LogPosition> found();

    /**
     * Converts entries, possibly none. The writes before may still be under way, or may fail.
     *
     * @param log the partition as it was when they were fetched
     */
    Write prepare(List<Entry<K, V>> entries, PartitionStatus log);
  }

  /** A partition's writes are made one at a time, in order. */
  interface Write {
    /** Stores the entries and the position after them, all or nothing. */
    void store(LogPosition after);
  }

  /** Some entry cannot be stored. Once it has been singled out, it meets {@link OnError}. */
  final class Unfit extends SuvantoException {
    private static final long serialVersionUID = 1;

    public Unfit(String message) {
      super(message);
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // Users are shown it, and the class is noise.
    public String toString() {
      return String.valueOf(getMessage());
    }
  }

  /** Starts a member of the group, which writes up to {@code writers} partitions at once. */
  default Subscription subscribe(Group<K, V> group, int writers) {
    var reading = (GroupReading<K, V>) group;
    return new GroupReading<>(reading.consumers, reading.plan.with(copy -> copy.keptOutside = true))
        .start(session -> new DestinationTarget<>(session, this, writers));
  }
}
