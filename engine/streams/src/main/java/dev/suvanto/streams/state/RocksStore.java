package dev.suvanto.streams.state;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Slice;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * Rows in RocksDB. The changelog is their write-ahead log, so RocksDB's own is off. It has one
 * column family and flushes whole batches in order, so a crash leaves the first so many writes.
 */
final class RocksStore implements ByteStore {
  private static final int FILTER_BITS_PER_KEY = 10;
  private static final int MAX_OPEN_FILES = 256;

  private final RocksDB db;
  private final Options options;
  private final RocksMemory memory;
  private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);

  private RocksStore(RocksDB db, Options options, RocksMemory memory) {
    this.db = db;
    this.options = options;
    this.memory = memory;
  }

  /** Checks every block of what is there against its checksum. */
  static RocksStore open(Path directory, RocksMemory memory) throws IOException {
    RocksDB.loadLibrary();
    var options =
        new Options()
            .setCreateIfMissing(true)
            .setCompressionType(CompressionType.LZ4_COMPRESSION)
            .setMaxOpenFiles(MAX_OPEN_FILES)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
            .setKeepLogFileNum(2)
            .setAllowFAllocate(false);
    try (var filter = new BloomFilter(FILTER_BITS_PER_KEY)) {
      // In pieces, so that indexes and filters larger than the memory do not push each other out.
      var tables =
          new BlockBasedTableConfig()
              .setFilterPolicy(filter)
              .setPartitionFilters(true)
              .setIndexType(IndexType.kTwoLevelIndexSearch);
      memory.join(options, tables);
      options.setTableFormatConfig(tables);
    }
    RocksDB db = null;
    try {
      db = RocksDB.open(options, directory.toString());
      db.verifyChecksum();
      return new RocksStore(db, options, memory);
    } catch (RocksDBException e) {
      if (db != null) {
        db.close();
      }
      options.close();
      memory.leave();
      throw failure(e);
    }
  }

  @Override
  public byte @Nullable [] get(byte[] key) throws IOException {
    try {
      return db.get(key);
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public List<Row> scan(byte[] from, byte[] to, boolean ascending, int limit) throws IOException {
    var rows = new ArrayList<Row>();
    try (var lower = new Slice(from);
        var upper = new Slice(to);
        var bounds = new ReadOptions().setIterateLowerBound(lower).setIterateUpperBound(upper);
        var cursor = db.newIterator(bounds)) {
      if (ascending) {
        cursor.seekToFirst();
      } else {
        cursor.seekToLast();
      }
      while (rows.size() < limit && cursor.isValid()) {
        rows.add(new Row(cursor.key(), cursor.value()));
        if (ascending) {
          cursor.next();
        } else {
          cursor.prev();
        }
      }
      cursor.status();
      return rows;
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public void write(List<Row> rows) throws IOException {
    try (var batch = new WriteBatch()) {
      for (var row : rows) {
        if (row.value() == null) {
          batch.delete(row.key());
        } else {
          batch.put(row.key(), row.value());
        }
      }
      db.write(unlogged, batch);
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  /** Closing flushes what is only in memory. */
  @Override
  public Optional<Extent> extent() throws IOException {
    try {
      return Optional.of(
          new Extent(
              db.getLongProperty("rocksdb.estimate-num-keys"),
              db.getLongProperty("rocksdb.live-sst-files-size")
                  + db.getLongProperty("rocksdb.cur-size-all-mem-tables")));
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() throws IOException {
    try (options;
        unlogged) {
      db.closeE();
    } catch (RocksDBException e) {
      throw failure(e);
    } finally {
      memory.leave();
    }
  }

  private static IOException failure(RocksDBException cause) {
    return new IOException("RocksDB says: " + cause.getMessage(), cause);
  }
}
