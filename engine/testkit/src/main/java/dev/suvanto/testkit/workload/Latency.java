package dev.suvanto.testkit.workload;

import java.time.Duration;
import java.util.Locale;
import org.HdrHistogram.Histogram;

/** Percentiles of a delay, to three digits and a microsecond. All zero if the count is. */
public record Latency(
    long count, Duration p50, Duration p90, Duration p99, Duration p999, Duration max) {

  static Latency of(Histogram micros) {
    return new Latency(
        micros.getTotalCount(),
        at(micros, 50),
        at(micros, 90),
        at(micros, 99),
        at(micros, 99.9),
        at(micros, 100));
  }

  private static Duration at(Histogram micros, double percentile) {
    long value = micros.lowestEquivalentValue(micros.getValueAtPercentile(percentile));
    return Duration.ofNanos(value * 1000);
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT, "p50 %.2f ms, p99 %.2f ms, max %.2f ms", ms(p50), ms(p99), ms(max));
  }

  private static double ms(Duration duration) {
    return duration.toNanos() / 1e6;
  }
}
