package dev.suvanto.engine.table;

import dev.suvanto.engine.store.PackedEntry;
import dev.suvanto.engine.store.PackedStore;
import dev.suvanto.engine.store.PackedView;
import dev.suvanto.engine.table.RawChange.Cause;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A table at one moment. It never changes, and any thread may read it. */
record Snapshot(PackedView entries, Layout layout) {
  static final Snapshot EMPTY = new Snapshot(new PackedStore(0).snapshot(), new Layout(1, false));

  /** The changes that lead from an earlier moment to this one, found as they are asked for. */
  Iterator<RawChange> since(Snapshot earlier) {
    return new Iterator<>() {
      private final Iterator<PackedEntry> old = earlier.entries.iterator();
      private final Iterator<PackedEntry> present = entries.iterator();
      private @Nullable RawChange found;

      @Override
      public boolean hasNext() {
        while (found == null && old.hasNext()) {
          found = removalOf(old.next(), earlier);
        }
        while (found == null && present.hasNext()) {
          found = changeTo(present.next(), earlier);
        }
        return found != null;
      }

      @Override
      public RawChange next() {
        var change = hasNext() ? found : null;
        if (change == null) {
          throw new NoSuchElementException();
        }
        found = null;
        return change;
      }
    };
  }

  private @Nullable RawChange removalOf(PackedEntry old, Snapshot earlier) {
    return withKeyOf(old) != null
        ? null
        : new RawChange(old.copyKey(), earlier.layout.copyValue(old), null, null);
  }

  private @Nullable RawChange changeTo(PackedEntry entry, Snapshot earlier) {
    var old = earlier.withKeyOf(entry);
    byte[] oldValue = old == null ? null : earlier.layout.copyValue(old);
    byte[] newValue = layout.copyValue(entry);
    return Arrays.equals(oldValue, newValue)
        ? null
        : new RawChange(
            entry.copyKey(), oldValue, newValue, new Cause(layout.partition(entry), entry.stamp()));
  }

  private @Nullable PackedEntry withKeyOf(PackedEntry other) {
    return entries.get(other.array(), other.keyStart(), other.keyLength());
  }
}
