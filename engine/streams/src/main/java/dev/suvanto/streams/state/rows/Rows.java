package dev.suvanto.streams.state.rows;

import dev.suvanto.streams.state.ByteStore;
import dev.suvanto.streams.state.ByteStore.Row;
import dev.suvanto.streams.state.StateFailedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The committed state of one partition of a store. Thread-safe: its task writes, and queries read
 * beside it. A reader sees all of a write or none. Once the backend has failed, every call throws.
 */
public final class Rows {
  private static final byte[] CHECKPOINT = {0};
  private static final byte[] INDEXED = new byte[Long.BYTES];

  private interface Access<T> {
    T call() throws IOException;
  }

  private final String name;
  private final Layout layout;
  private final ByteStore bytes;
  private volatile @Nullable StateFailedException failure;
  private boolean closed;

  /** The name is for error messages. */
  public Rows(String name, Layout layout, ByteStore bytes) {
    this.name = name;
    this.layout = layout;
    this.bytes = bytes;
  }

  public Layout layout() {
    return layout;
  }

  public byte @Nullable [] get(byte[] rowKey) {
    return guarded(() -> Optional.ofNullable(bytes.get(rowKey))).orElse(null);
  }

  /** See {@link ByteStore#scan}. */
  public List<Row> scan(byte[] from, byte[] to, boolean ascending, int limit) {
    return guarded(
        () ->
            Arrays.compareUnsigned(from, to) < 0
                ? bytes.scan(from, to, ascending, limit)
                : List.of());
  }

  /** Whether there is no value. */
  public boolean isEmpty() {
    if (bytes instanceof HeapStore heap) {
      // A scan would have it sort its keys.
      return whileStill(() -> heap.size() == (heap.get(CHECKPOINT) == null ? 0 : 1));
    }
    return scan(Layout.after(CHECKPOINT), Layout.endOfIndex(), true, 1).isEmpty();
  }

  /** Its rows are the values, without their index and the checkpoint. */
  public Optional<ByteStore.Extent> extent() {
    int rowsPerValue = layout.isIndexed() ? 2 : 1;
    return guarded(bytes::extent)
        .map(all -> new ByteStore.Extent(Math.max(0, all.rows() - 1) / rowsPerValue, all.bytes()));
  }

  /** Runs a look at the backend with no other call beside it. */
  public synchronized <T> T whileStill(Supplier<T> look) {
    return look.get();
  }

  /** Empty for rows that are new, or that cannot be used. */
  public Optional<Checkpoint> checkpoint() {
    return Optional.ofNullable(get(CHECKPOINT)).flatMap(row -> Checkpoint.of(row, layout));
  }

  /** Sets and deletes values, in order, and keeps the index in step. */
  public synchronized void write(List<Row> values, Checkpoint reached) {
    var rows = new ArrayList<Row>(values.size() * (layout.isIndexed() ? 2 : 1) + 1);
    Map<ByteBuffer, Row> written = new HashMap<>();
    for (var row : values) {
      if (layout.isTimed()) {
        index(rows, Layout.endOf(row.key()), row, row.value() != null);
      } else if (layout.isIndexed()) {
        var earlier = written.put(ByteBuffer.wrap(row.key()), row);
        byte[] old = earlier == null ? get(row.key()) : earlier.value();
        if (old != null) {
          index(rows, Layout.timestampOf(old), row, false);
        }
        if (row.value() != null) {
          index(rows, Layout.timestampOf(row.value()), row, true);
        }
      }
      rows.add(row);
    }
    rows.add(new Row(CHECKPOINT, reached.toBytes(layout)));
    guarded(
        () -> {
          bytes.write(rows);
          return rows;
        });
  }

  private static void index(List<Row> rows, long timeMs, Row row, boolean present) {
    rows.add(new Row(Layout.indexKey(timeMs, row.key()), present ? INDEXED : null));
  }

  public boolean hasFailed() {
    return failure != null;
  }

  /** Throws the backend's failure, even if its first caller has swallowed it. */
  public void requireSound() {
    var known = failure;
    if (known != null) {
      throw known;
    }
  }

  public synchronized void close() throws IOException {
    if (!closed) {
      closed = true;
      bytes.close();
    }
  }

  private synchronized <T> T guarded(Access<T> access) {
    requireSound();
    if (closed) {
      throw new StateFailedException(name + " is closed.", new IllegalStateException("closed"));
    }
    try {
      return access.call();
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      var failed =
          new StateFailedException(
              "%s failed on this node: %s. Nothing is lost: it is rebuilt from its changelog."
                  .formatted(name, e),
              e);
      failure = failed;
      throw failed;
    }
  }
}
