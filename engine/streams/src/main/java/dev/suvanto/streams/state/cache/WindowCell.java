package dev.suvanto.streams.state.cache;

import dev.suvanto.streams.state.WindowSlot;
import dev.suvanto.streams.state.rows.Layout;
import org.jspecify.annotations.Nullable;

/** The cell of one key in one window. */
final class WindowCell<K, V> extends Cell<K, V> implements WindowSlot<K, V> {
  final Series<K, V> series;
  final long endMs;

  /** The window's start, or an event's place among those of its key and time. */
  final long start;

  /** Where the {@link Timeline} has it, while it has a value. */
  Timeline.@Nullable Moment<K, V> moment;

  int place;

  WindowCell(TimedCache<K, V> store, Series<K, V> series, long start, long endMs) {
    super(store, series.key, series.keyBytes);
    this.series = series;
    this.start = start;
    this.endMs = endMs;
  }

  @Override
  public long startMs() {
    return store.holdsEvents ? endMs : start;
  }

  @Override
  public long endMs() {
    return endMs;
  }

  @Override
  byte[] loggedKey() {
    return Layout.loggedKey(keyBytes, endMs, start);
  }

  @Override
  byte[] rowKey() {
    return store.layout.rowKey(keyBytes, endMs, start);
  }
}
