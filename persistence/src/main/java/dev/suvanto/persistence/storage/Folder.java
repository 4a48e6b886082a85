package dev.suvanto.persistence.storage;

import java.io.IOException;
import java.util.List;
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

  /**
   * Like {@link #replace}, for a file that can be made again: it never draws on reserved space, and
   * does nothing when the disk is full.
   */
  void replaceIfRoom(String name, byte[] content) throws IOException;

  /** Opens a file for positioned reads and writes, creating it, durably, if it is missing. */
  PlainFile file(String name) throws IOException;

  /** Like {@link #file}, for bulk that can be given up: it never draws on reserved space. */
  PlainFile scratch(String name) throws IOException;

  /** Creates a segment under a name that is not in use. Nothing of it is durable yet. */
  SegmentWriter createSegment(String name) throws IOException;

  /**
   * Opens a segment, which may be one that is being written.
   *
   * @throws java.nio.file.NoSuchFileException if it is missing
   */
  SegmentFile openSegment(String name) throws IOException;

  /** The names of the files and segments, sorted. */
  List<String> list() throws IOException;

  /** Removes a file or a segment, if it exists. Needs no free space. A power cut may undo it. */
  void delete(String name) throws IOException;

  /** Makes durable which files exist, whichever process created, replaced or deleted them. */
  void forceNames() throws IOException;

  /**
   * Whether a segment has been moved to cold storage. It is listed, opened and deleted as before,
   * but cannot be changed, and opening it may throw {@link ColdUnavailableException}. Does not
   * block once the folder has been listed.
   */
  default boolean isCold(String segment) {
    return false;
  }

  /** The size of the cold segments' excerpts. Does not block once the folder has been listed. */
  default long coldBytes() {
    return 0;
  }

  /**
   * Asks cold storage itself which segments it has, so that {@link #list} lacks none of them,
   * whatever has been lost here.
   */
  default void recallCold() throws IOException {}

  /** How an error message names a file of this folder. */
  String locate(String name);

  /** How an error message names the file that holds a segment's bytes. */
  String locateSegment(String name);
}
