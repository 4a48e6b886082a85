package dev.suvanto.streams.state.cache;

import static dev.suvanto.streams.state.cache.Cell.CHANGED;
import static dev.suvanto.streams.state.cache.Cell.DIRTY;
import static dev.suvanto.streams.state.cache.Cell.EXPIRED;
import static dev.suvanto.streams.state.cache.Cell.HELD;
import static dev.suvanto.streams.state.cache.Cell.LOGGED;
import static dev.suvanto.streams.state.cache.Cell.RECENT;
import static dev.suvanto.streams.state.cache.Cell.REPORTED;
import static dev.suvanto.streams.state.cache.Cell.STORED;
import static dev.suvanto.streams.state.cache.Cell.UNENCODED;

import dev.suvanto.codec.Codec;
import dev.suvanto.codec.Shapes;
import dev.suvanto.streams.state.ByteStore.Row;
import dev.suvanto.streams.state.Store;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.rows.Layout;
import dev.suvanto.streams.state.rows.Rows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A store as its task sees it: cells of objects above the committed {@link Rows}. For one thread.
 *
 * <p>A write changes a cell and lists it. A flush encodes the listed cells for the changelog, and
 * only when that transaction has committed do those bytes reach the rows. Until then the cell is
 * pinned, and hides its row. So the rows never hold anything uncommitted, queries read them as they
 * are, and rolling back is forgetting the cells.
 */
public abstract class Cache<K, V, S> implements Store<S, V> {
  private static final int CELLS_IN_PROCESSOR_CACHE = 4_096;

  final Rows rows;
  final Layout layout;
  final Codec<K> keys;
  final boolean holdsEvents;
  final Queue<Delta<K, V>> inFlight = new ArrayDeque<>();
  List<Cell<K, V>> dirty = new ArrayList<>();

  /** Whether every row has a cell, so that the rows need not be asked. */
  boolean complete;

  /** What lies before this time has expired. */
  long horizonMs = Long.MIN_VALUE;

  private final Values<V> values;
  private final Sweep sweep;
  private List<Cell<K, V>> changed = new ArrayList<>();
  private long committedHorizonMs = Long.MIN_VALUE;
  private int flushes;
  private int commits;
  private int dropped;
  private int dirtyWhenWeighed;

  @SuppressWarnings("unchecked")
  Cache(StoreSpec<?> spec, Rows rows, Shapes shapes) {
    this.rows = rows;
    layout = rows.layout();
    holdsEvents = spec.kind() == StoreSpec.Kind.EVENT;
    keys = (Codec<K>) spec.keys().reading(shapes);
    values = new Values<>(spec.name(), (Codec<V>) spec.values().reading(shapes));
    sweep = new Sweep(rows);
    complete = rows.isEmpty();
  }

  /** The store that a spec describes, which is of the spec's type. */
  public static Cache<?, ?, ?> of(StoreSpec<?> spec, Rows rows, Shapes shapes, long seed) {
    return switch (spec.kind()) {
      case KEY_VALUE -> new KeyValueCache<>(spec, rows, shapes, seed);
      case WINDOW, SESSION, EVENT -> new TimedCache<>(spec, rows, shapes, seed);
    };
  }

  /** The held cell for the place of a loose one, or null if that place has expired. */
  abstract @Nullable Cell<K, V> heldFor(Cell<K, V> loose);

  abstract void filledOrEmptied(Cell<K, V> cell);

  /** A flushed cell has been committed, and is no longer pinned. */
  abstract void released(Cell<K, V> cell);

  /** Sees to it that a row which the index has before the horizon is deleted by this flush. */
  abstract void sweep(byte[] rowKey, Delta<K, V> delta, Changelog changelog);

  /** Whether rows may have expired that no cell knows of. */
  abstract boolean needsSweep();

  /** Every row that has expired has been dealt with. */
  void swept() {}

  abstract int cellCount();

  /** Whether {@link #expect} saves more than it costs. */
  public final boolean outgrowsProcessorCache() {
    return cellCount() > CELLS_IN_PROCESSOR_CACHE;
  }

