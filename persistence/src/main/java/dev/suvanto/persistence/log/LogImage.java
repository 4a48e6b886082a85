package dev.suvanto.persistence.log;

import java.io.IOException;

/**
 * All that a log knows at the start of its tail, other than the snapshot's batches: its start, its
 * tombstone horizon, its history start, and its leaders and producers. The bytes are those of a
 * {@link Manifest} that lists no segment.
 */
public final class LogImage {
  private final byte[] bytes;

  /** The array must not change afterwards. It is checked when the image is installed. */
  public LogImage(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Not to be written to. */
  public byte[] bytes() {
    return bytes;
  }

  Manifest manifest() throws IOException {
    return Manifest.decode(bytes)
        .orElseThrow(() -> new IOException("The image of another log fails its checksum"));
  }
}
