package dev.suvanto.persistence.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.random.RandomGenerator;

/** A folder of a {@link MemoryStorage}, whose lock guards it. */
public final class MemoryFolder implements Folder {
  private final MemoryStorage storage;
  private final String folderName;
  private final Map<String, MemoryFile> files = new TreeMap<>();
  private final Map<String, MemoryFile> storedNames = new TreeMap<>();
  private boolean exists;

  MemoryFolder(MemoryStorage storage, String folderName) {
    this.storage = storage;
    this.folderName = folderName;
  }

  @Override
  public Optional<byte[]> read(String name) throws IOException {
    synchronized (storage) {
      var file = files.get(name);
      return file == null ? Optional.empty() : Optional.of(file.read(0, file.sizeBytes()));
    }
  }

  @Override
  public void replace(String name, byte[] content) throws IOException {
    synchronized (storage) {
      requireRoom(name, content.length, MemoryStorage.RESERVE_BYTES);
      var file = new MemoryFile();
      file.write(0, content, 0, content.length);
      force(name, file);
      add(name, file);
      forceNames();
    }
  }

  @Override
  public void replaceIfRoom(String name, byte[] content) throws IOException {
    synchronized (storage) {
      if (storage.hasRoom(content.length, 0)) {
        replace(name, content);
      }
    }
  }

  @Override
  public PlainFile file(String name) throws IOException {
    return open(name, MemoryStorage.RESERVE_BYTES);
  }

  @Override
  public PlainFile scratch(String name) throws IOException {
    return open(name, 0);
  }

  PlainFile createUnforced(String name) throws IOException {
    synchronized (storage) {
      add(name, new MemoryFile());
      return new MemoryHandle(storage, this, name, existing(name), 0);
    }
  }

  private PlainFile open(String name, long reserveBytes) throws IOException {
    synchronized (storage) {
      if (!files.containsKey(name)) {
        add(name, new MemoryFile());
        forceNames();
      }
      return new MemoryHandle(storage, this, name, existing(name), reserveBytes);
    }
  }

  @Override
  public SegmentWriter createSegment(String name) throws IOException {
    synchronized (storage) {
      if (files.containsKey(name)) {
        throw new FileAlreadyExistsException(locate(name));
      }
      var header = new byte[SegmentFile.FIRST_EXCERPT_POSITION];
      requireRoom(name, header.length, 0);
      var file = new MemoryFile();
      file.write(0, header, 0, header.length);
      add(name, file);
      return new MemoryHandle(storage, this, name, file, 0);
    }
  }

  @Override
  public SegmentFile openSegment(String name) throws IOException {
    synchronized (storage) {
      return new MemoryHandle(storage, this, name, existing(name), 0);
    }
  }

  @Override
  public List<String> list() {
    synchronized (storage) {
      return List.copyOf(files.keySet());
    }
  }

  @Override
  public void delete(String name) throws IOException {
    synchronized (storage) {
      if (files.containsKey(name)) {
        storage.step();
        files.remove(name);
      }
    }
  }

  @Override
  public String locateSegment(String name) {
    return locate(name);
  }

  @Override
  public String locate(String name) {
    return "memory:" + folderName + "/" + name;
  }

  /** Damages a file or a segment, on the disk and in every cache. */
  public void flipBit(String name, int position, int bit) throws IOException {
    synchronized (storage) {
      existing(name).flipBit(position, bit);
    }
  }

  boolean exists() {
    return exists;
  }

  long usedBytes() {
    return files.values().stream().mapToLong(MemoryFile::sizeBytes).sum();
  }

  boolean contains(byte[] bytes) throws IOException {
    var wanted = new String(bytes, ISO_8859_1);
    for (var file : files.values()) {
      if (new String(file.read(0, file.sizeBytes()), ISO_8859_1).contains(wanted)) {
        return true;
      }
    }
    return false;
  }

  void deleteAll() throws IOException {
    for (String name : list()) {
      delete(name);
    }
    if (exists) {
      forceNames();
      exists = false;
    }
  }

  void loseUnforced() {
    files.clear();
    files.putAll(storedNames);
    files.values().forEach(MemoryFile::loseUnforced);
  }

  void powerCut(RandomGenerator random) {
    var names = new TreeSet<>(files.keySet());
    names.addAll(storedNames.keySet());
    for (String name : names) {
      if (files.get(name) != storedNames.get(name) && random.nextBoolean()) {
        storedNames.compute(name, (same, old) -> files.get(name));
      }
    }
    files.clear();
    files.putAll(storedNames);
    files.values().forEach(file -> file.powerCut(random));
  }

  void force(String name, MemoryFile file) throws IOException {
    if (!storage.force()) {
      file.forceInVain();
      throw new IOException("The simulated disk failed to force " + locate(name));
    }
    file.force();
  }

  @Override
  public void forceNames() throws IOException {
    synchronized (storage) {
      if (!storage.force()) {
        throw new IOException("The simulated disk failed to force " + locate(""));
      }
      storedNames.clear();
      storedNames.putAll(files);
    }
  }

  void requireRoom(String name, long moreBytes, long reserveBytes) throws DiskFullException {
    if (!storage.hasRoom(moreBytes, reserveBytes)) {
      throw DiskFullException.at(locate(name));
    }
  }

  private void add(String name, MemoryFile file) throws IOException {
    storage.step();
    exists = true;
    files.put(name, file);
  }

  private MemoryFile existing(String name) throws NoSuchFileException {
    var file = files.get(name);
    if (file == null) {
      throw new NoSuchFileException(locate(name));
    }
    return file;
  }
}
