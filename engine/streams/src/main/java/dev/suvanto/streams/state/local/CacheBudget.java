package dev.suvanto.streams.state.local;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that all of a node's tasks have for their caches. While there is room, any task may take
 * it. Once there is none, those above an equal share give way. Thread-safe.
 */
final class CacheBudget {
  private final long limitBytes;
  private final AtomicLong usedBytes = new AtomicLong();
  private final AtomicInteger users = new AtomicInteger();

  CacheBudget(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** Notes that one task's use has changed. */
  void move(long fromBytes, long toBytes) {
    if (fromBytes != toBytes) {
      usedBytes.addAndGet(toBytes - fromBytes);
      users.addAndGet(Long.signum(toBytes) - Long.signum(fromBytes));
    }
  }

  /** How much a task may hold that now holds so much. */
  long allowance(long heldBytes) {
    long share = limitBytes / Math.max(1, users.get());
    return Math.max(share, limitBytes - (usedBytes.get() - heldBytes));
  }
}
