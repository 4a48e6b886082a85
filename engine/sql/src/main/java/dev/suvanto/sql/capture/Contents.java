package dev.suvanto.sql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.Entry;
import dev.suvanto.OnError;
import dev.suvanto.Topic;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.engine.producer.Partitioner;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The last value of each key of a topic, as a table has them, but on disk: the captured table may
 * be far larger than the heap. It belongs to the capture's thread. While that waits in {@link
 * #load}, a reader's threads write, and the lock keeps them from a store that has been closed.
 */
final class Contents implements AutoCloseable {
  /** A stored value follows its record's partition, its timestamp and whether it has a value. */
  private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES + 1;

  /** Takes a key, and may change the contents without changing what is visited. */
  interface KeyVisitor {
    void visit(String key) throws SQLException;
  }

  private final Path parent;

  /** Made at the first row, so that a first copy needs none. */
  private @Nullable Scratch store;

  private boolean closed;

  Contents(Path parent) {
    this.parent = parent;
  }

  /** Reads all that is committed. Without values, each key gets an empty one. */
  void load(Topic<String, String> topic, TopicInfo info, boolean withValues, Pulse pulse)
      throws SQLException {
    for (int partition = 0; partition < info.partitions().size(); partition++) {
      var reading =
          topic
              .reader()
              .partitions(partition)
              .stopAtEnd()
              .onError(OnError.fail())
              .forEachBatch(entries -> take(entries, info, withValues));
      try {
        pulse.await(reading.done());
      } finally {
        reading.drain();
      }
    }
  }

  Optional<String> get(String key) {
    return Optional.ofNullable(store)
        .map(open -> open.get(key.getBytes(UTF_8)))
        .filter(Contents::hasValue)
        .map(stored -> new String(stored, HEADER_BYTES, stored.length - HEADER_BYTES, UTF_8));
  }

  /** With no value it removes the key. */
  void put(String key, @Nullable String value) {
    store().put(key.getBytes(UTF_8), value == null ? null : pack(0, 0, value));
  }

  void forEachKey(KeyVisitor visitor) throws SQLException {
    if (store != null) {
      store.forEach(
          (key, stored) -> {
            if (hasValue(stored)) {
              visitor.visit(new String(key, UTF_8));
            }
          });
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (store != null) {
      store.close();
      store = null;
    }
  }

  private synchronized void take(
      List<Entry<String, String>> entries, TopicInfo info, boolean withValues) {
    for (var entry : entries) {
      if (closed || entry.key() == null) {
        continue;
      }
      byte[] key = entry.key().getBytes(UTF_8);
      var value = withValues || entry.value() == null ? entry.value() : "";
      if (!info.keysMoved()) {
        store().put(key, value == null ? null : pack(0, 0, value));
      } else if (beats(entry, key, info.partitions().size())) {
        store().put(key, pack(entry.partition(), entry.timestampMs(), value));
      }
    }
  }

  /** Once partitions have been added a key can be in several, and a table's rule picks one. */
  private boolean beats(Entry<String, String> entry, byte[] key, int partitions) {
    byte[] stored = store().get(key);
    if (stored == null) {
      return true;
    }
    var header = ByteBuffer.wrap(stored);
    int partition = header.getInt();
    long timestampMs = header.getLong();
    return partition == entry.partition()
        || timestampMs < entry.timestampMs()
        || (timestampMs == entry.timestampMs()
            && partition != Partitioner.partitionOf(key, 0, key.length, partitions));
  }

  private Scratch store() {
    if (store == null) {
      store = new Scratch(parent);
    }
    return store;
  }

  private static byte[] pack(int partition, long timestampMs, @Nullable String value) {
    byte[] text = value == null ? new byte[0] : value.getBytes(UTF_8);
    return ByteBuffer.allocate(HEADER_BYTES + text.length)
        .putInt(partition)
        .putLong(timestampMs)
        .put((byte) (value == null ? 0 : 1))
        .put(text)
        .array();
  }

  private static boolean hasValue(byte[] stored) {
    return stored[HEADER_BYTES - 1] != 0;
  }
}
