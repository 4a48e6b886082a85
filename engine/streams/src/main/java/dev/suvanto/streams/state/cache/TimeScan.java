package dev.suvanto.streams.state.cache;

import dev.suvanto.streams.state.rows.Layout;
import dev.suvanto.streams.state.rows.RowCursor;
import java.util.function.Predicate;

/**
 * Merges a timed store's committed rows with its cells, in the order of their ends. Operators ask
 * at every step of time, so it remembers a gap: the times in which the rows have nothing that the
 * cells do not know.
 */
final class TimeScan<K, V> {
  private final TimedCache<K, V> store;
  private final Timeline<K, V> timeline;
  private long gapFromMs = Long.MAX_VALUE;
  private long gapToMs = Long.MIN_VALUE;

  TimeScan(TimedCache<K, V> store, Timeline<K, V> timeline) {
    this.store = store;
    this.timeline = timeline;
  }

  /** Cells have been let go. */
  void forget() {
    gapFromMs = Long.MAX_VALUE;
    gapToMs = Long.MIN_VALUE;
  }

  /** Visits the values that end between two times, both included, while the visitor agrees. */
  void walk(long fromMs, long toMs, Predicate<WindowCell<K, V>> visitor) {
    if (fromMs > toMs) {
      return;
    }
    boolean startsInGap = fromMs >= gapFromMs && fromMs <= gapToMs;
    if (store.complete || (startsInGap && toMs <= gapToMs)) {
      timeline.walk(fromMs, toMs, visitor);
    } else if (!startsInGap) {
      merge(fromMs, fromMs, toMs, visitor);
    } else {
      long knownFromMs = gapFromMs;
      long knownToMs = gapToMs;
      if (timeline.walk(fromMs, knownToMs, visitor)) {
        merge(knownFromMs, knownToMs + 1, toMs, visitor);
      }
    }
  }

  private void merge(
      long knownFromMs, long fromMs, long toMs, Predicate<WindowCell<K, V>> visitor) {
    Predicate<WindowCell<K, V>> rowless = cell -> cell.is(Cell.STORED) || visitor.test(cell);
    var index =
        new RowCursor(
            store.rows, new Layout.Span(Layout.indexAt(fromMs), Layout.endOfIndex()), true);
    long clearFromMs = knownFromMs;
    boolean clearToTheEnd = true;
    long cellsFromMs = fromMs;
    for (var row = index.peek(); row != null; row = index.next()) {
      long endMs = Layout.timeOfIndexed(row.key());
      if (endMs > cellsFromMs) {
        gapFromMs = clearFromMs;
        gapToMs = endMs - 1;
        if (!timeline.walk(cellsFromMs, Math.min(endMs - 1, toMs), rowless) || endMs > toMs) {
          return;
        }
        cellsFromMs = endMs;
      }
      if (endMs < store.horizonMs) {
        continue;
      }
      byte[] rowKey = Layout.rowKeyOfIndexed(row.key());
      var held = store.heldAt(rowKey);
      var cell = held == null ? store.looseAt(rowKey) : held;
      if (!cell.isEmpty() && !visitor.test(cell)) {
        return;
      }
      if (!cell.isEmpty()) {
        clearFromMs = endMs + 1;
        clearToTheEnd = endMs < Long.MAX_VALUE;
      }
    }
    if (clearToTheEnd) {
      gapFromMs = clearFromMs;
      gapToMs = Long.MAX_VALUE;
    }
    timeline.walk(cellsFromMs, toMs, rowless);
  }
}
