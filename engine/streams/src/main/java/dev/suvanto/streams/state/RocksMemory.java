package dev.suvanto.streams.state;

import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/** The native memory that some stores share, which is held only while one is open. Thread-safe. */
final class RocksMemory {
  private record Pool(LRUCache cache, WriteBufferManager writeBuffers) {}

  private final long sizeBytes;
  private @Nullable Pool pool;
  private int users;

  RocksMemory(long sizeBytes) {
    this.sizeBytes = sizeBytes;
  }

  /** Charges a store's blocks, indexes, filters and write buffers to this memory. */
  synchronized void join(Options options, BlockBasedTableConfig tables) {
    if (pool == null) {
      var cache = new LRUCache(sizeBytes, -1, false, 0.25);
      pool = new Pool(cache, new WriteBufferManager(sizeBytes / 2, cache));
    }
    users++;
    tables.setBlockCache(pool.cache()).setCacheIndexAndFilterBlocks(true);
    options.setWriteBufferManager(pool.writeBuffers()).setWriteBufferSize(sizeBytes / 8);
  }

  synchronized void leave() {
    if (--users == 0 && pool != null) {
      pool.writeBuffers().close();
      pool.cache().close();
      pool = null;
    }
  }
}
