package dev.suvanto.streams.state;

import java.io.IOException;
import java.nio.file.Path;

/** Where a store's bytes are kept. It may change between runs; the store is then rebuilt. */
public interface Backend {
  /** Opens one partition's bytes. The directory exists, and is this partition's alone. */
  ByteStore open(Path directory) throws IOException;

  /**
   * Discards what a closed store holds outside its directory, when that proves stale or damaged.
   * The engine empties the directory itself.
   */
  default void discard(Path directory) throws IOException {}
}
