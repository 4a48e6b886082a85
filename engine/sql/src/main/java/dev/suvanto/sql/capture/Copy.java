package dev.suvanto.sql.capture;

import java.sql.SQLException;
import java.util.Optional;

/**
 * Makes the topic equal to a snapshot. It writes only what differs, so a copy that is made again,
 * after a crash or a change of the table's definition, repeats no row.
 */
final class Copy {
  private final Destination destination;
  private final Pulse pulse;
  private final Checkpoint unfinished;

  /** The checkpoint is at the snapshot's position. */
  Copy(Destination destination, Pulse pulse, Checkpoint checkpoint) {
    this.destination = destination;
    this.pulse = pulse;
    unfinished = checkpoint.spoiled();
  }

  /** Leaves its last part for the caller to commit. */
  void from(Snapshot snapshot, SourceTable table, RowFormat format) throws SQLException {
    try (var unmatched = destination.takeContents()) {
      snapshot.read(
          table,
          format,
          (key, value) -> {
            var stored = unmatched.get(key);
            if (stored.isPresent()) {
              unmatched.put(key, null);
            }
            if (stored.isEmpty() || !isSame(stored.get(), value)) {
              destination.write(key, value, Optional.empty());
            }
            goOn();
          });
      unmatched.forEachKey(
          key -> {
            destination.write(key, null, Optional.empty());
            goOn();
          });
    }
  }

  private void goOn() throws SQLException {
    pulse.beat();
    if (destination.isOverdue()) {
      destination.commit(unfinished);
    }
  }

  /** A column that was added is no difference where it is NULL. */
  private static boolean isSame(String stored, String value) {
    return stored.equals(value) || RowFormat.fields(stored).equals(RowFormat.fields(value));
  }
}
