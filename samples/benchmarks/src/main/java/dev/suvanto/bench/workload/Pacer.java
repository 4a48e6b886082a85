package dev.suvanto.bench.workload;

import static java.util.Objects.requireNonNull;

import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Sample;
import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/**
 * Sends at a steady rate and times each record to its handler. A record's clock starts when it was
 * due, so a send that stalls counts against all behind it; only the pacer's own oversleeping is
 * left out.
 */
final class Pacer {
  private static final int SIGNIFICANT_DIGITS = 3;

  private final Recorder latencies = new Recorder(SIGNIFICANT_DIGITS);
  private volatile CountDownLatch outstanding = new CountDownLatch(0);

  /** The handler. */
  void received(byte @Nullable [] value) {
    latencies.recordValue(System.nanoTime() - ByteBuffer.wrap(requireNonNull(value)).getLong());
    outstanding.countDown();
  }

  /** Gives the 99th percentile in microseconds. */
  Sample round(Records records, int perSecond, BiConsumer<Long, byte[]> send)
      throws InterruptedException {
    outstanding = new CountDownLatch(records.count());
    long start = System.nanoTime();
    long wokeAt = start;
    for (int i = 0; i < records.count(); i++) {
      long due = start + i * 1_000_000_000L / perSecond;
      for (long now = System.nanoTime(); now < due; now = wokeAt) {
        LockSupport.parkNanos(due - now);
        wokeAt = System.nanoTime();
      }
      byte[] value = records.value(i).clone();
      ByteBuffer.wrap(value).putLong(Math.max(due, wokeAt));
      send.accept(records.key(i), value);
    }
    if (!outstanding.await(1, TimeUnit.MINUTES)) {
      throw new IllegalStateException(
          outstanding.getCount() + " records never reached the handler");
    }
    var histogram = latencies.getIntervalHistogram();
    Method.check("The number of records handled", histogram.getTotalCount(), records.count());
    return new Sample(histogram.getValueAtPercentile(99) / 1e3, System.nanoTime() - start);
  }
}
