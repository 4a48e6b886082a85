package dev.suvanto.streams.state;

import java.io.IOException;
import java.nio.file.Path;

/** Where a store's bytes are kept. It may change between runs; the store is then rebuilt. */
public interface Backend {
  /**
   * RocksDB, for state larger than memory. It needs {@code org.rocksdb:rocksdbjni} on the class
   * path. All of a JVM's stores share 128 MiB outside the heap.
   *
   * @throws IllegalStateException if that library is missing
   */
  static Backend rocksDb() {
    return RocksBackend.shared();
  }

  /** As {@link #rocksDb()}. The stores that are given this one value share so much memory. */
  static Backend rocksDb(long memoryBytes) {
    return RocksBackend.of(memoryBytes);
  }

  /** Opens one partition's bytes. The directory exists, and is this partition's alone. */
  ByteStore open(Path directory) throws IOException;

  /**
   * Discards what a closed store holds outside its directory, when that proves stale or damaged.
   * The engine empties the directory itself.
   */
  default void discard(Path directory) throws IOException {}
}
