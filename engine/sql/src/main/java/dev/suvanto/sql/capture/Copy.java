package dev.suvanto.sql.capture;

import dev.suvanto.KeyValue;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Makes the topic equal to a snapshot. It writes only what differs, so a copy that is made again,
 * after a crash or a change of the table's definition, repeats no row.
 */
final class Copy {
  private final Destination destination;
  private final Pulse pulse;
  private final Checkpoint unfinished;

  /** The keys that the topic had, and that the snapshot has not shown yet. */
  private final Set<String> unmatched = new HashSet<>();

  /** The checkpoint is at the snapshot's position. */
  Copy(Destination destination, Pulse pulse, Checkpoint checkpoint) {
    this.destination = destination;
    this.pulse = pulse;
    unfinished = checkpoint.spoiled();
  }

  /** Leaves its last part for the caller to commit. */
  void from(Snapshot snapshot, SourceTable table, RowFormat format) throws SQLException {
    var contents = destination.contents();
    contents.scan().map(KeyValue::key).forEach(unmatched::add);
    if (unmatched.isEmpty()) {
      destination.forgetContents(); // Or it would come to hold the parts of a long copy.
    }
    snapshot.read(
        table,
        format,
        (key, value) -> {
          boolean kept = unmatched.remove(key) && isSame(contents.get(key).orElseThrow(), value);
          if (!kept) {
            destination.write(key, value, Optional.empty());
          }
          goOn();
        });
    for (var key : unmatched) {
      destination.write(key, null, Optional.empty());
      goOn();
    }
    destination.forgetContents();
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
