package dev.suvanto.engine.table;

import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.store.PackedEntry;
import dev.suvanto.engine.store.PackedStore;
import dev.suvanto.engine.table.RawChange.Cause;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The value of each key, as the records taken in so far leave it. It has one writer, and once it is
 * {@linkplain #share shared} any thread may read it. Point reads take no lock; the writer holds
 * this object's for a few records at a time, so that an ordered read can begin between them.
 */
abstract sealed class Contents permits TidyContents, ScatteredContents {
  /** How many orders of the keys are kept up at once. */
  private static final int MAX_ORDERS = 4;

  private record Order(Codec<?> codec, KeyIndex index) {}

  final Layout layout;
  final PackedStore store;
  final Floor retained;

  private final List<Order> orders = new ArrayList<>();
  private volatile int size;

  Contents(Layout layout, long seed) {
    this.layout = layout;
    store = new PackedStore(seed);
    retained = new Floor(layout.partitions());
  }

  static Contents create(Layout layout, long seed) {
    return layout.scattered()
        ? new ScatteredContents(layout, seed)
        : new TidyContents(layout, seed);
  }

  /**
   * Takes in records, adding what they change to the list if there is one.
   *
   * @return false, having taken only some, if they show that the keys are scattered after all
   */
  final synchronized boolean take(int partition, RecordRun run, @Nullable List<RawChange> changes) {
    retained.holds(partition, run.offsets[0]);
    boolean fits = apply(partition, run, changes);
    size = store.size();
    return fits;
  }

  abstract boolean apply(int partition, RecordRun run, @Nullable List<RawChange> changes);

  /** Learns what the log no longer has. */
  void observe(int partition, PartitionStatus status) {
    retained.raise(partition, status.startOffset());
  }

  boolean needsExpiry() {
    return retained.isPassed();
  }

  /** Forgets the records that the log no longer has, in one pass over the table. */
  final synchronized void expire() {
    sweep();
    size = store.size();
  }

  abstract void sweep();

  /** Sets the value that readers see. The arguments are those of {@link PackedStore#put}. */
  final void show(
      int hash,
      byte[] data,
      int keyStart,
      int keyLength,
      int valueStart,
      int valueLength,
      long offset) {
    if (store.put(hash, data, keyStart, keyLength, valueStart, valueLength, offset)) {
      noteKey(data, keyStart, keyLength, true);
    }
  }

  final void hide(int hash, byte[] data, int keyStart, int keyLength) {
    if (store.remove(hash, data, keyStart, keyLength)) {
      noteKey(data, keyStart, keyLength, false);
    }
  }

  private void noteKey(byte[] data, int start, int length, boolean present) {
    if (!orders.isEmpty()) {
      byte[] key = Arrays.copyOfRange(data, start, start + length);
      orders.forEach(order -> order.index().note(key, present, store.heldBytes()));
      orders.removeIf(order -> order.index().isGivenUp());
    }
  }

  final byte @Nullable [] copyValue(byte[] key) {
    var entry = get(key);
    return entry == null ? null : layout.copyValue(entry);
  }

  /** Lists what a record has just done to a key, unless it deleted one that was not there. */
  final void report(byte[] key, byte @Nullable [] oldValue, Cause cause, List<RawChange> changes) {
    byte[] newValue = copyValue(key);
    if (oldValue != null || newValue != null) {
      changes.add(new RawChange(key, oldValue, newValue, cause));
    }
  }

  final synchronized void share() {
    store.share();
  }

  final synchronized Snapshot snapshot() {
    return new Snapshot(store.snapshot(), layout);
  }

  final @Nullable PackedEntry get(byte[] key) {
    return store.get(key, 0, key.length);
  }

  final int size() {
    return size;
  }

  /** The next few keys in a codec's order, as {@link KeyIndex#next} gives them. */
  final List<byte[]> nextKeys(
      Codec<?> codec, byte @Nullable [] from, boolean inclusive, boolean ascending) {
    while (true) {
      var keys = indexFor(codec).next(from, inclusive, ascending);
      if (keys.isPresent()) {
        return keys.get();
      }
    }
  }

  private synchronized KeyIndex indexFor(Codec<?> codec) {
    orders.removeIf(order -> order.index().isGivenUp());
    for (var order : orders) {
      if (order.codec().equals(codec)) {
        return order.index();
      }
    }
    if (orders.size() == MAX_ORDERS) {
      orders.remove(0);
    }
    var index = new KeyIndex(store.snapshot(), codec::compare);
    orders.add(new Order(codec, index));
    return index;
  }
}
