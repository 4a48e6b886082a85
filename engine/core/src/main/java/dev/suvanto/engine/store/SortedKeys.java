package dev.suvanto.engine.store;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A sorted set of keys, packed into small blocks, that costs about two bytes a key beyond them. For
 * one thread at a time.
 */
public final class SortedKeys {
  private static final int BLOCK_KEYS = 64;

  /** Keys are sorted in runs that fit the processor's cache, and the runs are then merged. */
  private static final int RUN_KEYS = 16_384;

  private static final int LONG_KEY = 0xff;

  private final Comparator<byte[]> order;

  /** Each block by its first key. None is empty. */
  private final TreeMap<byte[], byte[]> blocks;

  /** Where the keys of the block in hand start. */
  private final int[] starts = new int[2 * BLOCK_KEYS + 1];

  /** Sorts the keys of a snapshot. The order must tell all keys with different bytes apart. */
  public SortedKeys(PackedView snapshot, Comparator<byte[]> order) {
    this.order = order;
    blocks = new TreeMap<>(order);
    var runs = new PriorityQueue<Run>((a, b) -> order.compare(a.head, b.head));
    for (var entries = snapshot.iterator(); entries.hasNext(); ) {
      var keys = new ArrayList<byte[]>();
      while (keys.size() < RUN_KEYS && entries.hasNext()) {
        keys.add(entries.next().copyKey());
      }
      keys.sort(order);
      runs.add(new Run(keys));
    }
    var keys = new ArrayList<byte[]>();
    while (!runs.isEmpty()) {
      var least = runs.remove();
      keys.add(least.head);
      if (least.advance()) {
        runs.add(least);
      }
      if (keys.size() == BLOCK_KEYS || runs.isEmpty()) {
        store(keys);
        keys.clear();
      }
    }
  }

  /** Adds a key or takes it out. */
  public void set(byte[] key, boolean present) {
    var block = blocks.floorEntry(key);
    if (block == null) {
      block = blocks.firstEntry();
    }
    if (block != null && splice(block, key, present)) {
      return;
    }
    var keys = unpack(block);
    int index = Collections.binarySearch(keys, key, order);
    if (present == (index >= 0)) {
      return;
    }
    if (present) {
      keys.add(-index - 1, key);
    } else {
      keys.remove(index);
    }
    if (block != null) {
      blocks.remove(block.getKey());
    }
    var following = keys.size() < BLOCK_KEYS / 4 ? blocks.higherEntry(key) : null;
    if (following != null) {
      blocks.remove(following.getKey());
      keys.addAll(unpack(following));
    }
    int half = keys.size() > 2 * BLOCK_KEYS ? keys.size() / 2 : 0;
    store(keys.subList(0, half));
    store(keys.subList(half, keys.size()));
  }

  /** Changes a block without unpacking it, unless it may have to be split or merged. */
  private boolean splice(Map.Entry<byte[], byte[]> entry, byte[] key, boolean present) {
    byte[] block = entry.getValue();
    int count = 0;
    for (int at = 0; at < block.length; at = endOfKey(block, at)) {
      starts[count++] = at;
    }
    if (count <= BLOCK_KEYS / 4 || (present && count >= 2 * BLOCK_KEYS)) {
      return false;
    }
    starts[count] = block.length;
    int low = 0;
    boolean found = false;
    for (int high = count; low < high; ) {
      int middle = (low + high) >>> 1;
      int side = order.compare(keyAt(block, starts[middle]), key);
      found |= side == 0;
      low = side < 0 ? middle + 1 : low;
      high = side < 0 ? high : middle;
    }
    if (present != found) {
      byte[] added = present ? pack(List.of(key)) : new byte[0];
      int cut = starts[low];
      int rest = present ? cut : starts[low + 1];
      byte[] changed = Arrays.copyOf(block, cut + added.length + block.length - rest);
      System.arraycopy(added, 0, changed, cut, added.length);
      System.arraycopy(block, rest, changed, cut + added.length, block.length - rest);
      if (low == 0) {
        blocks.remove(entry.getKey());
      }
      blocks.put(low == 0 ? keyAt(changed, 0) : entry.getKey(), changed);
    }
    return true;
  }

  private static int startOfKey(byte[] block, int at) {
    return at + ((block[at] & 0xff) < LONG_KEY ? 1 : 1 + Integer.BYTES);
  }

  private static int endOfKey(byte[] block, int at) {
    int length = block[at] & 0xff;
    return startOfKey(block, at)
        + (length < LONG_KEY ? length : ByteBuffer.wrap(block).getInt(at + 1));
  }

  private static byte[] keyAt(byte[] block, int at) {
    return Arrays.copyOfRange(block, startOfKey(block, at), endOfKey(block, at));
  }

  /**
   * The next few keys in one direction; none only if there are no more.
   *
   * @param from null to start at the least key or, going down, the greatest
   */
  public List<byte[]> next(byte @Nullable [] from, boolean inclusive, boolean ascending) {
    if (from == null) {
      return facing(unpack(ascending ? blocks.firstEntry() : blocks.lastEntry()), ascending);
    }
    var keys = unpack(ascending || inclusive ? blocks.floorEntry(from) : blocks.lowerEntry(from));
    int index = Collections.binarySearch(keys, from, order);
    int split = index < 0 ? -index - 1 : index + (inclusive == ascending ? 0 : 1);
    if (!ascending) {
      return facing(keys.subList(0, split), false);
    }
    return split < keys.size()
        ? keys.subList(split, keys.size())
        : unpack(blocks.higherEntry(from));
  }

  private static List<byte[]> facing(List<byte[]> keys, boolean ascending) {
    if (!ascending) {
      Collections.reverse(keys);
    }
    return keys;
  }

  private void store(List<byte[]> keys) {
    if (!keys.isEmpty()) {
      blocks.put(keys.get(0), pack(keys));
    }
  }

  private static byte[] pack(List<byte[]> keys) {
    int sizeBytes = 0;
    for (byte[] key : keys) {
      sizeBytes += key.length + (key.length < LONG_KEY ? 1 : 1 + Integer.BYTES);
    }
    var block = ByteBuffer.allocate(sizeBytes);
    for (byte[] key : keys) {
      block.put((byte) Math.min(key.length, LONG_KEY));
      if (key.length >= LONG_KEY) {
        block.putInt(key.length);
      }
      block.put(key);
    }
    return block.array();
  }

  private static List<byte[]> unpack(Map.@Nullable Entry<byte[], byte[]> block) {
    return block == null ? new ArrayList<>() : unpack(block.getValue());
  }

  private static List<byte[]> unpack(byte[] block) {
    var keys = new ArrayList<byte[]>(BLOCK_KEYS + 1);
    for (int at = 0; at < block.length; at = endOfKey(block, at)) {
      keys.add(keyAt(block, at));
    }
    return keys;
  }

  /** Sorted keys, packed until the merge reaches them. */
  private static final class Run {
    private final Queue<byte[]> packed = new ArrayDeque<>();
    private Iterator<byte[]> unpacked = Collections.emptyIterator();
    private byte[] head;

    Run(List<byte[]> keys) {
      head = keys.get(0);
      for (int from = 1; from < keys.size(); from += BLOCK_KEYS) {
        packed.add(pack(keys.subList(from, Math.min(from + BLOCK_KEYS, keys.size()))));
      }
    }

    boolean advance() {
      if (!unpacked.hasNext()) {
        if (packed.isEmpty()) {
          return false;
        }
        unpacked = unpack(packed.remove()).iterator();
      }
      head = unpacked.next();
      return true;
    }
  }
}
