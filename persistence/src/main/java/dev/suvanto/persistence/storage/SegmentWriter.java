package dev.suvanto.persistence.storage;

import java.io.IOException;

/** A new segment. One thread at a time appends, while any other may force. */
public interface SegmentWriter extends SegmentFile {
  /**
   * Adds one excerpt: the prefix, then the range of {@code data}. It survives the end of the
   * process from here on, and a power cut once forced.
   *
   * @throws DiskFullException with nothing written, and the writer still usable
   */
  void append(byte[] prefix, byte[] data, int start, int length) throws IOException;

  /** Releases what only appending needs. Comes before {@link #truncate}; closing implies it. */
  void endAppends();
}
