package dev.suvanto.streams.state.cache;

import dev.suvanto.KeyRange;
import dev.suvanto.codec.Shapes;
import dev.suvanto.streams.state.KeyValueStore;
import dev.suvanto.streams.state.Slot;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.rows.Layout;
import dev.suvanto.streams.state.rows.Rows;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A cell for each key in use. */
final class KeyValueCache<K, V> extends Cache<K, V, Slot<K, V>> implements KeyValueStore<K, V> {
  private static final int MIN_PINNED_SINCE_SCAN = 4;

  private final String name;
  private final KeyTable<K, Cell<K, V>> cells;

  /** The pinned cells by row key, kept only while scans are frequent enough to pay for it. */
  private @Nullable NavigableMap<byte[], Cell<K, V>> pinned;

  private int pinnedSinceScan;

  KeyValueCache(StoreSpec<?> spec, Rows rows, Shapes shapes, long seed) {
    super(spec, rows, shapes);
    name = spec.name();
    cells = new KeyTable<>(keys, seed);
  }

  @Override
  public Cell<K, V> slot(K key) {
    var cell = cells.find(key);
    return cell == null ? hold(read(key)) : unexpired(cell);
  }

  @Override
  public @Nullable Slot<K, V> find(K key) {
    var cell = cells.find(key);
    if (cell == null) {
      if (complete) {
        return null;
      }
      cell = read(key);
      if (cell.isEmpty()) {
        return null;
      }
      hold(cell);
    }
    return unexpired(cell).isEmpty() ? null : cell;
  }

  private Cell<K, V> read(K key) {
    var cell = cells.create(key, (own, bytes) -> new Cell<>(this, own, bytes));
    if (!complete) {
      load(cell, rows.get(cell.rowKey()));
    }
    return cell;
  }

  private Cell<K, V> hold(Cell<K, V> cell) {
    cell.mark(Cell.HELD, true);
    cells.add(cell);
    return unexpired(cell);
  }

  private Cell<K, V> unexpired(Cell<K, V> cell) {
    if (cell.writtenAtMs() < horizonMs && expiresByValue(cell)) {
      soil(cell);
    }
    return cell;
  }

  @Override
  public Iterable<Slot<K, V>> range(KeyRange<K> range) {
    var span = layout.spanOf(range, cells::encode);
    return () -> new RangeScan<>(this, span, range.ascending());
  }

  @Override
  public Iterable<Slot<K, V>> startingWith(K prefix) {
    byte[] from = layout.rowKey(cells.encode(prefix));
    return () -> new RangeScan<>(this, new Layout.Span(from, Layout.afterAllWith(from)), true);
  }

  /** What a committed row is now: its cell if it has one, and else a loose one. */
  Cell<K, V> cellOfRow(byte[] rowKey, byte[] row) {
    byte[] keyBytes = layout.keyOf(rowKey);
    K key = cells.decode(keyBytes);
    var cell = cells.find(key);
    if (cell != null) {
      return unexpired(cell);
    }
    cell = new Cell<>(this, key, keyBytes);
    if (Layout.timestampOf(row) >= horizonMs) {
      load(cell, row);
    }
    return cell;
  }

  /** The first pinned cell in a span, from one of its ends. */
  Map.@Nullable Entry<byte[], Cell<K, V>> firstPinned(byte[] from, byte[] to, boolean ascending) {
    pinnedSinceScan = 0;
    if (pinned == null) {
      var sorted = new TreeMap<byte[], Cell<K, V>>(Arrays::compareUnsigned);
      dirty.forEach(cell -> sorted.put(cell.rowKey(), cell));
      inFlight.forEach(delta -> delta.cells.forEach(cell -> sorted.put(cell.rowKey(), cell)));
      pinned = sorted;
    }
    var entry = ascending ? pinned.ceilingEntry(from) : pinned.lowerEntry(to);
    if (entry == null
        || Arrays.compareUnsigned(entry.getKey(), from) < 0
        || Arrays.compareUnsigned(entry.getKey(), to) >= 0) {
      return null;
    }
    unexpired(entry.getValue());
    return entry;
  }

  @Override
  public void expireBefore(long timeMs) {
    if (!layout.isIndexed()) {
      throw new IllegalStateException(
          "Store '%s' cannot expire values, since it does not keep them by time. Give its spec an expireAfter."
              .formatted(name));
    }
    horizonMs = Math.max(horizonMs, timeMs);
  }

  @Override
  void soil(Cell<K, V> cell) {
    if (pinned != null && !isPinned(cell)) {
      pinned.put(cell.rowKey(), cell);
      if (++pinnedSinceScan > MIN_PINNED_SINCE_SCAN + pinned.size() / 2) {
        pinned = null;
      }
    }
    super.soil(cell);
  }

  @Override
  Cell<K, V> heldFor(Cell<K, V> loose) {
    return slot(loose.key);
  }

  @Override
  void filledOrEmptied(Cell<K, V> cell) {}

  @Override
  void released(Cell<K, V> cell) {
    if (pinned != null) {
      pinned.remove(cell.rowKey());
    }
    if (cell.isEmpty() && cell.is(Cell.HELD)) {
      cell.mark(Cell.HELD, false);
      cells.remove(cell);
    }
  }

  @Override
  void sweep(byte[] rowKey, Delta<K, V> delta, Changelog changelog) {
    // Looking at a value is what expires it.
    var unused = slot(cells.decode(layout.keyOf(rowKey)));
  }

  @Override
  boolean needsSweep() {
    return true;
  }

  @Override
  public void expect(byte[] data, int[] ranges, int count) {
    cells.touch(data, ranges, count, cell -> cell.flags + (cell.isEmpty() ? 0 : 1));
  }

  @Override
  int cellCount() {
    return cells.size();
  }

  @Override
  void evict(boolean keepRecent) {
    cells.retain(cell -> staysThroughTrim(cell, keepRecent));
  }

  @Override
  void forgetCells() {
    cells.clear();
    pinned = null;
  }
}
