package dev.suvanto.streams.state.cache;

import static dev.suvanto.streams.state.cache.Cell.UNENCODED;

import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import dev.suvanto.streams.state.rows.Layout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the values of one store's cells into bytes and back, and so learns what a cell weighs. */
final class Values<V> {
  private static final int CELL_OVERHEAD_BYTES = 200;

  /** A cell's bytes are there encoded, as an object, and in a flush. */
  private static final int COPIES = 3;

  private final String store;
  private final Codec<V> codec;
  private double meanBytes = -1;

  Values(String store, Codec<V> codec) {
    this.store = store;
    this.codec = codec;
  }

  V decode(byte[] bytes) {
    return codec.decode(bytes, 0, bytes.length);
  }

  /** Gives a cell the value and the timestamp of a row. */
  void load(Cell<?, V> cell, byte[] row) {
    byte[] bytes = Layout.valueOf(row);
    cell.show(decode(bytes), Layout.timestampOf(row));
    cell.encoded = bytes;
    weigh(cell, bytes);
  }

  /** Brings a cell's bytes up to its value. Null if it is empty. */
  byte @Nullable [] encode(Cell<?, V> cell) {
    if (cell.is(UNENCODED)) {
      cell.encoded = bytesOf(cell);
      cell.mark(UNENCODED, false);
    }
    return cell.encoded;
  }

  /** Counts a cell's present value towards the estimate, and leaves the cell as it is. */
  void sample(Cell<?, V> cell) {
    var unused = bytesOf(cell);
  }

  /** An estimate of the heap that so many cells take. */
  long weightOf(long cells) {
    return (long) (cells * (CELL_OVERHEAD_BYTES + COPIES * Math.max(meanBytes, 0)));
  }

  private byte @Nullable [] bytesOf(Cell<?, V> cell) {
    V value = cell.value();
    if (value == null) {
      return null;
    }
    try {
      byte[] bytes = Objects.requireNonNull(codec.encode(value), "the codec returned null");
      weigh(cell, bytes);
      // The codec for bytes returns the value itself, which its owner may yet change.
      return value == bytes ? bytes.clone() : bytes;
    } catch (RuntimeException e) {
      throw new CodecException(
          "Store '%s' cannot encode the value of key '%s': %s"
              .formatted(store, cell.key, e.getMessage()),
          e);
    }
  }

  private void weigh(Cell<?, V> cell, byte[] value) {
    int bytes = cell.keyBytes.length + value.length;
    meanBytes = meanBytes < 0 ? bytes : meanBytes + (bytes - meanBytes) / 16;
  }
}
