package dev.suvanto.streams.state.cache;

import java.util.Arrays;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The cells that hold a value, by their ends and then in the order in which they got it. */
final class Timeline<K, V> {
  /** The cells of one end. Removing one leaves a hole. */
  static final class Moment<K, V> {
    private final long endMs;
    private @Nullable WindowCell<K, V>[] cells = Series.newCells(4);
    private int length;
    private int count;

    private Moment(long endMs) {
      this.endMs = endMs;
    }
  }

  private final TreeMap<Long, Moment<K, V>> moments = new TreeMap<>();
  private @Nullable Moment<K, V> recent;

  /** No cell ends before this. */
  private long floorMs = Long.MAX_VALUE;

  private int walks;

  void add(WindowCell<K, V> cell) {
    var moment = recent;
    if (moment == null || moment.endMs != cell.endMs) {
      moment = moments.computeIfAbsent(cell.endMs, Moment::new);
      recent = moment;
      floorMs = Math.min(floorMs, cell.endMs);
    }
    if (moment.length == moment.cells.length) {
      makeRoom(moment);
    }
    cell.moment = moment;
    cell.place = moment.length++;
    moment.cells[cell.place] = cell;
    moment.count++;
  }

  private void makeRoom(Moment<K, V> moment) {
    if (moment.count > moment.length / 2 || walks > 0) {
      moment.cells = Arrays.copyOf(moment.cells, 2 * moment.length);
      return;
    }
    int kept = 0;
    for (var cell : moment.cells) {
      if (cell != null) {
        cell.place = kept++;
        moment.cells[cell.place] = cell;
      }
    }
    Arrays.fill(moment.cells, kept, moment.length, null);
    moment.length = kept;
  }

  /** Does nothing to a cell that is not there. */
  void remove(WindowCell<K, V> cell) {
    var moment = cell.moment;
    if (moment != null) {
      cell.moment = null;
      moment.cells[cell.place] = null;
      if (--moment.count == 0) {
        moments.remove(moment.endMs);
        recent = recent == moment ? null : recent;
      }
    }
  }

  /**
   * Visits the cells that end between two times, both included, while the visitor returns true, and
   * says whether it always did. The visitor may add and remove cells.
   */
  boolean walk(long fromMs, long toMs, Predicate<WindowCell<K, V>> visitor) {
    if (toMs < floorMs) {
      return true;
    }
    floorMs = moments.isEmpty() ? Long.MAX_VALUE : moments.firstKey();
    walks++;
    try {
      var entry = moments.ceilingEntry(fromMs);
      for (; entry != null && entry.getKey() <= toMs; entry = moments.higherEntry(entry.getKey())) {
        var moment = entry.getValue();
        for (int place = 0, end = moment.length; place < end; place++) {
          var cell = moment.cells[place];
          if (cell != null && !visitor.test(cell)) {
            return false;
          }
        }
      }
      return true;
    } finally {
      walks--;
    }
  }

  /** Removes the cells that end before a time, and hands each over. */
  void removeBefore(long timeMs, Consumer<WindowCell<K, V>> removed) {
    walk(
        Long.MIN_VALUE,
        timeMs - 1,
        cell -> {
          remove(cell);
          removed.accept(cell);
          return true;
        });
  }

  void clear() {
    moments.clear();
    recent = null;
  }
}
