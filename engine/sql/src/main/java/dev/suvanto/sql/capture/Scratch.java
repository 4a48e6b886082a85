package dev.suvanto.sql.capture;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.actors.node.Node;
import dev.suvanto.engine.Engine;
import dev.suvanto.persistence.directory.Disk;
import dev.suvanto.persistence.directory.PrivateDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteOptions;
import org.slf4j.LoggerFactory;

/** A map in files that nothing reads again once it is closed. One thread at a time. */
final class Scratch implements AutoCloseable {
  private static final long WRITE_BUFFER_BYTES = 16 << 20;

  /** Each open file keeps its index in memory. */
  private static final int MAX_OPEN_FILES = 256;

  /** Takes an entry, and may change the map without changing what is visited. */
  interface Visitor {
    void visit(byte[] key, byte[] value) throws SQLException;
  }

  private final Path directory;
  private final Options options;
  private final WriteOptions unlogged;
  private final RocksDB db;

  Scratch(Path parent) {
    directory = parent.resolve(UUID.randomUUID().toString());
    RocksDB.loadLibrary();
    options =
        new Options()
            .setCreateIfMissing(true)
            .setWriteBufferSize(WRITE_BUFFER_BYTES)
            .setMaxOpenFiles(MAX_OPEN_FILES)
            .setCompressionType(CompressionType.LZ4_COMPRESSION)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
            .setAllowFAllocate(false)
            .setAvoidFlushDuringShutdown(true);
    try {
      db = RocksDB.open(options, PrivateDirectory.createAll(directory).toString());
    } catch (IOException | RocksDBException e) {
      options.close();
      throw failure(e);
    }
    unlogged = new WriteOptions().setDisableWAL(true);
  }

  /** The parent of one capture's maps on this node. A simulated disk has no room for RocksDB. */
  static Path parentFor(Engine engine, String topic) {
    return engine
        .context()
        .node()
        .storage()
        .directoryOf(Node.STATE_FOLDER)
        .orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir")))
        .resolve(Slot.nameFor(engine, topic));
  }

  /** A failure costs only space, until the next try. */
  static void delete(Path files) {
    try {
      Disk.delete(files);
    } catch (IOException e) {
      LoggerFactory.getLogger(Scratch.class).warn("{} could not be deleted", files, e);
    }
  }

  byte @Nullable [] get(byte[] key) {
    try {
      return db.get(key);
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  /** With no value it removes the key. */
  void put(byte[] key, byte @Nullable [] value) {
    try {
      if (value == null) {
        db.delete(unlogged, key);
      } else {
        db.put(unlogged, key, value);
      }
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  void forEach(Visitor visitor) throws SQLException {
    try (var cursor = db.newIterator()) {
      for (cursor.seekToFirst(); cursor.isValid(); cursor.next()) {
        visitor.visit(cursor.key(), cursor.value());
      }
      cursor.status();
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    db.close();
    unlogged.close();
    options.close();
    delete(directory);
  }

  private RefusedException failure(Exception cause) {
    return new RefusedException(
        Reason.UNAVAILABLE,
        "A capture cannot keep its topic's rows in %s: %s. It needs room there for a copy of them."
            .formatted(directory, cause.getMessage()),
        cause);
  }
}
