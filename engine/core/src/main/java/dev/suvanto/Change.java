package dev.suvanto;

import java.util.Optional;

/**
 * A step in the life of one key of a table.
 *
 * @param oldValue what this subscriber was last told that the key holds; empty for a new key
 * @param newValue empty if the key was deleted
 * @param position the record that made the change; empty if no one record did, as for the content
 *     that a subscription starts with, and for keys that retention dropped
 */
public record Change<K, V>(
    K key, Optional<V> oldValue, Optional<V> newValue, Optional<Position> position) {}
