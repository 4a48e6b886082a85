package dev.suvanto.persistence.storage;

import java.io.IOException;

/**
 * The bytes of one segment: excerpts, framed as Chronicle Queue frames them. Thread-safe.
 *
 * <pre>
 *    0  the container's own header
 * 1984  64 bytes that the log writes in place
 * 2048  excerpts: length (4 bytes, little-endian), that many bytes, padding to a multiple of 4
 *       zeros
 * </pre>
 */
public interface SegmentFile extends PlainFile {
  int MARKS_POSITION = 1984;
  int FIRST_EXCERPT_POSITION = 2048;
  int MAX_EXCERPT_BYTES = 8_100_000;
  int MAX_EXCERPTS = 1 << 20;

  /** How much of the file an excerpt of this length takes. */
  static int framedBytes(int excerptBytes) {
    return Integer.BYTES + ((excerptBytes + 3) & ~3);
  }

  /** Frees all from this position on. */
  void truncate(long sizeBytes) throws IOException;

  /** Makes the segment's existence durable; {@link #force} covers only its bytes. */
  void forceName() throws IOException;
}
