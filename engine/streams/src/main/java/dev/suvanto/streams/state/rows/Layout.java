package dev.suvanto.streams.state.rows;

import dev.suvanto.KeyRange;
import dev.suvanto.streams.state.Format;
import dev.suvanto.streams.state.StoreSpec;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Function;

/**
 * How one store's values lie in its changelog and in its rows. Version 1.
 *
 * <pre>
 * changelog  key                        -> value, with the record's timestamp   key-value stores
 *            key | end: 8 | start: 8    -> the same                             the others
 *
 * rows       0                                      -> {@link Checkpoint}
 *            1 | key*                               -> timestamp: 8 | value     key-value stores
 *            1 | key** | 0 0 | end*: 8 | start*: 8  -> the same                 the others
 *            2 | time*: 8 | the rest of a row's key -> 8 zeros                  where indexed
 * </pre>
 *
 * A star marks a number recast so that its unsigned bytes sort as it does. The second star puts 255
 * after each zero, so that no key runs into another's times. An event has its place among those of
 * its key and time as its start. The index is by a window's end, or by a plain value's timestamp.
 */
public final class Layout {
  static final int VERSION = 1;

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final byte VALUES = 1;
  private static final byte INDEX = 2;
  private static final int TIMES_BYTES = 2 * Long.BYTES;
  private static final int TERMINATOR_BYTES = 2;

  /** The row keys with {@code from <= key < to}. */
  @SuppressWarnings("ArrayRecordComponent") // Spans are never compared.
  public record Span(byte[] from, byte[] to) {}

  private final Format keys;
  private final boolean timed;
  private final boolean indexed;

  public Layout(StoreSpec<?> spec) {
    keys = Format.of(spec.keys());
    timed = spec.kind() != StoreSpec.Kind.KEY_VALUE;
    indexed = timed || spec.expiry().isPresent();
  }

  public boolean isTimed() {
    return timed;
  }

  public boolean isIndexed() {
    return indexed;
  }

  /** Rows written under another number cannot be used. */
  int number() {
    return VERSION << 1 | (indexed ? 1 : 0);
  }

  /** The least row key that a value can have. */
  private static byte[] firstRow() {
    return new byte[] {VALUES};
  }

  /** What follows every value's row key. */
  private static byte[] endOfRows() {
    return new byte[] {INDEX};
  }

  /** The least key that is greater than the given one. */
  public static byte[] after(byte[] rowKey) {
    return Arrays.copyOf(rowKey, rowKey.length + 1);
  }

  /** What follows every row key that starts with the given one. */
  public static byte[] afterAllWith(byte[] prefix) {
    int length = prefix.length;
    while (prefix[length - 1] == (byte) 0xff) {
      length--;
    }
    byte[] next = Arrays.copyOf(prefix, length);
    next[length - 1]++;
    return next;
  }

  /** A plain value's row key or, in a timed store, what all of a key's row keys start with. */
  public byte[] rowKey(byte[] key) {
    return rowKey(key, key.length, 0);
  }

  public byte[] rowKey(byte[] key, long endMs, long startMs) {
    return withTimes(rowKey(key, key.length, TIMES_BYTES), endMs, startMs);
  }

  /** The rows of a range of keys. */
  public <K> Span spanOf(KeyRange<K> range, Function<K, byte[]> encode) {
    return new Span(
        range.lower().map(at -> edge(encode.apply(at.key()), at.inclusive())).orElse(firstRow()),
        range.upper().map(at -> edge(encode.apply(at.key()), !at.inclusive())).orElse(endOfRows()));
  }

  /** The rows of one key whose ends lie between two times, both included. */
  public Span spanOf(byte[] key, long fromEndMs, long toEndMs) {
    return new Span(
        rowKey(key, fromEndMs, Long.MIN_VALUE), after(rowKey(key, toEndMs, Long.MAX_VALUE)));
  }

  /** The row key at which a key's rows start, or the one that follows them. */
  private byte[] edge(byte[] key, boolean start) {
    if (start) {
      return rowKey(key);
    }
    return timed ? afterAllWith(rowKey(key)) : after(rowKey(key));
  }

  /** The row that a changelog record is about. */
  public byte[] rowKeyOfLogged(byte[] logged) {
    if (!timed) {
      return rowKey(logged);
    }
    int length = logged.length - TIMES_BYTES;
    return withTimes(
        rowKey(logged, length, TIMES_BYTES),
        (long) LONG.get(logged, length),
        (long) LONG.get(logged, length + Long.BYTES));
  }

