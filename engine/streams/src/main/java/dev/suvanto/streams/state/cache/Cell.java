package dev.suvanto.streams.state.cache;

import dev.suvanto.streams.state.Slot;
import org.jspecify.annotations.Nullable;

/**
 * One value as an object, and what its store knows about it. A cell that its store does not hold is
 * loose: it shows what it was read with, and passes a write on to the cell that the store does
 * hold.
 */
class Cell<K, V> extends Node<K> implements Slot<K, V> {
  /** The store holds this cell. */
  static final int HELD = 1;

  /** It is in the list for the next flush. */
  static final int DIRTY = 1 << 1;

  /** It is in the list for the next drain. */
  static final int CHANGED = 1 << 2;

  /** {@link #encoded} is behind the value. */
  static final int UNENCODED = 1 << 3;

  /** The changelog has a value for it, as of the last flush. */
  static final int LOGGED = 1 << 4;

  /** The committed rows have a value for it. */
  static final int STORED = 1 << 5;

  /** It had a value when it was last drained. */
  static final int REPORTED = 1 << 6;

  /** It was written since the cache was last trimmed. */
  static final int RECENT = 1 << 7;

  /** Its value is kept only for the next drain. */
  static final int EXPIRED = 1 << 8;

  /** A drain is showing it. */
  static final int VISITED = 1 << 9;

  /** A cell with all of these is written without a word to its store. */
  static final int WRITTEN = HELD | DIRTY | CHANGED | UNENCODED | RECENT;

  /** Stands for a value that is {@link #number}. */
  private static final Object NUMBER = new Object();

  final Cache<K, V, ?> store;
  int flags;

  /** The number of the last flush that took it. */
  int flushedIn;

  /** The value as it was last read, flushed, or drained with its previous one. */
  byte @Nullable [] encoded;

  private @Nullable Object value;
  private long number;
  private long timestampMs = NO_TIMESTAMP;

  Cell(Cache<K, V, ?> store, K key, byte[] keyBytes) {
    super(key, keyBytes);
    this.store = store;
  }

  @Override
  public final K key() {
    return key;
  }

  @Override
  @SuppressWarnings("unchecked")
  public final @Nullable V value() {
    return (V) (value == NUMBER ? Long.valueOf(number) : value);
  }

  @Override
  public final long timestampMs() {
    return value == null && !is(VISITED) ? NO_TIMESTAMP : timestampMs;
  }

  @Override
  public final void set(@Nullable V newValue, long newTimestampMs) {
    if ((flags & WRITTEN) != WRITTEN) {
      if (!is(HELD)) {
        setLoose(newValue, newTimestampMs);
        return;
      }
      store.written(this);
    }
    boolean wasEmpty = value == null;
    show(newValue, newTimestampMs);
    if (wasEmpty != (newValue == null)) {
      store.filledOrEmptied(this);
    }
  }

  @Override
  public final long add(long amount, long newTimestampMs) {
    if ((flags & WRITTEN) != WRITTEN || value != NUMBER) {
      return addFirst(amount, newTimestampMs);
    }
    timestampMs = Math.max(timestampMs, newTimestampMs);
    number += amount;
    return number;
  }

  @SuppressWarnings("unchecked")
  private long addFirst(long amount, long newTimestampMs) {
    var held = is(HELD) ? this : store.heldFor(this);
    if (held != null && held != this) {
      number = held.add(amount, newTimestampMs);
      show((V) NUMBER, held.timestampMs);
      return number;
    }
    boolean empty = value == null;
    number = amount + (empty ? 0 : value == NUMBER ? number : (Long) value);
    set((V) NUMBER, empty ? newTimestampMs : Math.max(timestampMs, newTimestampMs));
    return number;
  }

  private void setLoose(@Nullable V newValue, long newTimestampMs) {
    var held = store.heldFor(this);
    if (held != null) {
      held.set(newValue, newTimestampMs);
    }
    show(newValue, newTimestampMs);
  }

  /** Takes a value without counting it as a write. */
  final void show(@Nullable V newValue, long newTimestampMs) {
    if (value != newValue) {
      value = newValue;
    }
    timestampMs = newTimestampMs;
  }

  /** Also of a deletion. */
  final long writtenAtMs() {
    return timestampMs;
  }

  final boolean isEmpty() {
    return value == null;
  }

  /** Whether any of these flags is set. */
  final boolean is(int anyOf) {
    return (flags & anyOf) != 0;
  }

  final void mark(int flag, boolean on) {
    flags = on ? flags | flag : flags & ~flag;
  }

  byte[] loggedKey() {
    return keyBytes;
  }

  byte[] rowKey() {
    return store.layout.rowKey(keyBytes);
  }
}