  /**
   * A hint, which changes nothing, that these encoded keys are about to be used.
   *
   * @param ranges the start and the length of each
   */
  public abstract void expect(byte[] data, int[] ranges, int count);

  /** Lets go of each cell that {@link #staysThroughTrim} does not keep. */
  abstract void evict(boolean keepRecent);

  abstract void forgetCells();

  @SuppressWarnings("unchecked")
  private S slotOf(Cell<K, V> cell) {
    return (S) cell;
  }

  void written(Cell<K, V> cell) {
    if (!cell.is(CHANGED)) {
      changed.add(cell);
    }
    soil(cell);
    cell.flags |= Cell.WRITTEN;
  }

  void soil(Cell<K, V> cell) {
    if (!cell.is(DIRTY)) {
      cell.flags |= DIRTY;
      dirty.add(cell);
    }
  }

  /** Notes that a cell has left the store, and so may be dead weight in the lists. */
  final void drop(Cell<K, V> cell) {
    cell.flags &= ~HELD;
    dropped++;
  }

  final boolean isPinned(Cell<K, V> cell) {
    return cell.is(DIRTY) || isInFlight(cell);
  }

  final boolean isInFlight(Cell<K, V> cell) {
    return cell.flushedIn > commits;
  }

  /** Gives a new cell the value of its row, if there is one. */
  final void load(Cell<K, V> cell, byte @Nullable [] row) {
    if (row != null) {
      values.load(cell, row);
      cell.flags |= LOGGED | STORED | REPORTED;
    }
  }

  @Override
  public final void drainChanges(Consumer<? super S> visitor) {
    for (var cell : takeChanged()) {
      if (report(cell)) {
        cell.mark(Cell.VISITED, true);
        visitor.accept(slotOf(cell));
        cell.mark(Cell.VISITED, false);
      }
    }
  }

  @Override
  public final void drainUpdates(UpdateVisitor<? super S, V> visitor) {
    for (var cell : takeChanged()) {
      byte[] before = cell.encoded;
      if (report(cell)) {
        values.encode(cell);
        cell.mark(Cell.VISITED, true);
        visitor.visit(slotOf(cell), before == null ? null : values.decode(before));
        cell.mark(Cell.VISITED, false);
      }
    }
  }

  private List<Cell<K, V>> takeChanged() {
    if (changed.isEmpty()) {
      return List.of();
    }
    var taken = changed;
    changed = new ArrayList<>();
    return taken;
  }

  /** Counts a change as drained, and says whether it is worth a visit. */
  private boolean report(Cell<K, V> cell) {
    boolean unseen = cameAndWent(cell);
    cell.mark(CHANGED, false);
    cell.mark(REPORTED, !cell.isEmpty());
    return !unseen;
  }

  private boolean cameAndWent(Cell<K, V> cell) {
    return cell.isEmpty() && !cell.is(REPORTED) && layout.isTimed();
  }

  /** Whether a flush would have anything to do. */
  public final boolean hasChanges() {
    return !dirty.isEmpty() || sweep.isBehind();
  }

  /** Whether more has expired than the last flush could delete. */
  public final boolean sweepIsBehind() {
    return sweep.isBehind();
  }

  /** Writes what has changed since the last flush. Each flush is followed by one commit. */
  public final void flush(Changelog changelog) {
    rows.requireSound();
    var delta = new Delta<K, V>(++flushes, horizonMs);
    var expired = expiredRows();
    if (!layout.isTimed()) {
      expired.forEach(rowKey -> sweep(rowKey, delta, changelog));
    }
    takeChanged().forEach(this::report);
    for (var cell : dirty) {
      flush(cell, delta, changelog);
    }
    if (layout.isTimed()) {
      expired.forEach(rowKey -> sweep(rowKey, delta, changelog));
    }
    var flushed = dirty;
    dirty = new ArrayList<>();
    dropped = 0;
    dirtyWhenWeighed = 0;
    inFlight.add(delta);
    flushed.stream().filter(cell -> !isPinned(cell)).forEach(this::released);
  }

