package dev.suvanto.actors.partition;

import dev.suvanto.persistence.batch.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The end of one log, in memory. Batches above the high watermark always stay, since their senders
 * hold them anyway. Those below it stay within the budget, while some reader is near.
 */
final class RecentBatches {
  private static final int OVERHEAD_BYTES = 64;

  /** Bounds the walk from the newest batch back to a reader's position. */
  private static final int MAX_BATCHES = 2_048;

  private final Deque<Batch> batches = new ArrayDeque<>();
  private final CacheBudget budget;
  private long heldBytes;
  private long accountedBytes;
  private long bytesSinceLastRead = CacheBudget.MAX_SHARE_BYTES;

  RecentBatches(CacheBudget budget) {
    this.budget = budget;
  }

  void add(Batch batch) {
    batches.add(batch);
    heldBytes += weigh(batch);
    bytesSinceLastRead += weigh(batch);
  }

  /** The batches from an offset on, or none if that offset is not in memory. */
  List<Batch> read(long fromOffset, long limitOffset, int maxBytes) {
    bytesSinceLastRead = 0;
    return peek(fromOffset, limitOffset, maxBytes);
  }

  /** Like {@link #read}, for a follower, which is no reason to keep what is acknowledged. */
  List<Batch> peek(long fromOffset, long limitOffset, int maxBytes) {
    if (batches.isEmpty() || batches.getFirst().baseOffset() > fromOffset) {
      return List.of();
    }
    var newestFirst = new ArrayList<Batch>();
    for (var older = batches.descendingIterator(); older.hasNext(); ) {
      var batch = older.next();
      if (batch.nextOffset() <= fromOffset) {
        break;
      }
      newestFirst.add(batch);
    }
    var found = new ArrayList<Batch>(newestFirst.size());
    long bytes = 0;
    for (int i = newestFirst.size() - 1; i >= 0; i--) {
      var batch = newestFirst.get(i);
      bytes += batch.sizeBytes();
      if (batch.nextOffset() > limitOffset || (bytes > maxBytes && !found.isEmpty())) {
        break;
      }
      found.add(batch);
    }
    return found;
  }

  /** Lets go of what the budget does not allow. */
  void trim(long highWatermark) {
    long allowedBytes =
        bytesSinceLastRead < CacheBudget.MAX_SHARE_BYTES ? budget.allowance(accountedBytes) : 0;
    while ((heldBytes > allowedBytes || batches.size() > MAX_BATCHES)
        && !batches.isEmpty()
        && batches.getFirst().nextOffset() <= highWatermark) {
      heldBytes -= weigh(batches.removeFirst());
    }
    account();
  }

  /** Lets go of every batch that starts before an offset, where the log has changed. */
  void dropBefore(long offset) {
    while (!batches.isEmpty() && batches.getFirst().baseOffset() < offset) {
      heldBytes -= weigh(batches.removeFirst());
    }
    account();
  }

  private void account() {
    budget.resize(accountedBytes, heldBytes);
    accountedBytes = heldBytes;
  }

  private static long weigh(Batch batch) {
    return (long) batch.array().length + OVERHEAD_BYTES;
  }
}
