package dev.suvanto.tests.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Scanner;

/** What this process and its data directory hold, after a full collection. */
record Footprint(long heapKb, long directKb, long threads, long descriptors, long diskKb) {
  static Footprint take(Path directory) throws IOException {
    System.gc();
    long heap =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getCollectionUsage() != null)
            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
            .sum();
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    return new Footprint(
        heap >> 10,
        directBytes() >> 10,
        ManagementFactory.getThreadMXBean().getThreadCount(),
        system.getOpenFileDescriptorCount(),
        diskKb(directory));
  }

  private static long directBytes() {
    return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
        .filter(pool -> pool.getName().equals("direct"))
        .mapToLong(BufferPoolMXBean::getMemoryUsed)
        .sum();
  }

  /** Segments are sparse files, and Java cannot tell how many blocks a file takes. */
  private static long diskKb(Path directory) throws IOException {
    var du = new ProcessBuilder("du", "-sk", directory.toString()).start();
    try (var printed = new Scanner(du.getInputStream(), UTF_8)) {
      return printed.nextLong();
    }
  }
}
