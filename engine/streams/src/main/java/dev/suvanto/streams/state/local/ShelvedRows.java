package dev.suvanto.streams.state.local;

import dev.suvanto.streams.state.StateFailedException;
import dev.suvanto.streams.state.rows.Layout;
import dev.suvanto.streams.state.rows.Rows;
import dev.suvanto.streams.state.rows.StorePart;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rows of a {@link Copy}, from when they are taken off their shelf until they are put back or
 * thrown away. Since the changelog has everything, a failure to do either is only logged. Calls
 * block, and come one at a time.
 */
final class ShelvedRows {
  private static final Logger LOG = LoggerFactory.getLogger(ShelvedRows.class);

  private final StorePart part;
  private final Layout layout;
  private final Shelf shelf;
  private @Nullable Rows rows;

  ShelvedRows(StorePart part, Layout layout, Shelf shelf) {
    this.part = part;
    this.layout = layout;
    this.shelf = shelf;
  }

  /** What was kept, or else no rows. It throws if that is damaged. */
  Rows open() throws IOException {
    rows = new Rows(part.toString(), layout, shelf.open());
    return rows;
  }

  /** Throws away what there is, and opens no rows in its place. */
  void startEmpty() {
    close();
    try {
      shelf.discard();
      open();
    } catch (IOException e) {
      throw new StateFailedException(part + " cannot be kept on this node: " + e.getMessage(), e);
    }
    if (!rows().isEmpty()) {
      close();
      throw new IllegalStateException(
          part + " cannot be rebuilt: its backend still has rows. Make its discard remove them.");
    }
  }

  boolean isOpen() {
    return rows != null;
  }

  boolean hasFailed() {
    return rows != null && rows.hasFailed();
  }

  /** Only while they are open. */
  Rows rows() {
    return Objects.requireNonNull(rows);
  }

  /** The size of what a {@link #save} would keep. Only while they are open. */
  long snapshotBytes() {
    return shelf.sizeBytes(rows());
  }

  void save() {
    try {
      if (rows != null && !rows.hasFailed()) {
        shelf.save(rows);
      }
    } catch (IOException e) {
      LOG.warn("{} has no new snapshot, so a restart will replay more: {}", part, e.toString());
    }
  }

  /** Closes the rows, and removes what was kept of them. */
  void discard() {
    close();
    try {
      shelf.discard();
    } catch (IOException | RuntimeException e) {
      LOG.warn("{} could not be discarded: {}", part, e.toString());
    }
  }

  /** Closes the rows for good. Those that have failed are not kept. */
  void leave() {
    if (hasFailed()) {
      discard();
    }
    close();
    try {
      shelf.leave();
    } catch (IOException e) {
      LOG.warn("{} could not be cleared away: {}", part, e.toString());
    }
  }

  private void close() {
    var open = rows;
    rows = null;
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn("{} did not close cleanly: {}", part, e.toString());
    }
  }
}
