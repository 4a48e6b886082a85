package dev.suvanto.streams.state.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.codec.Codec;
import dev.suvanto.engine.store.KeyHash;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A hash table whose entries are their own links. Two keys are the same if their bytes are, so a
 * key is encoded to be looked up, unless it is a plain number or text. The hash is seeded.
 */
final class KeyTable<K, N extends Node<K>> {
  private static final int MIN_BITS = 4;
  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  private final Codec<K> codec;
  private final boolean numbers;
  private final boolean text;
  private final long multiplier;
  private final KeyHash keyHash;
  private @Nullable Node<K>[] chains = newChains(MIN_BITS);
  private int shift = Long.SIZE - MIN_BITS;
  private int size;

  @SuppressWarnings("unused") // Storing it keeps the compiler from dropping the reads.
  private long touched;

  KeyTable(Codec<K> codec, long seed) {
    this.codec = codec;
    numbers = codec.equals(Codec.int64()) || codec.equals(Codec.int32());
    text = codec.equals(Codec.utf8());
    multiplier = seed * SPREAD | 1;
    keyHash = new KeyHash(seed);
  }

  int size() {
    return size;
  }

  @SuppressWarnings("unchecked")
  @Nullable N find(K key) {
    if (!numbers) {
      return findByBytes(key);
    }
    long hash = hashOfNumber(key);
    var node = chains[(int) (hash >>> shift)];
    while (node != null && node.hash != hash) {
      node = node.next;
    }
    return (N) node;
  }

  @SuppressWarnings("unchecked")
  private @Nullable N findByBytes(K key) {
    byte[] bytes = text ? ((String) key).getBytes(UTF_8) : encode(key);
    long hash = hashOfBytes(bytes);
    for (var node = chains[(int) (hash >>> shift)]; node != null; node = node.next) {
      // Text is compared as such, since getBytes puts '?' for what the codec refuses.
      if (node.hash == hash
          && (text ? key.equals(node.key) : Arrays.equals(node.keyBytes, bytes))) {
        return (N) node;
      }
    }
    return null;
  }

  /**
   * Reads the nodes that some encoded keys probably have, in loops that wait for no read.
   *
   * @param further reads what a use of the node will need next
   */
  @SuppressWarnings("unchecked")
  void touch(byte[] data, int[] ranges, int count, ToIntFunction<N> further) {
    long[] hashes = new long[count];
    for (int i = 0; i < count; i++) {
      hashes[i] = hashOfEncoded(data, ranges[2 * i], ranges[2 * i + 1]);
    }
    var nodes = (@Nullable Node<K>[]) new Node<?>[count];
    for (int i = 0; i < count; i++) {
      nodes[i] = chains[(int) (hashes[i] >>> shift)];
    }
    long sum = 0;
    for (var node : nodes) {
      sum += node == null ? 0 : node.hash;
    }
    for (int i = 0; i < count; i++) {
      var node = nodes[i];
      if (node != null && node.hash != hashes[i] && node.next != null) {
        nodes[i] = node.next;
        sum += node.next.hash;
      }
    }
    for (var node : nodes) {
      sum += node == null ? 0 : further.applyAsInt((N) node);
    }
    touched = sum;
  }

  private long hashOfEncoded(byte[] data, int start, int length) {
    if (numbers && length == Long.BYTES) {
      return hashOf(ByteBuffer.wrap(data).getLong(start));
    }
    return numbers && length == Integer.BYTES
        ? hashOf(ByteBuffer.wrap(data).getInt(start))
        : hashOfBytes(data, start, length);
  }

  byte[] encode(K key) {
    return codec.encode(Objects.requireNonNull(key, "A store's key cannot be null"));
  }

  K decode(byte[] bytes) {
    return codec.decode(bytes, 0, bytes.length);
  }

  /** Makes a node that later changes to the caller's key cannot reach. It is not added. */
  N create(K key, BiFunction<K, byte[], N> constructor) {
    byte[] bytes = encode(key);
    return numbers || text
        ? constructor.apply(key, bytes)
        : constructor.apply(decode(bytes), bytes.clone());
  }

  /** The key must be absent. */
  void add(N node) {
    node.hash = numbers ? hashOfNumber(node.key) : hashOfBytes(node.keyBytes);
    link(node);
    if (++size > chains.length / 2) {
      rehash(Long.SIZE - shift + 1, kept -> true);
    }
  }

  /** The node must be present. */
  void remove(N node) {
    int index = (int) (node.hash >>> shift);
    var before = Objects.requireNonNull(chains[index]);
    if (before == node) {
      chains[index] = node.next;
    } else {
      while (before.next != node) {
        before = Objects.requireNonNull(before.next);
      }
      before.next = node.next;
    }
    node.next = null;
    size--;
  }

  /** Also gives back the room that is no longer needed. */
  void retain(Predicate<N> keeps) {
    rehash(Math.max(MIN_BITS, Integer.SIZE + 1 - Integer.numberOfLeadingZeros(size)), keeps);
  }

  void clear() {
    size = 0;
    chains = newChains(MIN_BITS);
    shift = Long.SIZE - MIN_BITS;
  }

  @SuppressWarnings("unchecked")
  private void rehash(int bits, Predicate<N> keeps) {
    var old = chains;
    chains = newChains(bits);
    shift = Long.SIZE - bits;
    for (var node : old) {
      while (node != null) {
        var next = node.next;
        if (keeps.test((N) node)) {
          link(node);
        } else {
          node.next = null;
          size--;
        }
        node = next;
      }
    }
  }

  private void link(Node<K> node) {
    int index = (int) (node.hash >>> shift);
    node.next = chains[index];
    chains[index] = node;
  }

  /** Every step can be undone, so numbers with equal hashes are equal. */
  private long hashOfNumber(K key) {
    return hashOf(key instanceof Long whole ? whole : (long) (Integer) key);
  }

  private long hashOf(long number) {
    long mixed = number * multiplier;
    return (mixed ^ (mixed >>> Integer.SIZE)) * SPREAD;
  }

  private long hashOfBytes(byte[] bytes) {
    return hashOfBytes(bytes, 0, bytes.length);
  }

  private long hashOfBytes(byte[] data, int start, int length) {
    return (long) keyHash.of(data, start, length) << (Long.SIZE - KeyHash.BITS);
  }

  @SuppressWarnings("unchecked")
  private static <K> @Nullable Node<K>[] newChains(int bits) {
    return (@Nullable Node<K>[]) new Node<?>[1 << bits];
  }
}
