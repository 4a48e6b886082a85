package dev.suvanto.server.input;

import static dev.suvanto.server.input.BadInputException.quote;
import static java.util.Objects.requireNonNull;

import dev.suvanto.server.input.TimeSpelling.Readings;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Reads the times of one input. Whether 01/02/2024 has its day or its month first is never guessed:
 * the user says so, or another date of the same input, such as 13/02/2024, proves it.
 */
public final class Times {
  private final @Nullable TimeFormat format;
  private @Nullable Boolean dayFirst;
  private String settledBy = "--time-format";
  private @Nullable BadInputException unsettled;
  private String lastText = "";
  private @Nullable Instant lastTime;

  public Times(@Nullable TimeFormat format) {
    this.format = format;
    if (format == TimeFormat.DMY || format == TimeFormat.MDY) {
      dayFirst = format == TimeFormat.DMY;
    }
  }

  /** Reads a time that stands alone, such as an option's. */
  public static Instant parse(String text, @Nullable TimeFormat format) {
    Instant time = new Times(format).resolve(text, 1);
    if (time == null) {
      throw new BadInputException(ambiguity(text));
    }
    return time;
  }

  /** Reads a line's time, with only the dates seen so far to settle its order. */
  public Instant read(String text, long line) {
    Instant time = resolveOnLine(text, line);
    if (time == null) {
      throw new BadInputException(line, ambiguity(text));
    }
    return time;
  }

  /** Checks a line's time in a first pass, which {@link #endSurvey} ends. */
  public void survey(String text, long line) {
    if (resolveOnLine(text, line) == null && unsettled == null) {
      unsettled = new BadInputException(line, ambiguity(text));
    }
  }

  /** Fails if a surveyed date could be read in two ways and no other date settled which. */
  public void endSurvey() {
    if (unsettled != null && dayFirst == null) {
      throw unsettled;
    }
  }

  private static String ambiguity(String text) {
    return quote(text)
        + " could have its day or its month first. Add --time-format dmy or --time-format mdy.";
  }

  private @Nullable Instant resolveOnLine(String text, long line) {
    if (lastTime == null || !text.equals(lastText)) {
      try {
        lastTime = resolve(text, line);
        lastText = text;
      } catch (BadInputException e) {
        throw new BadInputException(line, requireNonNull(e.getMessage()));
      }
    }
    return lastTime;
  }

  /** Null if the order is still open. */
  private @Nullable Instant resolve(String text, long line) {
    Readings readings = TimeSpelling.read(text, format);
    if (dayFirst == null) {
      if (readings.dayFirst() != null && readings.monthFirst() != null) {
        return readings.dayFirst().equals(readings.monthFirst()) ? readings.dayFirst() : null;
      }
      dayFirst = readings.dayFirst() != null;
      settledBy = quote(text) + " on line " + line;
    }
    Instant time = dayFirst ? readings.dayFirst() : readings.monthFirst();
    if (time == null) {
      throw new BadInputException(
          "%s has its %s first, but %s puts the %s first."
              .formatted(
                  quote(text), dayFirst ? "month" : "day", settledBy, dayFirst ? "day" : "month"));
    }
    return time;
  }
}
