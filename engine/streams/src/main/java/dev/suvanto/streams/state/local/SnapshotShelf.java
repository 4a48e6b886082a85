package dev.suvanto.streams.state.local;

import dev.suvanto.engine.store.PackedView;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.streams.state.ByteStore;
import dev.suvanto.streams.state.rows.HeapStore;
import dev.suvanto.streams.state.rows.Rows;
import dev.suvanto.streams.state.rows.SnapshotFile;
import java.io.IOException;
import java.util.List;

/**
 * Keeps rows on the heap in snapshots. A new one is written beside the old, under the other of two
 * names, and the old is then deleted. Whichever is whole will do, since the changelog has the rest.
 */
final class SnapshotShelf implements Shelf {
  private final Folder folder;
  private final List<String> names;
  private final long seed;
  private HeapStore store;
  private int next;

  SnapshotShelf(Folder folder, String prefix, long seed) {
    this.folder = folder;
    this.seed = seed;
    names = List.of(prefix + ".a", prefix + ".b");
    store = new HeapStore(seed);
  }

  @Override
  public ByteStore open() throws IOException {
    IOException damage = null;
    for (String name : folder.list()) {
      if (names.contains(name)) {
        try (var file = folder.scratch(name)) {
          store = SnapshotFile.read(file, seed);
          next = 1 - names.indexOf(name);
          return store;
        } catch (IOException e) {
          damage = new IOException(folder.locate(name) + " cannot be read: " + e.getMessage(), e);
        }
      }
    }
    if (damage != null) {
      throw damage;
    }
    store = new HeapStore(seed);
    return store;
  }

  @Override
  public void discard() throws IOException {
    for (String name : names) {
      folder.delete(name);
    }
  }

  @Override
  public void save(Rows rows) throws IOException {
    PackedView view = rows.whileStill(store::snapshot);
    String name = names.get(next);
    folder.delete(name);
    try (var file = folder.scratch(name)) {
      SnapshotFile.write(view, file);
    } catch (IOException e) {
      folder.delete(name);
      throw e;
    }
    next = 1 - next;
    folder.delete(names.get(next));
  }

  @Override
  public long sizeBytes(Rows rows) {
    return rows.whileStill(store::heldBytes);
  }
}
