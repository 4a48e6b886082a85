package dev.suvanto.persistence.storage;

import java.io.IOException;
import java.util.Collection;
import java.util.List;

/** A cold directory on a simulated disk, which can be unmounted. Closing it keeps its contents. */
public final class MemoryColdStore implements ColdStore {
  private static final String PREFIX = "cold:";

  private final MemoryStorage disk;
  private volatile boolean mounted = true;

  /** The disk may hold a data directory too, and then counts the steps of both. */
  public MemoryColdStore(MemoryStorage disk) {
    this.disk = disk;
  }

  public void mounted(boolean isMounted) {
    mounted = isMounted;
  }

  /** Where a folder's files lie on the disk. */
  public MemoryFolder folder(String name) {
    return disk.folder(PREFIX + name);
  }

  @Override
  public void check() throws IOException {
    if (!mounted) {
      throw new ColdUnavailableException(locate(), "it is not mounted", null);
    }
  }

  @Override
  public PlainFile create(String folder, String name) throws IOException {
    check();
    folder(folder).delete(name);
    return folder(folder).createUnforced(name);
  }

  @Override
  public void forceNames(String folder) throws IOException {
    check();
    folder(folder).forceNames();
  }

  @Override
  public PlainFile open(String folder, String name) throws IOException {
    check();
    return folder(folder).openSegment(name);
  }

  @Override
  public List<String> list(String folder) throws IOException {
    check();
    return folder(folder).list();
  }

  @Override
  public void delete(String folder, Collection<String> names) throws IOException {
    check();
    for (String name : names) {
      folder(folder).delete(name);
    }
    folder(folder).forceNames();
  }

  @Override
  public String locate() {
    return "memory:" + PREFIX;
  }

  @Override
  public String locate(String folder, String name) {
    return folder(folder).locate(name);
  }

  @Override
  public void close() {}
}
