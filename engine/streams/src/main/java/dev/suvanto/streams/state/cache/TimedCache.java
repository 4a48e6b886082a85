package dev.suvanto.streams.state.cache;

import static dev.suvanto.streams.state.cache.Cell.EXPIRED;
import static dev.suvanto.streams.state.cache.Cell.HELD;
import static dev.suvanto.streams.state.cache.Cell.LOGGED;
import static dev.suvanto.streams.state.cache.Cell.STORED;

import dev.suvanto.codec.Shapes;
import dev.suvanto.streams.state.ByteStore.Row;
import dev.suvanto.streams.state.EventStore;
import dev.suvanto.streams.state.SessionStore;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.WindowSlot;
import dev.suvanto.streams.state.rows.Layout;
import dev.suvanto.streams.state.rows.RowCursor;
import dev.suvanto.streams.state.rows.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Windows, sessions or events: a {@link Series} of cells for each key in use, and a {@link
 * Timeline} across them. A cell that is deleted or expires before any flush costs no bytes at all.
 */
final class TimedCache<K, V> extends Cache<K, V, WindowSlot<K, V>>
    implements SessionStore<K, V>, EventStore<K, V> {
  /** So many keys without a window are kept, since most get another. */
  private static final int SPARE_SERIES = 1 << 16;

  private static final long UNKNOWN = Long.MAX_VALUE;

  private final KeyTable<K, Series<K, V>> series;
  private final Timeline<K, V> timeline = new Timeline<>();
  private final TimeScan<K, V> scan = new TimeScan<>(this, timeline);
  private int cells;

  /** No row without a cell ends after this. */
  private long uncachedToMs = UNKNOWN;

  TimedCache(StoreSpec<?> spec, Rows rows, Shapes shapes, long seed) {
    super(spec, rows, shapes);
    series = new KeyTable<>(keys, seed);
  }

  @Override
  public WindowCell<K, V> slot(K key, long startMs, long endMs) {
    var ofKey = seriesOf(key);
    var cell = ofKey.latest;
    return cell != null && cell.endMs == endMs && cell.start == startMs && endMs >= horizonMs
        ? cell
        : cellOf(ofKey, startMs, endMs);
  }

  private WindowCell<K, V> cellOf(Series<K, V> ofKey, long start, long endMs) {
    if (endMs < horizonMs) {
      return new WindowCell<>(this, ofKey, start, endMs);
    }
    var cell = ofKey.find(start, endMs);
    if (cell == null) {
      cell = new WindowCell<>(this, ofKey, start, endMs);
      if (!complete && endMs <= ofKey.loadedAfterMs) {
        load(cell, rows.get(cell.rowKey()));
      }
      hold(cell);
    }
    return cell;
  }

  private Series<K, V> seriesOf(K key) {
    var ofKey = series.find(key);
    return ofKey == null ? newSeries(key) : ofKey;
  }

  private Series<K, V> newSeries(K key) {
    var ofKey = series.create(key, Series::new);
    ofKey.loadedAfterMs = complete ? Long.MIN_VALUE : Long.MAX_VALUE;
    series.add(ofKey);
    return ofKey;
  }

  private void hold(WindowCell<K, V> cell) {
    cell.mark(HELD, true);
    cell.series.add(cell);
    cells++;
    if (!cell.isEmpty()) {
      timeline.add(cell);
    }
  }

  private void letGo(WindowCell<K, V> cell) {
    cell.series.remove(cell);
    cells--;
    drop(cell);
  }

  @Override
  public @Nullable V get(K key, long startMs, long endMs) {
    var found = fetch(key, endMs, endMs);
    found.removeIf(slot -> slot.startMs() != startMs);
    return found.isEmpty() ? null : found.get(0).value();
  }

  @Override
  public WindowSlot<K, V> append(K key, V value, long timeMs) {
    Objects.requireNonNull(value, "An event cannot be null");
    var ofKey = seriesOf(key);
    loadFrom(ofKey, Math.max(timeMs, horizonMs));
    int after = ofKey.search(Long.MAX_VALUE, timeMs);
    var last = after == 0 ? null : ofKey.get(after - 1);
    var cell = cellOf(ofKey, last != null && last.endMs == timeMs ? last.start + 1 : 0, timeMs);
    cell.set(value, timeMs);
    return cell;
  }

  @Override
  public List<WindowSlot<K, V>> fetch(K key, long fromEndMs, long toEndMs) {
    return select(key, fromEndMs, toEndMs, Long.MAX_VALUE);
  }

  @Override
  public List<WindowSlot<K, V>> findSessions(K key, long earliestEndMs, long latestStartMs) {
    return select(key, earliestEndMs, Long.MAX_VALUE, latestStartMs);
  }

  private List<WindowSlot<K, V>> select(K key, long fromEndMs, long toEndMs, long latestStart) {
    var found = new ArrayList<WindowSlot<K, V>>();
    var ofKey = complete ? series.find(key) : seriesOf(key);
    if (ofKey != null) {
      long fromMs = Math.max(fromEndMs, horizonMs);
      loadFrom(ofKey, fromMs);
      for (int index = ofKey.search(Long.MIN_VALUE, fromMs); index < ofKey.size(); index++) {
        var cell = ofKey.get(index);
        if (cell.endMs > toEndMs) {
          break;
        }
        if (!cell.isEmpty() && cell.start <= latestStart) {
          found.add(cell);
        }
      }
    }
    return found;
  }

  /** Gives a cell to each of a key's rows that ends at or after a time. */
  private void loadFrom(Series<K, V> ofKey, long fromMs) {
    if (complete || fromMs > ofKey.loadedAfterMs) {
      return;
    }
    var cursor =
        new RowCursor(rows, layout.spanOf(ofKey.keyBytes, fromMs, ofKey.loadedAfterMs), true);
    for (var row = cursor.peek(); row != null; row = cursor.next()) {
      long start = Layout.startOf(row.key());
      long endMs = Layout.endOf(row.key());
      if (ofKey.find(start, endMs) == null) {
        var cell = new WindowCell<>(this, ofKey, start, endMs);
        load(cell, row.value());
        hold(cell);
      }
    }
    ofKey.loadedAfterMs = Math.max(fromMs, Long.MIN_VALUE + 1) - 1;
  }

  @Override
  public void forEachEnding(
      long fromEndMs, long toEndMs, Consumer<? super WindowSlot<K, V>> visitor) {
    scan.walk(
        Math.max(fromEndMs, horizonMs),
        toEndMs,
        cell -> {
          visitor.accept(cell);
          return true;
        });
  }

  @Override
  public long nextEnd(long fromEndMs) {
    long[] found = {Long.MAX_VALUE};
    scan.walk(
        Math.max(fromEndMs, horizonMs),
        Long.MAX_VALUE,
        cell -> {
          found[0] = cell.endMs;
          return false;
        });
    return found[0];
  }

  /** The held cell of a committed row, if it has one. */
  @Nullable WindowCell<K, V> heldAt(byte[] rowKey) {
    var ofKey = series.find(series.decode(layout.keyOf(rowKey)));
    return ofKey == null ? null : ofKey.find(Layout.startOf(rowKey), Layout.endOf(rowKey));
  }

  WindowCell<K, V> looseAt(byte[] rowKey) {
    byte[] keyBytes = layout.keyOf(rowKey);
    var ofKey = new Series<K, V>(series.decode(keyBytes), keyBytes);
    var cell = new WindowCell<>(this, ofKey, Layout.startOf(rowKey), Layout.endOf(rowKey));
    load(cell, rows.get(rowKey));
    return cell;
  }

  @Override
  public void expireBefore(long timeMs) {
    if (timeMs > horizonMs) {
      horizonMs = timeMs;
      timeline.removeBefore(timeMs, this::expire);
    }
  }

  private void expire(WindowCell<K, V> cell) {
    letGo(cell);
    cell.mark(EXPIRED, true);
    if (cell.is(LOGGED)) {
      soil(cell);
    }
  }

  @Override
  @Nullable Cell<K, V> heldFor(Cell<K, V> loose) {
    var window = (WindowCell<K, V>) loose;
    return window.endMs < horizonMs ? null : slot(window.key, window.start, window.endMs);
  }

  @Override
  void filledOrEmptied(Cell<K, V> changed) {
    var cell = (WindowCell<K, V>) changed;
    if (cell.isEmpty()) {
      timeline.remove(cell);
      if (!cell.is(LOGGED | STORED) && !isInFlight(cell)) {
        letGo(cell);
      }
    } else if (cell.endMs < horizonMs) {
      expire(cell);
    } else {
      timeline.add(cell);
    }
  }

  @Override
  void released(Cell<K, V> cell) {
    if (cell.isEmpty() && cell.is(HELD)) {
      letGo((WindowCell<K, V>) cell);
    }
  }

  @Override
  void sweep(byte[] rowKey, Delta<K, V> delta, Changelog changelog) {
    long endMs = Layout.endOf(rowKey);
    changelog.write(
        Layout.loggedKey(layout.keyOf(rowKey), endMs, Layout.startOf(rowKey)), null, endMs);
    delta.rows.add(new Row(rowKey, null));
  }

  @Override
  boolean needsSweep() {
    return !complete;
  }

  /** Once the rows without a cell have all expired, the cache is complete again. */
  @Override
  void swept() {
    if (uncachedToMs == UNKNOWN) {
      var last = rows.scan(Layout.indexAt(Long.MIN_VALUE), Layout.endOfIndex(), false, 1);
      uncachedToMs = last.isEmpty() ? Long.MIN_VALUE : Layout.timeOfIndexed(last.get(0).key());
    }
    complete = uncachedToMs < horizonMs;
  }

  @Override
  public void expect(byte[] data, int[] ranges, int count) {
    series.touch(
        data, ranges, count, holdsEvents ? TimedCache::touchEnds : TimedCache::touchLatest);
  }

  /** A key's events are searched and added to, where its windows are mostly just updated. */
  private static int touchEnds(Series<?, ?> ofKey) {
    return ofKey.size() == 0 ? 0 : (int) ofKey.get(0).endMs + touchLatest(ofKey);
  }

  private static int touchLatest(Series<?, ?> ofKey) {
    var cell = ofKey.latest;
    return cell == null ? ofKey.size() : cell.flags + (int) cell.endMs;
  }

  @Override
  int cellCount() {
    return Math.max(cells, series.size());
  }

  @Override
  public void tidy() {
    super.tidy();
    if (series.size() > 2L * cells + SPARE_SERIES) {
      series.retain(ofKey -> ofKey.size() > 0);
    }
  }

  @Override
  void evict(boolean keepRecent) {
    series.retain(
        ofKey -> {
          ofKey.retain(cell -> staysThroughTrim(cell, keepRecent) || evicted(cell));
          return ofKey.size() > 0;
        });
    scan.forget();
  }

  private boolean evicted(WindowCell<K, V> cell) {
    timeline.remove(cell);
    cells--;
    if (cell.is(STORED)) {
      cell.series.loadedAfterMs = Math.max(cell.series.loadedAfterMs, cell.endMs);
      uncachedToMs = Math.max(uncachedToMs, cell.endMs);
    }
    return false;
  }

  @Override
  void forgetCells() {
    series.clear();
    timeline.clear();
    scan.forget();
    cells = 0;
    uncachedToMs = UNKNOWN;
  }
}
