package dev.suvanto.persistence.storage;

import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.List;

/**
 * One node's part of a cold directory: folders of files that are written once. Thread-safe; calls
 * may block for long. While it is out of reach they throw {@link ColdUnavailableException}, so an
 * empty list or a missing file is always the truth about the store itself.
 */
public interface ColdStore extends Closeable {
  /** Returns if the store is there, and this node may write to it. */
  void check() throws IOException;

  /** Creates an empty file, in the place of any of that name. Nothing of it is durable yet. */
  PlainFile create(String folder, String name) throws IOException;

  /** Makes durable which files a folder has, and that it exists. */
  void forceNames(String folder) throws IOException;

  /**
   * Opens a file for reading.
   *
   * @throws java.nio.file.NoSuchFileException if the store is there and lacks it
   */
  PlainFile open(String folder, String name) throws IOException;

  /** The names of a folder's files, sorted. */
  List<String> list(String folder) throws IOException;

  /** Durably removes those of these files that exist, and the folder if that leaves it empty. */
  void delete(String folder, Collection<String> names) throws IOException;

  /** How an error message names the cold directory. */
  String locate();

  /** How an error message names a file. */
  String locate(String folder, String name);
}
