package dev.suvanto;

import java.util.Optional;

/**
 * A step in the life of one key of a table.
 *
 * @param oldValue what this subscriber was last told that the key holds; empty for a new key
 * @param newValue empty if the key was deleted
 * @param position the record that made the change; empty if the key went with no record to show for
 *     it, as when retention drops it
 */
public record Change<K, V>(
    K key, Optional<V> oldValue, Optional<V> newValue, Optional<Position> position) {}
