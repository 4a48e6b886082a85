package dev.suvanto.bench.limit;

import static dev.suvanto.bench.harness.SuvantoSide.await;

import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.workload.Restore;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;

/** What stays in memory. */
public final class Heap {
  private Heap() {}

  /** A table's memory over the bytes of its keys and values. */
  public static double tableOverRawBytes(Method method) throws IOException {
    var records = Records.distinct(method.scaled(Restore.KEYS));
    try (var side = new SuvantoSide(method)) {
      var spec = Restore.compactedTopic(side, records);
      long before = liveBytes();
      try (var table = await(side.engine().table(spec).ready())) {
        long taken = liveBytes() - before;
        Method.check("The table's size", table.size(), records.count());
        return taken / ((double) records.count() * (Long.BYTES + Records.VALUE_BYTES));
      }
    }
  }

  /** Heap and direct memory after a full collection. */
  static long liveBytes() {
    System.gc();
    long direct =
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .filter(pool -> pool.getName().equals("direct"))
            .mapToLong(BufferPoolMXBean::getMemoryUsed)
            .sum();
    return direct
        + ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getCollectionUsage() != null)
            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
            .sum();
  }
}
