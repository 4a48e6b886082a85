package dev.suvanto.engine.table;

import dev.suvanto.engine.store.PackedView;
import dev.suvanto.engine.store.SortedKeys;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table's keys in one codec's order. Comparing keys is the user's code, so readers do all of it:
 * the writer only notes which keys came and went, and the next ordered read sorts those in. Once
 * the notes outgrow their limit the index is given up, to be built afresh when it is next needed.
 */
final class KeyIndex {
  private static final int NOTE_BYTES = 48;
  private static final int MIN_NOTES_BYTES = 256 << 10;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Note(byte[] key, boolean present) {}

  private final Comparator<byte[]> order;

  /** Guards the notes. It is never held while keys are compared, so the writer does not wait. */
  private final Object notesLock = new Object();

  private List<Note> notes = new ArrayList<>();
  private long notesBytes;
  private volatile boolean givenUp;

  private @Nullable PackedView unsorted;
  private @Nullable SortedKeys sorted;

  KeyIndex(PackedView snapshot, Comparator<byte[]> order) {
    this.order = order;
    unsorted = snapshot;
  }

  boolean isGivenUp() {
    return givenUp;
  }

  /** For the writer. */
  void note(byte[] key, boolean present, long tableBytes) {
    synchronized (notesLock) {
      notes.add(new Note(key, present));
      notesBytes += NOTE_BYTES + key.length;
      if (notesBytes > MIN_NOTES_BYTES + tableBytes / 32) {
        givenUp = true;
      }
    }
  }

  /** As {@link SortedKeys#next}; empty if the codec failed for an earlier reader. */
  synchronized Optional<List<byte[]>> next(
      byte @Nullable [] from, boolean inclusive, boolean ascending) {
    var keys = sorted;
    var snapshot = unsorted;
    // If the codec throws, the keys may be half changed, and are not used again.
    sorted = null;
    unsorted = null;
    if (snapshot != null) {
      keys = new SortedKeys(snapshot, order);
    }
    if (keys == null) {
      givenUp = true;
      return Optional.empty();
    }
    for (var note : takeNotes()) {
      keys.set(note.key(), note.present());
    }
    sorted = keys;
    return Optional.of(keys.next(from, inclusive, ascending));
  }

  private List<Note> takeNotes() {
    synchronized (notesLock) {
      var taken = notes;
      notes = new ArrayList<>();
      notesBytes = 0;
      return taken;
    }
  }
}
