package dev.suvanto.kafka;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Measures what the threads that read requests allocate. */
final class Allocation {
  private Allocation() {}

  /** The heap bytes that the listeners' living threads have allocated so far. */
  static long ofListeners() {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long bytes = 0;
    for (var thread : threads.getThreadInfo(threads.getAllThreadIds())) {
      if (thread != null && thread.getThreadName().startsWith("suvanto-kafka")) {
        bytes += threads.getThreadAllocatedBytes(thread.getThreadId());
      }
    }
    if (bytes <= 0) {
      throw new IllegalStateException("No listener's thread was found");
    }
    return bytes;
  }
}
