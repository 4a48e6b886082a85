package dev.suvanto.persistence.cold;

import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.PlainFile;
import dev.suvanto.persistence.storage.SegmentFile;
import dev.suvanto.persistence.storage.SegmentWriter;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** A folder of the data directory, together with its segments in cold storage. */
record TieredFolder(TieredStorage storage, String folderName, Folder hot, Ledger ledger)
    implements Folder {
  /** The original is tried first, and goes only after the ledger has changed: no move is missed. */
  @Override
  public SegmentFile openSegment(String name) throws IOException {
    try {
      return hot.openSegment(name);
    } catch (NoSuchFileException missing) {
      if (!ledger.loaded().has(name) && !hot.list().contains(name)) {
        // Nothing is called lost before cold storage has been asked.
        recallCold();
      }
      if (!ledger.isLive(name)) {
        throw missing;
      }
    }
    try {
      return new ColdSegment(storage, storage.store().open(folderName, name), locateSegment(name));
    } catch (NoSuchFileException lost) {
      throw lost;
    } catch (IOException e) {
      throw storage.unavailable(e);
    }
  }

  @Override
  public List<String> list() throws IOException {
    var names = new TreeSet<>(hot.list());
    names.addAll(ledger.loaded().live());
    return List.copyOf(names);
  }

  @Override
  public void delete(String name) throws IOException {
    hot.delete(name);
    if (ledger.loaded().loosen(name)) {
      storage.loosened(folderName);
    }
  }

  @Override
  public boolean isCold(String segment) {
    return ledger.isLive(segment);
  }

  @Override
  public long coldBytes() {
    return ledger.liveBytes();
  }

  @Override
  public void recallCold() throws IOException {
    try {
      ledger.loaded().recall();
      storage.loosened(folderName);
    } catch (IOException e) {
      throw storage.unavailable(e);
    }
  }

  @Override
  public String locateSegment(String name) {
    return isCold(name) ? storage.store().locate(folderName, name) : hot.locateSegment(name);
  }

  @Override
  public Optional<byte[]> read(String name) throws IOException {
    return hot.read(name);
  }

  @Override
  public void replace(String name, byte[] content) throws IOException {
    hot.replace(name, content);
  }

  @Override
  public void replaceIfRoom(String name, byte[] content) throws IOException {
    hot.replaceIfRoom(name, content);
  }

  @Override
  public PlainFile file(String name) throws IOException {
    return hot.file(name);
  }

  @Override
  public PlainFile scratch(String name) throws IOException {
    return hot.scratch(name);
  }

  @Override
  public SegmentWriter createSegment(String name) throws IOException {
    return hot.createSegment(name);
  }

  @Override
  public void forceNames() throws IOException {
    hot.forceNames();
  }

  @Override
  public String locate(String name) {
    return hot.locate(name);
  }
}
