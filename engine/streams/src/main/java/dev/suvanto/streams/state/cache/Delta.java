package dev.suvanto.streams.state.cache;

import dev.suvanto.streams.state.ByteStore.Row;
import java.util.ArrayList;
import java.util.List;

/** What one flush of a store has written, and its commit will apply. */
final class Delta<K, V> {
  final int number;
  final List<Row> rows = new ArrayList<>();

  /** The cells of the first rows. Any further rows delete what has expired. */
  final List<Cell<K, V>> cells = new ArrayList<>();

  final long horizonMs;

  Delta(int number, long horizonMs) {
    this.number = number;
    this.horizonMs = horizonMs;
  }
}
