package dev.suvanto.persistence.cold;

import dev.suvanto.persistence.log.HotSegment;
import dev.suvanto.persistence.storage.ColdStore;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.PlainFile;
import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One segment's way into cold storage, in short steps that block. For one thread at a time.
 *
 * <ol>
 *   <li>The ledger calls the copy loose, so that it is swept if the move never ends.
 *   <li>The bytes are copied, and the copy and its name are forced.
 *   <li>The copy is opened anew and read back, and must have the checksum of what was written.
 *   <li>The ledger calls it live. This is the one step that commits the move.
 *   <li>The original is removed. Readers that have it open read on.
 * </ol>
 *
 * A failure at any step leaves the log as it was, and usable.
 */
public final class Move implements AutoCloseable {
  static final int STEP_BYTES = 1 << 20;

  /**
   * Keeps what the operating system has to write back small, since other forces may wait for it.
   */
  private static final int UNFORCED_BYTES = 8 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(Move.class);

  private final TieredStorage storage;
  private final ColdStore store;
  private final String folder;
  private final Folder hot;
  private final Ledger ledger;
  private final HotSegment.Held segment;
  private final CRC32C written = new CRC32C();
  private final CRC32C readBack = new CRC32C();
  private @Nullable PlainFile original;
  private @Nullable PlainFile copy;
  private long sizeBytes;
  private long copiedBytes;
  private long checkedBytes;
  private boolean forced;
  private boolean done;

  Move(TieredStorage storage, String folder, Folder hot, Ledger ledger, HotSegment.Held segment) {
    this.storage = storage;
    this.folder = folder;
    this.hot = hot;
    this.ledger = ledger;
    this.segment = segment;
    store = storage.store();
  }

  public boolean isDone() {
    return done;
  }

  /** Whether its log has been closed, so that it can only be given up. */
  public boolean isOrphaned() {
    return !segment.isOfOpenLog();
  }

  /** The size of the segment's file, from the first step on. */
  public long sizeBytes() {
    return sizeBytes;
  }

  /** Takes the next step, and says how many bytes it wrote to or read from cold storage. */
  public int step() throws IOException {
    if (original == null || copy == null) {
      begin();
    } else if (copiedBytes < sizeBytes) {
      return copyMore(original, copy);
    } else if (!forced) {
      copy.force();
      copy.close();
      store.forceNames(folder);
      copy = store.open(folder, segment.name());
      forced = true;
    } else if (checkedBytes < sizeBytes) {
      return checkMore(copy);
    } else {
      commit(copy);
    }
    return 0;
  }

  private void begin() throws IOException {
    storage.check();
    original = hot.openSegment(segment.name());
    // A file that damage has cut is moved as it is, and its readers find what they would have.
    sizeBytes = Math.min(segment.endPosition(), original.sizeBytes());
    ledger.loaded().begin(segment.name());
    copy = store.create(folder, segment.name());
  }

  private int copyMore(PlainFile from, PlainFile to) throws IOException {
    byte[] bytes = from.read(copiedBytes, (int) Math.min(STEP_BYTES, sizeBytes - copiedBytes));
    to.write(copiedBytes, bytes);
    written.update(bytes);
    copiedBytes += bytes.length;
    if (copiedBytes % UNFORCED_BYTES == 0) {
      to.force();
    }
    return bytes.length;
  }

  private int checkMore(PlainFile file) throws IOException {
    byte[] bytes = file.read(checkedBytes, (int) Math.min(STEP_BYTES, sizeBytes - checkedBytes));
    readBack.update(bytes);
    checkedBytes += bytes.length;
    return bytes.length;
  }

  private void commit(PlainFile checked) throws IOException {
    if (checked.sizeBytes() != sizeBytes || readBack.getValue() != written.getValue()) {
      throw new IOException(
          store.locate(folder, segment.name()) + " does not read back as it was written");
    }
    storage.check();
    // The original is still open, so its space is freed on closing, when the log need not wait.
    segment.whileOpen(
        () -> {
          ledger.commit(segment.name(), sizeBytes - SegmentFile.FIRST_EXCERPT_POSITION);
          hot.delete(segment.name());
        });
    done = true;
  }

  /** Lets go of the segment. An unfinished copy goes with the next sweep. */
  @Override
  public void close() {
    release(copy);
    release(original);
    segment.close();
    if (!done) {
      storage.loosened(folder);
    }
  }

  private void release(@Nullable PlainFile file) {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      LOG.warn("Could not close {}", store.locate(folder, segment.name()), e);
    }
  }
}
