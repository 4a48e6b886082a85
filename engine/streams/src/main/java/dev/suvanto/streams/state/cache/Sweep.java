package dev.suvanto.streams.state.cache;

import dev.suvanto.streams.state.rows.Layout;
import dev.suvanto.streams.state.rows.Rows;
import java.util.List;

/** Walks a store's index of times, so that each flush finds some more of the expired rows. */
final class Sweep {
  /** The most rows that one flush deletes for expiry, beyond those that are in the cache. */
  private static final int ROWS_PER_FLUSH = 16_384;

  private final Rows rows;

  /** Every row that the index has before this key has been dealt with as expired. */
  private byte[] sweptTo = Layout.indexAt(Long.MIN_VALUE);

  private boolean behind;

  Sweep(Rows rows) {
    this.rows = rows;
  }

  /** The keys of the next rows that lie before the horizon. */
  List<byte[]> next(long horizonMs) {
    var found = rows.scan(sweptTo, Layout.indexAt(horizonMs), true, ROWS_PER_FLUSH);
    behind = found.size() == ROWS_PER_FLUSH;
    if (!found.isEmpty()) {
      sweptTo = Layout.after(found.get(found.size() - 1).key());
    }
    return found.stream().map(row -> Layout.rowKeyOfIndexed(row.key())).toList();
  }

  /** Whether the last {@link #next} may have left some. */
  boolean isBehind() {
    return behind;
  }

  /** Starts from the oldest row again. */
  void rewind() {
    sweptTo = Layout.indexAt(Long.MIN_VALUE);
  }
}
