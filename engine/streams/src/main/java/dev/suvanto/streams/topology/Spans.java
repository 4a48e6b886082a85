package dev.suvanto.streams.topology;

import java.time.Duration;

/** Checks the lengths of time that define windows, joins and jobs. */
public final class Spans {
  /** Far beyond any use, and small enough that sums of a time and a few spans cannot overflow. */
  private static final Duration LONGEST = Duration.ofDays(365L * 10_000);

  private Spans() {}

  /** The milliseconds of a span that may be zero. */
  public static long millis(String subject, Duration span) {
    if (span.isNegative() || span.compareTo(LONGEST) > 0 || span.toNanosPart() % 1_000_000 != 0) {
      throw new IllegalArgumentException(
          "%s must be a whole number of milliseconds from zero to 10,000 years, but is %s."
              .formatted(subject, span));
    }
    return span.toMillis();
  }

  /** The milliseconds of a span that may not. */
  public static long positiveMillis(String subject, Duration span) {
    long millis = millis(subject, span);
    if (millis == 0) {
      throw new IllegalArgumentException(subject + " must be at least 1 ms, but is zero.");
    }
    return millis;
  }
}
