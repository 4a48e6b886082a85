package dev.suvanto.persistence.storage;

import java.io.IOException;
import java.util.Optional;

/**
 * The files of one log, or of the catalog. A write that finds no room throws {@link
 * DiskFullException}.
 */
public interface Folder {
  /** The whole of a small file, if it exists. */
  Optional<byte[]> read(String name) throws IOException;

  /**
   * Replaces a small file durably. After a crash it holds all of the old bytes or all of the new.
   */
  void replace(String name, byte[] content) throws IOException;

  /** Opens a file for positioned reads and writes, creating it, durably, if it is missing. */
  PlainFile file(String name) throws IOException;

  /** Removes a file or a segment, if it exists. Needs no free space. */
  void delete(String name) throws IOException;

  /** How an error message names a file or segment of this folder. */
  String locate(String name);
}
