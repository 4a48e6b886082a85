package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.storage.ColdUnavailableException;
import java.io.IOException;
import java.util.ArrayList;

/**
 * A read that the log has planned and any thread may carry out, once. It sees the log as it was
 * when planned, whatever has been deleted, cut or swapped since.
 */
public final class PendingRead implements AutoCloseable {
  private final Pins pins;
  private final long fromOffset;
  private final long toOffset;
  private final int maxBytes;

  PendingRead(Pins pins, long fromOffset, long toOffset, int maxBytes) {
    this.pins = pins;
    this.fromOffset = fromOffset;
    this.toOffset = toOffset;
    this.maxBytes = maxBytes;
  }

  /**
   * Copies the batches out, checks them and lets go of their segments. Blocks on the disk. The
   * first batch is returned even if it is over the limit of bytes.
   *
   * @throws DamagedLogException if the first batch is damaged; later damage only ends this read
   */
  public Loaded load() throws IOException {
    var batches = new ArrayList<Batch>();
    long nextOffset = fromOffset;
    long roomBytes = maxBytes;
    try (pins;
        var scan = pins.scan(fromOffset, toOffset)) {
      for (Batch batch = scan.next(); batch != null; batch = scan.next()) {
        batches.add(batch);
        nextOffset = batch.nextOffset();
        roomBytes -= batch.sizeBytes();
        if (roomBytes < 0 && batches.size() > 1) {
          batches.remove(batches.size() - 1);
          return new Loaded(batches, batch.baseOffset());
        }
        // The next batch is probably as large, and would be copied only to be dropped.
        if (roomBytes < batch.sizeBytes()) {
          return new Loaded(batches, nextOffset);
        }
      }
      return new Loaded(batches, Math.max(nextOffset, toOffset));
    } catch (DamagedLogException | ColdUnavailableException e) {
      if (batches.isEmpty()) {
        throw e;
      }
      return new Loaded(batches, nextOffset);
    }
  }

  /** Whether it may need cold storage, which can be slow or out of reach. */
  public boolean isCold() {
    return pins.anyIsCold();
  }

  /** Gives up a read that will not be loaded. */
  @Override
  public void close() {
    pins.close();
  }
}
