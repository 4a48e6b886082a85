package dev.suvanto.streams.state;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A sorted map of bytes that holds one partition of a store. Implement it, with a {@link Backend},
 * to keep state somewhere of your own. The engine does the rest: the cache of objects, windows,
 * expiry, the changelog, standby copies and queries.
 *
 * <p>It is only ever given committed state. It need not be durable, but what it holds when it is
 * opened again must be the result of its first so many {@link #write} calls, each whole, or
 * nothing. The engine keeps its changelog position among the rows, and replays what is missing.
 *
 * <p>Calls come one at a time, from any thread, and may block. Neither side changes an array that
 * it has handed over.
 */
public interface ByteStore extends Closeable {
  /** A key and its value. In a write, a null value deletes the key. */
  @SuppressWarnings("ArrayRecordComponent") // Rows are passed on, and never compared.
  record Row(byte[] key, byte @Nullable [] value) {}

  /** How much a store holds. Estimates will do. */
  record Extent(long rows, long bytes) {}

  byte @Nullable [] get(byte[] key) throws IOException;

  /**
   * The first rows with {@code from <= key < to}, by unsigned bytes: the least of them in rising
   * order, or the greatest in falling order. Fewer than the limit means that there are no more.
   * {@code from} is less than {@code to}.
   */
  List<Row> scan(byte[] from, byte[] to, boolean ascending, int limit) throws IOException;

  /** Applies the rows in order. */
  void write(List<Row> rows) throws IOException;

  /** For metrics, so it should be quick. A store that does not tell has no such meters. */
  default Optional<Extent> extent() throws IOException {
    return Optional.empty();
  }
}