  public static byte[] loggedKey(byte[] key, long endMs, long startMs) {
    byte[] logged = Arrays.copyOf(key, key.length + TIMES_BYTES);
    LONG.set(logged, key.length, endMs);
    LONG.set(logged, key.length + Long.BYTES, startMs);
    return logged;
  }

  /** The encoded key in a row key. */
  public byte[] keyOf(byte[] rowKey) {
    byte[] key = timed ? unescape(rowKey) : Arrays.copyOfRange(rowKey, 1, rowKey.length);
    recast(key, false);
    return key;
  }

  public static long endOf(byte[] rowKey) {
    return timeAt(rowKey, rowKey.length - TIMES_BYTES);
  }

  public static long startOf(byte[] rowKey) {
    return timeAt(rowKey, rowKey.length - Long.BYTES);
  }

  /** Where a row's value has the codec's bytes. */
  static int valueStart() {
    return Long.BYTES;
  }

  public static long timestampOf(byte[] rowValue) {
    return (long) LONG.get(rowValue, 0);
  }

  public static byte[] valueOf(byte[] rowValue) {
    return Arrays.copyOfRange(rowValue, Long.BYTES, rowValue.length);
  }

  public static byte[] rowValue(long timestampMs, byte[] data, int start, int length) {
    var row = new byte[Long.BYTES + length];
    LONG.set(row, 0, timestampMs);
    System.arraycopy(data, start, row, Long.BYTES, length);
    return row;
  }

  /** The least index key of a time. */
  public static byte[] indexAt(long timeMs) {
    return indexKey(timeMs, firstRow());
  }

  public static byte[] endOfIndex() {
    return new byte[] {INDEX + 1};
  }

  static byte[] indexKey(long timeMs, byte[] rowKey) {
    var key = new byte[Long.BYTES + rowKey.length];
    key[0] = INDEX;
    LONG.set(key, 1, timeMs ^ Long.MIN_VALUE);
    System.arraycopy(rowKey, 1, key, 1 + Long.BYTES, rowKey.length - 1);
    return key;
  }

  public static long timeOfIndexed(byte[] indexKey) {
    return timeAt(indexKey, 1);
  }

  public static byte[] rowKeyOfIndexed(byte[] indexKey) {
    byte[] rowKey = Arrays.copyOfRange(indexKey, Long.BYTES, indexKey.length);
    rowKey[0] = VALUES;
    return rowKey;
  }

  private byte[] rowKey(byte[] data, int length, int room) {
    byte[] key = Arrays.copyOf(data, length);
    recast(key, true);
    if (!timed) {
      var row = new byte[1 + length];
      row[0] = VALUES;
      System.arraycopy(key, 0, row, 1, length);
      return row;
    }
    int zeros = 0;
    for (byte each : key) {
      zeros += each == 0 ? 1 : 0;
    }
    var row = new byte[1 + length + zeros + TERMINATOR_BYTES + room];
    row[0] = VALUES;
    int at = 1;
    for (byte each : key) {
      row[at++] = each;
      if (each == 0) {
        row[at++] = (byte) 0xff;
      }
    }
    return row;
  }

  private static byte[] unescape(byte[] rowKey) {
    int end = rowKey.length - TIMES_BYTES - TERMINATOR_BYTES;
    var key = new byte[end - 1];
    int length = 0;
    for (int at = 1; at < end; at += rowKey[at] == 0 ? 2 : 1) {
      key[length++] = rowKey[at];
    }
    return Arrays.copyOf(key, length);
  }

  /** Turns a number's bytes into ones that sort as it does, or back. */
  private void recast(byte[] key, boolean toSortable) {
    if (key.length == 0) {
      return;
    }
    if (keys == Format.FLOAT64 && (key[0] < 0) == toSortable) {
      for (int at = 0; at < key.length; at++) {
        key[at] = (byte) ~key[at];
      }
    } else if (keys == Format.FLOAT64 || keys == Format.INT64 || keys == Format.INT32) {
      key[0] ^= Byte.MIN_VALUE;
    }
  }

  private static byte[] withTimes(byte[] rowKey, long endMs, long startMs) {
    LONG.set(rowKey, rowKey.length - TIMES_BYTES, endMs ^ Long.MIN_VALUE);
    LONG.set(rowKey, rowKey.length - Long.BYTES, startMs ^ Long.MIN_VALUE);
    return rowKey;
  }

  private static long timeAt(byte[] key, int at) {
    return (long) LONG.get(key, at) ^ Long.MIN_VALUE;
  }
}
