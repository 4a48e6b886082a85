package dev.suvanto.streams.state.rows;

import dev.suvanto.engine.store.PackedEntry;
import dev.suvanto.engine.store.PackedStore;
import dev.suvanto.engine.store.PackedView;
import dev.suvanto.engine.store.SortedKeys;
import dev.suvanto.streams.state.ByteStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Rows packed on the heap. Every value starts with eight bytes that fill the entry's stamp. The
 * keys are sorted only once somebody scans them, and kept so only while that is cheaper than
 * sorting them again.
 */
public final class HeapStore implements ByteStore {
  private static final int MIN_UNSCANNED_CHANGES = 4_096;

  /** Sorting so many keys afresh takes about as long as one change to the sorted ones. */
  private static final int SORTS_PER_CHANGE = 3;

  private final PackedStore entries;
  private final int[] hashes = new int[PackedStore.PREFETCH_KEYS];
  private @Nullable SortedKeys sorted;
  private long unscannedChanges;
  private byte[] joined = {};

  public HeapStore(long seed) {
    entries = new PackedStore(seed);
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    var entry = entries.get(key, 0, key.length);
    return entry == null ? null : valueOf(entry);
  }

  @Override
  public List<Row> scan(byte[] from, byte[] to, boolean ascending, int limit) {
    if (sorted == null) {
      sorted = new SortedKeys(entries.snapshot(), Arrays::compareUnsigned);
    }
    unscannedChanges = 0;
    var rows = new ArrayList<Row>();
    var keys = sorted.next(ascending ? from : to, ascending, ascending);
    for (; !keys.isEmpty(); keys = sorted.next(keys.get(keys.size() - 1), false, ascending)) {
      for (byte[] key : keys) {
        if (rows.size() == limit
            || Arrays.compareUnsigned(key, from) < 0
            || Arrays.compareUnsigned(key, to) >= 0) {
          return rows;
        }
        rows.add(new Row(key, Objects.requireNonNull(get(key))));
      }
    }
    return rows;
  }

  @Override
  public void write(List<Row> rows) {
    for (int first = 0; first < rows.size(); first += hashes.length) {
      int count = Math.min(hashes.length, rows.size() - first);
      for (int i = 0; i < count; i++) {
        byte[] key = rows.get(first + i).key();
        hashes[i] = entries.hash(key, 0, key.length);
      }
      entries.prefetch(hashes, count);
      for (int i = 0; i < count; i++) {
        var row = rows.get(first + i);
        if (apply(hashes[i], row.key(), row.value()) && sorted != null) {
          sorted.set(row.key(), row.value() != null);
          if (++unscannedChanges > Math.max(MIN_UNSCANNED_CHANGES, size() / SORTS_PER_CHANGE)) {
            sorted = null;
          }
        }
      }
    }
  }

  /** Says whether the key came or went. */
  private boolean apply(int hash, byte[] key, byte @Nullable [] value) {
    if (value == null) {
      return entries.remove(hash, key, 0, key.length);
    }
    int length = value.length - Layout.valueStart();
    if (joined.length < key.length + length) {
      joined = new byte[key.length + length];
    }
    System.arraycopy(key, 0, joined, 0, key.length);
    System.arraycopy(value, Layout.valueStart(), joined, key.length, length);
    return entries.put(hash, joined, 0, key.length, key.length, length, Layout.timestampOf(value));
  }

  int size() {
    return entries.size();
  }

  /** The bytes of the heap that the rows take, but for their order. */
  public long heldBytes() {
    return entries.heldBytes();
  }

  /** The rows as they are now, which any thread may read while more are written. */
  public PackedView snapshot() {
    return entries.snapshot();
  }

  /** The entries themselves, to be filled from a snapshot before any other use. */
  PackedStore entries() {
    return entries;
  }

  private static byte[] valueOf(PackedEntry entry) {
    return Layout.rowValue(entry.stamp(), entry.array(), entry.valueStart(), entry.valueLength());
  }

  @Override
  public Optional<Extent> extent() {
    return Optional.of(new Extent(size(), heldBytes()));
  }

  @Override
  public void close() {}
}
