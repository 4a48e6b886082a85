package dev.suvanto.streams.state.cache;

import dev.suvanto.streams.state.Slot;
import dev.suvanto.streams.state.rows.Layout;
import dev.suvanto.streams.state.rows.RowCursor;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Merges a key-value store's committed rows with its pinned cells, in the order of their keys. */
final class RangeScan<K, V> implements Iterator<Slot<K, V>> {
  private final KeyValueCache<K, V> store;
  private final RowCursor rows;
  private final boolean ascending;
  private byte[] from;
  private byte[] to;
  private @Nullable Cell<K, V> found;

  RangeScan(KeyValueCache<K, V> store, Layout.Span span, boolean ascending) {
    this.store = store;
    this.ascending = ascending;
    from = span.from();
    to = span.to();
    rows = new RowCursor(store.rows, span, ascending);
  }

  @Override
  public boolean hasNext() {
    while (found == null || found.isEmpty()) {
      found = step();
      if (found == null) {
        return false;
      }
    }
    return true;
  }

  @Override
  public Slot<K, V> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    var slot = Objects.requireNonNull(found);
    found = null;
    return slot;
  }

  private @Nullable Cell<K, V> step() {
    var row = rows.peek();
    var pinned = store.firstPinned(from, to, ascending);
    if (pinned != null && (row == null || precedes(pinned.getKey(), row.key()))) {
      pass(pinned.getKey());
      return pinned.getValue();
    }
    if (row == null) {
      return null;
    }
    rows.advance();
    pass(row.key());
    return store.cellOfRow(row.key(), Objects.requireNonNull(row.value()));
  }

  private boolean precedes(byte[] one, byte[] other) {
    return Arrays.compareUnsigned(one, other) * (ascending ? 1 : -1) < 0;
  }

  private void pass(byte[] rowKey) {
    if (ascending) {
      from = Layout.after(rowKey);
    } else {
      to = rowKey;
    }
  }
}
