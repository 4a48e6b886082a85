package dev.suvanto.streams.state.local;

import dev.suvanto.streams.state.ByteStore;
import dev.suvanto.streams.state.rows.Rows;
import java.io.IOException;

/** Where one copy's rows are kept between runs. Calls block, and come one at a time. */
interface Shelf {
  /** What was kept, or else no rows. It throws if that is damaged. */
  ByteStore open() throws IOException;

  /** Removes what was kept. The rows are closed. */
  void discard() throws IOException;

  /** Keeps the rows as they are now, if they do not keep themselves. */
  default void save(Rows rows) throws IOException {}

  /** The size of what a save would keep. */
  default long sizeBytes(Rows rows) {
    return 0;
  }

  /** The rows have been closed for good. */
  default void leave() throws IOException {}
}
