package dev.suvanto.streams.window;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjuster;

/** Days, weeks or months in a zone. */
final class Calendar implements WindowAssigner {
  private record Period(long startMs, long endMs) {}

  private final ZoneId zone;
  private final TemporalAdjuster toFirstDay;
  private final ChronoUnit unit;

  /** Tasks race on this harmlessly: a period is immutable, and is checked before it is used. */
  private Period recent = new Period(0, 0);

  Calendar(ZoneId zone, TemporalAdjuster toFirstDay, ChronoUnit unit) {
    this.zone = zone;
    this.toFirstDay = toFirstDay;
    this.unit = unit;
  }

  @Override
  public void assign(long timeMs, Target target) {
    Period period = recent;
    if (timeMs < period.startMs() || timeMs >= period.endMs()) {
      LocalDate first = LocalDate.ofInstant(Instant.ofEpochMilli(timeMs), zone).with(toFirstDay);
      // Where clocks go back across midnight, a date returns after the next has begun.
      if (timeMs >= startOf(first.plus(1, unit))) {
        first = first.plus(1, unit);
      }
      period = new Period(startOf(first), startOf(first.plus(1, unit)));
      recent = period;
    }
    target.window(period.startMs(), period.endMs());
  }

  private long startOf(LocalDate date) {
    return date.atStartOfDay(zone).toInstant().toEpochMilli();
  }
}
