package dev.suvanto.kafka.connection;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Memory that all connections share. It may be overdrawn by one claim, so that the largest request
 * or batch gets through however small the budget. Thread-safe.
 */
public final class Budget {
  private final Map<Runnable, Long> waiting = new LinkedHashMap<>();
  private final long total;
  private long free;

  public Budget(long bytes) {
    total = bytes;
    free = bytes;
  }

  public synchronized long freeBytes() {
    return Math.max(free, 0);
  }

  /** Whether half of it would still be free. What is kept just in case may take no more. */
  public synchronized boolean spares(long bytes) {
    return free - bytes >= total / 2;
  }

  /** Whether more than twice the budget is charged. */
  synchronized boolean isSwamped() {
    return free < -total;
  }

  /** For memory that is already in use. */
  public synchronized void charge(long bytes) {
    free -= bytes;
  }

  /** Says true and charges, or joins the queue; {@code granted} then runs once it is charged. */
  public synchronized boolean claim(long bytes, Runnable granted) {
    if (free > 0 && waiting.isEmpty()) {
      free -= bytes;
      return true;
    }
    waiting.put(granted, bytes);
    return false;
  }

  /** Leaves the queue, and says false if the claim has been granted already. */
  public synchronized boolean withdraw(Runnable granted) {
    return waiting.remove(granted) != null;
  }

  public void release(long bytes) {
    var granted = new ArrayList<Runnable>();
    synchronized (this) {
      free += bytes;
      for (var claims = waiting.entrySet().iterator(); free > 0 && claims.hasNext(); ) {
        var claim = claims.next();
        free -= claim.getValue();
        granted.add(claim.getKey());
        claims.remove();
      }
    }
    granted.forEach(Runnable::run);
  }
}
