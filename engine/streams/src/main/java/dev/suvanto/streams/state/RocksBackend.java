package dev.suvanto.streams.state;

import java.io.IOException;
import java.nio.file.Path;

/** Opens {@link RocksStore}s. It is the last class that loads without RocksDB. */
final class RocksBackend implements Backend {
  private static final long SHARED_BYTES = 128 << 20;
  private static final long MIN_BYTES = 8 << 20;
  private static final RocksBackend SHARED = new RocksBackend(SHARED_BYTES);

  private final RocksMemory memory;

  private RocksBackend(long memoryBytes) {
    memory = new RocksMemory(memoryBytes);
  }

  static Backend shared() {
    requireLibrary();
    return SHARED;
  }

  static Backend of(long memoryBytes) {
    requireLibrary();
    if (memoryBytes < MIN_BYTES) {
      throw new IllegalArgumentException(
          "RocksDB cannot work in %d bytes. Give it at least %d."
              .formatted(memoryBytes, MIN_BYTES));
    }
    return new RocksBackend(memoryBytes);
  }

  private static void requireLibrary() {
    if (RocksBackend.class.getResource("/org/rocksdb/RocksDB.class") == null) {
      throw new IllegalStateException(
          "A store cannot be kept on RocksDB, which is an optional dependency and is missing. Add org.rocksdb:rocksdbjni to the application.");
    }
  }

  @Override
  public ByteStore open(Path directory) throws IOException {
    return RocksStore.open(directory, memory);
  }
}
