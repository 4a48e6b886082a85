package dev.suvanto.engine.table;

import dev.suvanto.engine.table.Request.Subscribe;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Those who hear of a table's changes. Part of the table's actor. */
final class Subscribers {
  private final List<Backlog> backlogs = new ArrayList<>();

  /** Those who came before the table had loaded. */
  private final List<Subscribe> early = new ArrayList<>();

  void add(Subscribe request, @Nullable Contents shown) {
    if (shown == null) {
      early.add(request);
      return;
    }
    if (request.withContent()) {
      request.backlog().addDifference(Snapshot.EMPTY, shown.snapshot());
    }
    dropEnded();
    backlogs.add(request.backlog());
  }

  void admitEarly(Contents loaded) {
    early.forEach(request -> add(request, loaded));
    early.clear();
  }

  boolean any() {
    dropEnded();
    return !backlogs.isEmpty();
  }

  void tell(List<RawChange> changes) {
    if (!changes.isEmpty()) {
      long sizeBytes = changes.stream().mapToLong(RawChange::sizeBytes).sum();
      backlogs.forEach(backlog -> backlog.addChanges(changes, sizeBytes));
    }
  }

  void tellDifference(Snapshot before, Snapshot after) {
    backlogs.forEach(backlog -> backlog.addDifference(before, after));
  }

  private void dropEnded() {
    backlogs.removeIf(backlog -> backlog.ended().isDone());
  }
}
