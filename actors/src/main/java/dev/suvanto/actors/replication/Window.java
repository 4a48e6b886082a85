package dev.suvanto.actors.replication;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Bounds the bytes on their way to one peer. Room is granted in the order in which it was claimed,
 * a chunk at a time, so a busy partition cannot shut another out. Thread-safe.
 */
final class Window {
  /** What a claim reserves until its true size is known. One large batch may be more. */
  static final int CHUNK_BYTES = 1 << 20;

  private final long limitBytes;
  private final Set<Claim> waiting = new LinkedHashSet<>();
  private long usedBytes;

  Window(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** {@code whenGranted} must not block, and is run only if the claim has had to wait. */
  synchronized Claim claim(Runnable whenGranted) {
    var claim = new Claim(whenGranted);
    if (usedBytes < limitBytes) {
      claim.grant();
    } else {
      waiting.add(claim);
    }
    return claim;
  }

  private void grantWaiting() {
    while (usedBytes < limitBytes && !waiting.isEmpty()) {
      var first = waiting.iterator().next();
      waiting.remove(first);
      first.grant();
      first.whenGranted.run();
    }
  }

  /** Room for one message. */
  final class Claim {
    private final Runnable whenGranted;
    private long bytes;
    private volatile boolean granted;

    private Claim(Runnable whenGranted) {
      this.whenGranted = whenGranted;
    }

    boolean isGranted() {
      return granted;
    }

    boolean isOn(Window window) {
      return window == Window.this;
    }

    /** Gives a granted claim its true size. */
    void resize(long newBytes) {
      synchronized (Window.this) {
        usedBytes += newBytes - bytes;
        bytes = newBytes;
        grantWaiting();
      }
    }

    void release() {
      synchronized (Window.this) {
        waiting.remove(this);
        resize(0);
      }
    }

    private void grant() {
      bytes = CHUNK_BYTES;
      usedBytes += bytes;
      granted = true;
    }
  }
}
