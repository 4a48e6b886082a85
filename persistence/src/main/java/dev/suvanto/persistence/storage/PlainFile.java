package dev.suvanto.persistence.storage;

import java.io.Closeable;
import java.io.IOException;

/** A file with positioned access. A power cut may lose or tear what has not been forced. */
public interface PlainFile extends Closeable {
  long sizeBytes() throws IOException;

  /** Reads exactly {@code length} bytes, which must lie within the file. */
  byte[] read(long position, int length) throws IOException;

  /** Writes all the bytes, growing the file if they end beyond it. */
  void write(long position, byte[] bytes) throws IOException;

  void force() throws IOException;
}
