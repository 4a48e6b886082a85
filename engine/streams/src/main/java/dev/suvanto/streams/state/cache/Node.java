package dev.suvanto.streams.state.cache;

import org.jspecify.annotations.Nullable;

/** A key in a {@link KeyTable}. */
abstract class Node<K> {
  final K key;
  final byte[] keyBytes;
  long hash;
  @Nullable Node<K> next;

  Node(K key, byte[] keyBytes) {
    this.key = key;
    this.keyBytes = keyBytes;
  }
}
