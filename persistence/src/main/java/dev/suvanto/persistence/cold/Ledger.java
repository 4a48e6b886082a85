package dev.suvanto.persistence.cold;

import dev.suvanto.persistence.log.Checksummed;
import dev.suvanto.persistence.storage.ColdStore;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one folder has in cold storage. It lies in the data directory, so a log opens without the
 * cold one. Thread-safe.
 *
 * <p>A file is <em>live</em> if it is the segment, and <em>loose</em> if it may exist and is of no
 * use: a copy that has begun, or a segment that has been deleted. Only what is loose is ever
 * deleted from cold storage, so no loss or damage here can cost a cold file.
 *
 * <pre>
 * ledger = count 4, each: name's length 2, name in ASCII, size 8 ({@link Checksummed})
 * size   = of a live segment's excerpts, or -1 if the file is loose
 * </pre>
 *
 * A segment's deletion is stored only by the sweep. A crash before that brings it back as a file
 * that the manifest does not list, which recovery deletes again.
 */
final class Ledger {
  static final String SUFFIX = ".ledger";
  private static final long LOOSE = -1;
  private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

  private final String name;
  private final Folder ledgers;
  private final Folder hot;
  private final ColdStore store;

  /** Held while the disk is at work. The ledger's own lock, which guards the entries, never is. */
  private final Object storing = new Object();

  private final Map<String, Long> entries = new TreeMap<>();
  private volatile long liveBytes;
  private volatile boolean loaded;

  /** Whether the file is damaged or lacks entries, so that the next sweep must store it. */
  private volatile boolean stale;

  Ledger(String name, Folder ledgers, Folder hot, ColdStore store) {
    this.name = name;
    this.ledgers = ledgers;
    this.hot = hot;
    this.store = store;
  }

  /** Comes before any other call. It needs cold storage only if the file is damaged. */
  Ledger loaded() throws IOException {
    if (!loaded) {
      synchronized (storing) {
        if (!loaded) {
          load();
          loaded = true;
        }
      }
    }
    return this;
  }

  private void load() throws IOException {
    var bytes = ledgers.read(name + SUFFIX).orElse(null);
    if (bytes == null) {
      return;
    }
    var in = Checksummed.unwrap(bytes).orElse(null);
    if (in == null) {
      recall();
      stale = true;
      LOG.warn("{} is damaged, and is made again from the cold directory", locate());
      return;
    }
    var hotNames = new HashSet<>(hot.list());
    for (int left = in.getInt(); left > 0; left--) {
      var text = new byte[in.getShort()];
      in.get(text);
      var segment = new String(text, StandardCharsets.US_ASCII);
      long size = in.getLong();
      // A move that ended before it had removed the original is made again.
      put(segment, hotNames.contains(segment) && isHot(segment) ? LOOSE : size);
    }
  }

  /** Takes each cold file that has no entry for live, unless its original is still there. */
  void recall() throws IOException {
    for (String segment : store.list(name)) {
      if (!has(segment)) {
        try (var file = store.open(name, segment)) {
          long size = Math.max(1, file.sizeBytes() - SegmentFile.FIRST_EXCERPT_POSITION);
          put(segment, isHot(segment) ? LOOSE : size);
          stale = true;
        }
      }
    }
  }

  private boolean isHot(String segment) throws IOException {
    try {
      hot.openSegment(segment).close();
      return true;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  long liveBytes() {
    return liveBytes;
  }

  synchronized boolean has(String segment) {
    return entries.containsKey(segment);
  }

  synchronized boolean isLive(String segment) {
    return entries.getOrDefault(segment, LOOSE) != LOOSE;
  }

  synchronized boolean isEmpty() {
    return entries.isEmpty();
  }

  synchronized List<String> live() {
    return entries.keySet().stream().filter(this::isLive).toList();
  }

  synchronized List<String> loose() {
    return entries.keySet().stream().filter(segment -> !isLive(segment)).toList();
  }

  /** Durably notes that a copy is about to be made. */
  void begin(String segment) throws IOException {
    synchronized (this) {
      if (isLive(segment)) {
        throw new IOException(store.locate(name, segment) + " is already in cold storage");
      }
      put(segment, LOOSE);
    }
    store();
  }

  /** Durably notes that the copy is the segment. Only then may the original go. */
  void commit(String segment, long sizeBytes) throws IOException {
    put(segment, Math.max(1, sizeBytes));
    try {
      store();
    } catch (IOException e) {
      put(segment, LOOSE);
      throw e;
    }
  }

  /** Says whether the segment was live. */
  synchronized boolean loosen(String segment) {
    boolean wasLive = isLive(segment);
    if (wasLive) {
      put(segment, LOOSE);
    }
    return wasLive;
  }

  /** Durably gives up every segment. */
  void loosenAll() throws IOException {
    live().forEach(this::loosen);
    if (!isEmpty()) {
      store();
    }
  }

  /** Deletes the loose files. No move may be under way. */
  void sweep() throws IOException {
    var loose = loose();
    if (!loose.isEmpty()) {
      store.delete(name, loose);
    }
    synchronized (storing) {
      synchronized (this) {
        loose.forEach(entries::remove);
      }
      if (stale || !loose.isEmpty()) {
        store();
        stale = false;
      }
    }
  }

  private synchronized void put(String segment, long size) {
    Long old = entries.put(segment, size);
    liveBytes = liveBytes + Math.max(0, size) - (old == null ? 0 : Math.max(0, old));
  }

  private void store() throws IOException {
    synchronized (storing) {
      Map<String, Long> stored;
      synchronized (this) {
        stored = new TreeMap<>(entries);
      }
      if (stored.isEmpty()) {
        ledgers.delete(name + SUFFIX);
        ledgers.forceNames();
        return;
      }
      ledgers.replace(
          name + SUFFIX,
          Checksummed.wrap(
              out -> {
                out.writeInt(stored.size());
                for (var entry : stored.entrySet()) {
                  out.writeUTF(entry.getKey());
                  out.writeLong(entry.getValue());
                }
              }));
    }
  }

  private String locate() {
    return ledgers.locate(name + SUFFIX);
  }
}
