package dev.suvanto.persistence.log;

import java.io.IOException;

/**
 * Another log's snapshot on its way into this one. Nothing of it counts, after a crash either,
 * until {@link Log#install}. For one thread at a time, but any may {@link #close} it. Calls block
 * on the disk.
 */
public final class Install implements AutoCloseable {
  private final Manifest image;
  private final Rewrite rewrite;
  private long firstAppendMs;

  Install(Manifest image, Rewrite rewrite) {
    this.image = image;
    this.rewrite = rewrite;
  }

  /** Adds the next batches. The segments end where the original's do, and so age as they do. */
  public void write(Trail.Stretch stretch) throws IOException {
    if (stretch.firstAppendMs() != firstAppendMs) {
      rewrite.cut();
      firstAppendMs = stretch.firstAppendMs();
    }
    for (var stamped : stretch.batches()) {
      rewrite.write(stamped.batch(), firstAppendMs, stamped.appendMs());
    }
  }

  /** Makes the snapshot durable, and ready to be installed. */
  public void finish() throws IOException {
    var front = image.front();
    rewrite.finish(front.tombstoneHorizon(), front.nextTombstoneExpiryMs(), front.historyStartMs());
  }

  /** Deletes what was written and not installed. */
  @Override
  public void close() {
    rewrite.close();
  }

  Rewrite.Result take() {
    return rewrite.take();
  }

  Manifest.Checkpoint checkpoint() {
    return image.checkpoint();
  }
}
