package dev.suvanto.actors.journal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Puts a journal's records back together as its latest snapshot and the changes since. */
final class History {
  private final List<Fragment> unfinished = new ArrayList<>();
  private final List<Entry> changes = new ArrayList<>();
  private Optional<Entry> snapshot = Optional.empty();

  /** Takes records in offset order, passing over void ones and entries that were never finished. */
  void add(long offset, Fragment fragment) {
    if (fragment.offset() != offset) {
      return;
    }
    if (fragment.index() != unfinished.size()) {
      unfinished.clear();
    }
    if (fragment.index() == unfinished.size()) {
      unfinished.add(fragment);
      if (fragment.isLast()) {
        finish(fragment);
      }
    }
  }

  /** Checks that no change is missing or repeated. */
  void check(long startOffset) throws IOException {
    if (startOffset > 0 && snapshot.isEmpty()) {
      throw new IOException("it starts at offset " + startOffset + " but holds no snapshot");
    }
    long expected = snapshot.map(Entry::sequenceNr).orElse(0L);
    for (var change : changes) {
      if (change.sequenceNr() != ++expected) {
        throw new IOException("change " + change.sequenceNr() + " stands in place of " + expected);
      }
    }
  }

  Optional<Entry> snapshot() {
    return snapshot;
  }

  List<Entry> changes() {
    return changes;
  }

  long sequenceNr() {
    return snapshot.map(Entry::sequenceNr).orElse(0L) + changes.size();
  }

  private void finish(Fragment last) {
    var events =
        ByteBuffer.allocate(unfinished.stream().mapToInt(f -> f.bytes().remaining()).sum());
    unfinished.forEach(fragment -> events.put(fragment.bytes()));
    unfinished.clear();
    var entry = new Entry(last.kind(), last.sequenceNr(), events.flip());
    if (entry.kind() == Entry.Kind.SNAPSHOT) {
      snapshot = Optional.of(entry);
      changes.clear();
    } else {
      changes.add(entry);
    }
  }
}
