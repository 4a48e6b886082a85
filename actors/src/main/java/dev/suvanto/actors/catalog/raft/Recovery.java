package dev.suvanto.actors.catalog.raft;

import dev.suvanto.actors.catalog.raft.Copy.Reach;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.util.Optional;

/**
 * Reads both files, writing nothing, and decides which to believe.
 *
 * <p>The copy that reaches further wins. A mark is written only after what it covers was forced, so
 * bad bytes beyond the higher mark are a write that never finished, and bad bytes before it are
 * damage.
 */
final class Recovery {
  static final String MAIN = "raft.main";
  static final String MIRROR = "raft.mirror";

  final Copy best;
  final boolean bestIsMain;
  private final Copy other;
  private final Reach mark;

  /** Throws a {@link Fault} of kind {@code DAMAGED} if neither copy holds all that was forced. */
  Recovery(Folder folder, boolean mustExist) throws IOException {
    var main = new Copy(folder, MAIN);
    var mirror = new Copy(folder, MIRROR);
    bestIsMain = !main.reach.before(mirror.reach);
    best = bestIsMain ? main : mirror;
    other = bestIsMain ? mirror : main;
    mark = main.mark.before(mirror.mark) ? mirror.mark : main.mark;
    // The very first checkpoint reaches the main file only once the mirror holds it.
    if (best.reach.before(mark) || (best.payloads.isEmpty() && !main.blank())) {
      throw new Fault(
          Fault.Kind.DAMAGED,
          "Both copies of the catalog are damaged: %s, and %s. The node cannot start, and has changed nothing. Restore the data directory from a backup."
              .formatted(main.failure(mark), mirror.failure(mark)));
    }
    if (mustExist && best.payloads.isEmpty()) {
      throw new Fault(
          Fault.Kind.DAMAGED,
          "The data directory holds logs, but its catalog is missing or blank: %s and %s. The node cannot start, and has changed nothing. Restore the data directory from a backup."
              .formatted(main.location, mirror.location));
    }
  }

  /** Whether every acknowledged byte of the best copy is known to be on the disk itself. */
  boolean bestIsForced() {
    return bestIsMain && best.reach.generation() == mark.generation();
  }

  /** Says where the other copy falls short, if it lacks something that was acknowledged. */
  Optional<String> weakness() {
    return other.reach.before(mark)
        ? Optional.of(
            "One copy of the catalog is damaged or incomplete: %s. Nothing is lost, since %s is whole."
                .formatted(other.failure(mark), best.location))
        : Optional.empty();
  }
}
