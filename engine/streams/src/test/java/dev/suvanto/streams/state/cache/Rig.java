package dev.suvanto.streams.state.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.persistence.directory.Disk;
import dev.suvanto.streams.state.Backend;
import dev.suvanto.streams.state.ByteStore;
import dev.suvanto.streams.state.ByteStore.Row;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.rows.Checkpoint;
import dev.suvanto.streams.state.rows.HeapStore;
import dev.suvanto.streams.state.rows.Layout;
import dev.suvanto.streams.state.rows.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.UUID;

/** One store with a list for its changelog, which a test commits, rolls back and crashes. */
final class Rig<S> implements AutoCloseable {
  enum Where {
    HEAP,
    ROCKSDB,
    USERS_OWN
  }

  private final StoreSpec<S> spec;
  private final Where where;
  private final Layout layout;
  private final Path directory = Files.createTempDirectory("suvanto-rig");
  private final List<Row> changelog = new ArrayList<>();
  private final Queue<List<Row>> uncommitted = new ArrayDeque<>();
  private final TreeStore own = new TreeStore();
  private Rows rows;
  Cache<?, ?, ?> cache;

  Rig(StoreSpec<S> spec, Where where) throws IOException {
    this.spec = spec;
    this.where = where;
    layout = new Layout(spec);
    open();
  }

  private void open() throws IOException {
    ByteStore bytes =
        switch (where) {
          case HEAP -> new HeapStore(changelog.size());
          case ROCKSDB -> Backend.rocksDb().open(directory);
          case USERS_OWN -> own;
        };
    rows = new Rows(spec.name(), layout, bytes);
    int held = rows.checkpoint().map(reached -> (int) reached.next().offset()).orElse(0);
    rows.write(changelog.subList(held, changelog.size()), end());
    cache = Cache.of(spec, rows, hash -> Optional.empty(), changelog.size());
  }

  private Checkpoint end() {
    return new Checkpoint(new UUID(1, 1), LogPosition.at(changelog.size()), 0);
  }

  @SuppressWarnings("unchecked")
  S store() {
    return (S) cache;
  }

  void flush() {
    var written = new ArrayList<Row>();
    cache.flush(
        (key, value, timestampMs) ->
            written.add(
                new Row(
                    layout.rowKeyOfLogged(key),
                    value == null ? null : Layout.rowValue(timestampMs, value, 0, value.length))));
    uncommitted.add(written);
  }

  void committed() {
    changelog.addAll(uncommitted.remove());
    rows.write(cache.oldestFlush(), end());
    cache.committed();
  }

  void commit() {
    flush();
    while (!uncommitted.isEmpty()) {
      committed();
    }
  }

  void rollback() {
    uncommitted.clear();
    cache.rollback();
  }

  /** The heap loses all, and the user's store its later writes. */
  void crash() throws IOException {
    uncommitted.clear();
    rows.close();
    own.loseWrites();
    open();
  }

  int loggedRecords() {
    return changelog.size();
  }

  /** Checks that a compacted changelog, the rows and their index all have so many values. */
  void assertHolds(int values) {
    var compacted = new TreeMap<byte[], byte[]>(Arrays::compareUnsigned);
    changelog.forEach(row -> compacted.compute(row.key(), (key, old) -> row.value()));
    assertThat(compacted).hasSize(values);
    assertThat(rows.scan(new byte[] {1}, Layout.endOfIndex(), true, Integer.MAX_VALUE))
        .hasSize(layout.isIndexed() ? 2 * values : values);
  }

  @Override
  public void close() throws IOException {
    rows.close();
    Disk.delete(directory);
  }

  /** A backend as a user would write it. */
  private static final class TreeStore implements ByteStore {
    private final TreeMap<byte[], byte[]> map = new TreeMap<>(Arrays::compareUnsigned);
    private final List<List<Row>> writes = new ArrayList<>();

    @Override
    public byte[] get(byte[] key) {
      return map.get(key);
    }

    @Override
    public List<Row> scan(byte[] from, byte[] to, boolean ascending, int limit) {
      var range = map.subMap(from, true, to, false);
      return (ascending ? range : range.descendingMap())
          .entrySet().stream()
              .limit(limit)
              .map(row -> new Row(row.getKey(), row.getValue()))
              .toList();
    }

    @Override
    public void write(List<Row> rows) {
      writes.add(rows);
      rows.forEach(row -> map.compute(row.key(), (key, old) -> row.value()));
    }

    void loseWrites() {
      var kept = List.copyOf(writes.subList(0, writes.size() * 3 / 4));
      writes.clear();
      map.clear();
      kept.forEach(this::write);
    }

    @Override
    public void close() {}
  }
}
