package dev.suvanto.streams.state.cache;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One key's cells, sorted by end and then by start. Both ends of it are cheap to change. */
final class Series<K, V> extends Node<K> {
  /** The last cell, kept here since most writes go to it. */
  @Nullable WindowCell<K, V> latest;

  /** Every row of this key that ends after this time has a cell. */
  long loadedAfterMs = Long.MAX_VALUE;

  private @Nullable WindowCell<K, V>[] cells = newCells(2);
  private int head;
  private int size;

  Series(K key, byte[] keyBytes) {
    super(key, keyBytes);
  }

  int size() {
    return size;
  }

  WindowCell<K, V> get(int index) {
    return Objects.requireNonNull(cells[head + index]);
  }

  /** The index of the first cell that is not before this window. */
  int search(long start, long endMs) {
    if (latest == null || isBefore(latest, start, endMs)) {
      return size;
    }
    int low = 0;
    for (int high = size - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (isBefore(get(middle), start, endMs)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static boolean isBefore(WindowCell<?, ?> cell, long start, long endMs) {
    return cell.endMs < endMs || (cell.endMs == endMs && cell.start < start);
  }

  @Nullable WindowCell<K, V> find(long start, long endMs) {
    int index = search(start, endMs);
    var cell = index < size ? get(index) : null;
    return cell != null && cell.endMs == endMs && cell.start == start ? cell : null;
  }

  void add(WindowCell<K, V> cell) {
    int index = search(cell.start, cell.endMs);
    if (size == 0) {
      head = 0;
    } else if (head + size == cells.length) {
      moveTo(size <= cells.length / 2 && size > cells.length / 8 ? cells : newCells(2 * size));
    }
    if (index == size) {
      latest = cell;
    } else {
      System.arraycopy(cells, head + index, cells, head + index + 1, size - index);
    }
    cells[head + index] = cell;
    size++;
  }

  void remove(WindowCell<K, V> cell) {
    int index = cells[head] == cell ? 0 : search(cell.start, cell.endMs);
    size--;
    if (index <= size / 2) {
      System.arraycopy(cells, head, cells, head + 1, index);
      cells[head++] = null;
    } else {
      System.arraycopy(cells, head + index + 1, cells, head + index, size - index);
      cells[head + size] = null;
    }
    if (latest == cell) {
      latest = size == 0 ? null : get(size - 1);
    }
  }

  void retain(Predicate<WindowCell<K, V>> keeps) {
    int kept = 0;
    for (int index = 0; index < size; index++) {
      var cell = get(index);
      if (keeps.test(cell)) {
        cells[head + kept++] = cell;
      }
    }
    if (kept < size) {
      size = kept;
      moveTo(newCells(size + 1));
      latest = size == 0 ? null : get(size - 1);
    }
  }

  private void moveTo(@Nullable WindowCell<K, V>[] target) {
    System.arraycopy(cells, head, target, 0, size);
    Arrays.fill(target, size, target.length, null);
    cells = target;
    head = 0;
  }

  @SuppressWarnings("unchecked")
  static <K, V> @Nullable WindowCell<K, V>[] newCells(int length) {
    return (@Nullable WindowCell<K, V>[]) new WindowCell<?, ?>[length];
  }
}
