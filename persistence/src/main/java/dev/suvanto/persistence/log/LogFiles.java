package dev.suvanto.persistence.log;

import dev.suvanto.persistence.storage.DiskFullException;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.PlainFile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An open log's folder, as its own thread and those that flush, read and rewrite share it. Once the
 * log has failed or is closed nothing more is written, since a successor may own the folder.
 */
final class LogFiles {
  private static final Logger LOG = LoggerFactory.getLogger(LogFiles.class);

  private final Folder folder;
  private final SegmentCache cache;
  private final AtomicLong nextNumber;
  private volatile Manifest manifest;
  private volatile @Nullable IOException failure;
  private volatile boolean closed;
  private volatile boolean hasManifest;
  private long storedSequence;

  interface Write<T> {
    T run() throws IOException;
  }

  LogFiles(Folder folder, SegmentCache cache, Optional<Manifest> stored, long nextNumber) {
    this.folder = folder;
    this.cache = cache;
    this.nextNumber = new AtomicLong(nextNumber);
    manifest = stored.orElse(Manifest.EMPTY);
    hasManifest = stored.isPresent();
  }

  Folder folder() {
    return folder;
  }

  SegmentCache cache() {
    return cache;
  }

  /** The manifest that is on the disk. */
  Manifest manifest() {
    return manifest;
  }

  long nextNumber() {
    return nextNumber.get();
  }

  /**
   * A name for a new file. Only the very first segment may precede the manifest, which is how
   * recovery tells a lost manifest from one that was never written.
   */
  SegmentName newName(SegmentName.Kind kind) throws IOException {
    if (!hasManifest && (kind != SegmentName.Kind.TAIL || nextNumber() > 0)) {
      update(UnaryOperator.identity());
    }
    return new SegmentName(kind, nextNumber.getAndIncrement());
  }

  /** Stores a flush's checkpoint and indexes, unless a later flush has overtaken it. */
  synchronized void store(long sequence, Manifest.Checkpoint checkpoint, List<Flush.Part> parts)
      throws IOException {
    requireSound();
    if (sequence > storedSequence) {
      for (var part : parts) {
        part.index().store(folder, part.extent());
      }
      update(stored -> new Manifest(stored.front(), checkpoint));
      storedSequence = sequence;
    }
  }

  /** Replaces the whole manifest, in a way that no flush under way can undo. */
  synchronized void replace(long sequence, Manifest whole) throws IOException {
    update(stored -> whole);
    storedSequence = sequence;
  }

  /** Changes the manifest durably. A full disk changes nothing; any other fault fails the log. */
  synchronized void update(UnaryOperator<Manifest> change) throws IOException {
    requireSound();
    var changed = change.apply(manifest);
    try {
      changed.store(folder);
    } catch (DiskFullException e) {
      throw e;
    } catch (IOException e) {
      throw failed(e);
    }
    manifest = changed;
    hasManifest = true;
  }

  /** Creates files from another thread, in a way that cannot overlap with {@link #close}. */
  synchronized <T> T whileOpen(Write<T> write) throws IOException {
    requireSound();
    return write.run();
  }

  synchronized void storeRebuilt(SegmentIndex index, Extent extent) {
    try {
      if (!closed) {
        index.store(folder, extent);
      }
    } catch (IOException e) {
      LOG.warn("Could not store {}", folder.locate(extent.name().indexFile()), e);
    }
  }

  void delete(SegmentName name) throws IOException {
    delete(name.indexFile());
    delete(name.file());
  }

  /** What this leaves undone after a close, the next open does. */
  void delete(String name) throws IOException {
    if (!closed) {
      folder.delete(name);
    }
  }

  void trim(SegmentName name, long sizeBytes) throws IOException {
    if (!closed && !folder.isCold(name.file())) {
      try (var file = folder.openSegment(name.file())) {
        file.truncate(sizeBytes);
      }
    }
  }

  /** Closes a file whose contents no longer matter. */
  void release(PlainFile file) {
    try {
      file.close();
    } catch (IOException e) {
      LOG.warn("Could not close a file in {}", folder.locate(""), e);
    }
  }

  IOException failed(IOException cause) {
    failure = cause;
    return cause;
  }

  boolean isSound() {
    return failure == null && !closed;
  }

  void requireSound() throws IOException {
    if (!isSound()) {
      throw new IOException(
          "The log in "
              + folder.locate("")
              + (closed
                  ? " is closed"
                  : " takes no writes after a failed one, until it is reopened"),
          failure);
    }
  }

  synchronized void close() {
    closed = true;
  }
}
