package dev.suvanto.actors.partition;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Shares one node's memory for recent batches evenly among the partitions that use it. */
final class CacheBudget {
  /**
   * A reader further behind than this reads the mapped files at the speed of memory anyway, and
   * batches that stay on the heap for long make work for the collector.
   */
  static final long MAX_SHARE_BYTES = 8 << 20;

  private final long limitBytes;
  private final AtomicLong usedBytes = new AtomicLong();
  private final AtomicInteger users = new AtomicInteger();

  CacheBudget(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** Notes that one partition's holding has changed. */
  void resize(long fromBytes, long toBytes) {
    if (fromBytes != toBytes) {
      usedBytes.addAndGet(toBytes - fromBytes);
      if (fromBytes == 0 || toBytes == 0) {
        users.addAndGet(toBytes == 0 ? -1 : 1);
      }
    }
  }

  /** How much a partition that now holds {@code heldBytes} may hold. */
  long allowance(long heldBytes) {
    long share = Math.min(MAX_SHARE_BYTES, limitBytes / Math.max(1, users.get()));
    return Math.min(share, heldBytes + limitBytes - usedBytes.get());
  }
}
