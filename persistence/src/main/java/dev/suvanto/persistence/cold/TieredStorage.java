package dev.suvanto.persistence.cold;

import dev.suvanto.persistence.log.HotSegment;
import dev.suvanto.persistence.storage.ColdStore;
import dev.suvanto.persistence.storage.ColdUnavailableException;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/**
 * A data directory with a cold one beneath it. Each folder shows its cold segments among the
 * others, so whatever reads a log need not know where they lie. Only opening a cold segment, {@link
 * #check}, {@link #sweep} and a {@link Move} touch the cold directory: opening a log, writing and
 * deleting do not. Thread-safe, but one caller at a time moves or sweeps.
 */
public final class TieredStorage implements Storage {
  /** The data directory's folder that says what lies in cold storage. It is never listed. */
  public static final String FOLDER = "cold";

  private final Storage hot;
  private final ColdStore store;
  private final Map<String, Ledger> ledgers = new ConcurrentHashMap<>();

  /** The folders that may have loose files. */
  private final Set<String> unswept = new ConcurrentSkipListSet<>();

  /** The folders whose ledgers can be forgotten once they are swept. Guards that forgetting. */
  private final Set<String> deleted = new HashSet<>();

  private volatile Runnable onLoose = () -> {};
  private volatile @Nullable String outage;

  /** Takes over both, and touches neither. */
  public TieredStorage(Storage hot, ColdStore store) {
    this.hot = hot;
    this.store = store;
  }

  /** Whether a file of this name in {@link #FOLDER} says that cold storage holds something. */
  public static boolean isLedger(String file) {
    return file.endsWith(Ledger.SUFFIX);
  }

  @Override
  public Folder folder(String name) {
    synchronized (deleted) {
      deleted.remove(name);
      return new TieredFolder(this, name, hot.folder(name), ledger(name));
    }
  }

  @Override
  public Optional<Path> directoryOf(String name) {
    return hot.directoryOf(name);
  }

  @Override
  public List<String> folders() throws IOException {
    return hot.folders().stream().filter(name -> !name.equals(FOLDER)).toList();
  }

  /** The folder's cold files go with a later sweep, also after a restart. */
  @Override
  public void delete(String name) throws IOException {
    ledger(name).loaded().loosenAll();
    hot.delete(name);
    synchronized (deleted) {
      deleted.add(name);
    }
    loosened(name);
  }

  /** Names who is told that there is something to {@link #sweep}. It must not block. */
  public void whenLoose(Runnable listener) {
    onLoose = listener;
  }

  /** Reads every ledger, to learn the {@link #coldBytes} and what an earlier life left to sweep. */
  public void takeStock() throws IOException {
    for (String file : hot.folder(FOLDER).list()) {
      if (isLedger(file)) {
        unswept.add(file.substring(0, file.length() - Ledger.SUFFIX.length()));
      }
    }
    for (String name : unswept) {
      ledger(name).loaded();
    }
  }

  /** Returns if the cold directory is there and is this node's, which ends an {@link #outage}. */
  public void check() throws IOException {
    try {
      store.check();
      outage = null;
    } catch (IOException e) {
      throw unavailable(e);
    }
  }

  /** Why the cold directory could not be used when it was last tried, unless it could. */
  public Optional<String> outage() {
    return Optional.ofNullable(outage);
  }

  /** The size of the cold segments of the folders that have been used or taken stock of. */
  public long coldBytes() {
    return ledgers.values().stream().mapToLong(Ledger::liveBytes).sum();
  }

  /** Deletes one folder's cold files that are of no more use, and says whether there was one. */
  public boolean sweep() throws IOException {
    String name = unswept.stream().findFirst().orElse(null);
    if (name == null) {
      return false;
    }
    unswept.remove(name);
    var ledger = ledger(name);
    try {
      ledger.loaded().sweep();
    } catch (IOException e) {
      unswept.add(name);
      throw e;
    }
    synchronized (deleted) {
      if (ledger.isEmpty() && deleted.remove(name)) {
        ledgers.remove(name);
      }
    }
    return true;
  }

  /** Plans the move of a segment of the log in this folder. The move closes what is held. */
  public Move move(String folder, HotSegment.Held segment) {
    return new Move(this, folder, hot.folder(folder), ledger(folder), segment);
  }

  @Override
  public void close() throws IOException {
    try (hot) {
      store.close();
    }
  }

  ColdStore store() {
    return store;
  }

  void loosened(String folder) {
    unswept.add(folder);
    onLoose.run();
  }

  /** Notes a failure to check or read the cold directory. No such failure passes for damage. */
  ColdUnavailableException unavailable(IOException cause) {
    var known =
        cause instanceof ColdUnavailableException already
            ? already
            : new ColdUnavailableException(store.locate(), "it failed with " + cause, cause);
    outage = known.getMessage();
    return known;
  }

  private Ledger ledger(String name) {
    return ledgers.computeIfAbsent(
        name, absent -> new Ledger(name, hot.folder(FOLDER), hot.folder(name), store));
  }
}