  private void flush(Cell<K, V> cell, Delta<K, V> delta, Changelog changelog) {
    cell.mark(DIRTY, false);
    byte[] value = cell.is(EXPIRED) || expiresByValue(cell) ? null : values.encode(cell);
    if (value != null || cell.is(LOGGED)) {
      long timestampMs = cell.writtenAtMs();
      changelog.write(cell.loggedKey(), value, timestampMs);
      cell.mark(LOGGED, value != null);
      cell.flushedIn = delta.number;
      delta.cells.add(cell);
      byte[] row = value == null ? null : Layout.rowValue(timestampMs, value, 0, value.length);
      delta.rows.add(new Row(cell.rowKey(), row));
    }
  }

  /** Empties a cell whose timestamp has expired, in a store where that counts. */
  final boolean expiresByValue(Cell<K, V> cell) {
    if (cell.writtenAtMs() >= horizonMs || cell.isEmpty() || layout.isTimed()) {
      return false;
    }
    cell.show(null, cell.writtenAtMs());
    cell.mark(UNENCODED, false);
    cell.encoded = null;
    return true;
  }

  private List<byte[]> expiredRows() {
    if (horizonMs == Long.MIN_VALUE || !needsSweep()) {
      return List.of();
    }
    var rowKeys = sweep.next(horizonMs);
    if (!sweep.isBehind()) {
      swept();
    }
    return rowKeys;
  }

  /** The rows of the oldest flush that has not been committed. */
  public final List<Row> oldestFlush() {
    return inFlight.element().rows;
  }

  /** The {@link #oldestFlush} has been committed, and written to the rows. */
  public final void committed() {
    var delta = inFlight.remove();
    commits = delta.number;
    committedHorizonMs = delta.horizonMs;
    for (int i = 0; i < delta.cells.size(); i++) {
      var cell = delta.cells.get(i);
      byte[] row = delta.rows.get(i).value();
      cell.mark(STORED, row != null);
      if (row != null && !layout.isTimed() && Layout.timestampOf(row) < horizonMs) {
        sweep.rewind();
      }
      if (!isPinned(cell)) {
        released(cell);
      }
    }
  }

  /** Forgets all that has not been committed, flushes too. */
  public final void rollback() {
    forgetCells();
    complete = false;
    inFlight.clear();
    dirty = new ArrayList<>();
    changed = new ArrayList<>();
    flushes = commits;
    horizonMs = committedHorizonMs;
    sweep.rewind();
    dropped = 0;
    dirtyWhenWeighed = 0;
  }

  /** Sheds cells that have left the store, and learns what new ones weigh. Between batches. */
  public void tidy() {
    if (dropped > dirty.size() / 2) {
      dirty.removeIf(cell -> !cell.is(HELD | LOGGED));
      changed.removeIf(cell -> !cell.is(HELD) && cameAndWent(cell));
      dropped = 0;
    }
    if (dirty.size() != dirtyWhenWeighed && !dirty.isEmpty()) {
      values.sample(dirty.get(dirty.size() - 1));
    }
    dirtyWhenWeighed = dirty.size();
  }

  /** An estimate of the heap that the cells take. */
  public final long heldBytes() {
    return Math.max(values.weightOf(cellCount()), pinnedBytes());
  }

  /** The part of {@link #heldBytes} that only a commit can free. */
  public final long pinnedBytes() {
    long cells = Math.max(dirty.size(), changed.size());
    for (var delta : inFlight) {
      cells += delta.rows.size();
    }
    return values.weightOf(cells);
  }

  /** Lets go of committed cells, and first of those not written lately. Between batches. */
  public final void trim(long toBytes) {
    evict(true);
    if (heldBytes() > toBytes) {
      evict(false);
    }
  }

  final boolean staysThroughTrim(Cell<K, V> cell, boolean keepRecent) {
    boolean stays = isPinned(cell) || (keepRecent && cell.is(RECENT) && !cell.isEmpty());
    cell.mark(RECENT, false);
    if (!stays) {
      cell.mark(HELD, false);
      complete &= !cell.is(STORED);
    }
    return stays;
  }
}
