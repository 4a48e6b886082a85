package dev.suvanto.streams.window;

import dev.suvanto.streams.topology.Spans;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.function.Predicate;

/**
 * Every kind of window. A window closes when event time passes its end by its grace, which is zero
 * unless it is given. A record that misses a window because it has closed goes to the pipeline's
 * late records.
 */
public final class Windows {
  /** Each record updates this many windows at most. */
  private static final long MOST_OVERLAPPING = 100_000;

  private Windows() {}

  /** Windows of one size that follow each other, aligned to the epoch. */
  public static TimeWindows tumbling(Duration size) {
    long sizeMs = Spans.positiveMillis("A window's size", size);
    return fixed(
        "tumbling(" + size + ")",
        (timeMs, target) -> {
          long startMs = timeMs - Math.floorMod(timeMs, sizeMs);
          target.window(startMs, startMs + sizeMs);
        });
  }

  /** Windows of one size, of which one starts at the epoch and then after every advance. */
  public static TimeWindows hopping(Duration size, Duration advance) {
    long sizeMs = Spans.positiveMillis("A window's size", size);
    long advanceMs = Spans.positiveMillis("A window's advance", advance);
    if (advanceMs > sizeMs) {
      throw new IllegalArgumentException(
          "Windows of %s that advance by %s would miss records. Advance by at most the size."
              .formatted(size, advance));
    }
    if (sizeMs / advanceMs > MOST_OVERLAPPING) {
      throw new IllegalArgumentException(
          ("Windows of %s that advance by %s put each record in more than %d windows. Advance by"
                  + " more, or use sliding windows.")
              .formatted(size, advance, MOST_OVERLAPPING));
    }
    return fixed(
        "hopping(" + size + ", " + advance + ")",
        (timeMs, target) -> {
          long firstMs = Math.max(0, timeMs - sizeMs + advanceMs) / advanceMs * advanceMs;
          for (long startMs = firstMs; startMs <= timeMs; startMs += advanceMs) {
            target.window(startMs, startMs + sizeMs);
          }
        });
  }

  /** Calendar days in a zone, so 23 or 25 hours where its clocks change. */
  public static TimeWindows days(ZoneId zone) {
    return fixed("days(" + zone + ")", new Calendar(zone, date -> date, ChronoUnit.DAYS));
  }

  /** Calendar weeks in a zone. */
  public static TimeWindows weeks(ZoneId zone, DayOfWeek firstDay) {
    return fixed(
        "weeks(" + zone + ", " + firstDay + ")",
        new Calendar(zone, TemporalAdjusters.previousOrSame(firstDay), ChronoUnit.WEEKS));
  }

  /** Calendar months in a zone. */
  public static TimeWindows months(ZoneId zone) {
    return fixed(
        "months(" + zone + ")",
        new Calendar(zone, TemporalAdjusters.firstDayOfMonth(), ChronoUnit.MONTHS));
  }

  /**
   * Windows of your own.
   *
   * @param name is stored with the state, so change it whenever the windows change
   */
  public static TimeWindows of(String name, WindowAssigner assigner) {
    return fixed(
        name,
        (timeMs, target) ->
            assigner.assign(
                timeMs,
                (startMs, endMs) -> {
                  if (timeMs < startMs || timeMs >= endMs) {
                    throw new IllegalArgumentException(
                        "The windows '%s' put the time %d in [%d, %d), which does not hold it."
                            .formatted(name, timeMs, startMs, endMs));
                  }
                  target.window(startMs, endMs);
                }));
  }

  /**
   * A window for each distinct set of a key's records that lie at most this far apart: one ends at
   * each record, and one starts just after it. Both ends are included.
   */
  public static SlidingWindows sliding(Duration difference) {
    return new SlidingWindows(difference, Duration.ZERO, Duration.ZERO);
  }

  /**
   * A window for each run of a key's records with no pause longer than the gap. It spans the times
   * of its first and last record, both included.
   */
  public static SessionWindows session(Duration gap) {
    return new SessionWindows(gap, Duration.ZERO, Duration.ZERO);
  }

  /**
   * A window from each record that opens one to the key's next record that closes it, both
   * included, in the order of event time. Records outside such a window belong to none.
   *
   * @param timeout ends a window that nothing has closed this long after it opened
   */
  public static <V> EventWindows<V> between(
      Predicate<? super V> opens, Predicate<? super V> closes, Duration timeout) {
    return new EventWindows<>(opens, closes, timeout, Duration.ZERO, Duration.ZERO);
  }

  private static TimeWindows fixed(String name, WindowAssigner assigner) {
    return new TimeWindows(name, assigner, Duration.ZERO, Duration.ZERO);
  }
}
