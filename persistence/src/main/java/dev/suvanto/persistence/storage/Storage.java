package dev.suvanto.persistence.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Everything that one node keeps, as named folders. No other code touches the disk, so a test can
 * put a faulty or a simulated one here. Thread-safe; calls may block.
 */
public interface Storage extends Closeable {
  /** A handle on a folder, which comes to exist with its first write. Does not touch the disk. */
  Folder folder(String name);

  /** Where a folder lies, for a library that keeps its own files. Empty on a simulated disk. */
  default Optional<Path> directoryOf(String name) {
    return Optional.empty();
  }

  /** The folders that exist, sorted. */
  List<String> folders() throws IOException;

  /** Removes a folder and all in it, if it exists. Needs no free space. */
  void delete(String name) throws IOException;
}
