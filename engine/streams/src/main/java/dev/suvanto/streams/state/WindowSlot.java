package dev.suvanto.streams.state;

/** The place of one key's value in one window. For an event, both bounds are its time. */
public interface WindowSlot<K, V> extends Slot<K, V> {
  long startMs();

  long endMs();
}
