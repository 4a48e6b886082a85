package dev.suvanto.server.input;

import static dev.suvanto.server.input.BadInputException.quote;
import static java.lang.Integer.parseInt;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one time in the usual spellings, to the millisecond. One with no zone is in UTC. */
final class TimeSpelling {
  /**
   * The two differ only if the spelling leaves the order open; one is null if it rules that out.
   */
  record Readings(@Nullable Instant dayFirst, @Nullable Instant monthFirst) {}

  private static final int MAX_CHARS = 100;
  private static final Instant YEAR_1 = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant YEAR_10000 = Instant.parse("+10000-01-01T00:00:00Z");
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? +)?";
  private static final String DAY = "(\\d{1,2})(?:st|nd|rd|th|\\.)?";
  private static final String MONTH = "([a-z]{3,9})\\.?";
  private static final Pattern YEAR_FIRST = pattern("(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?+)(?!\\d)");
  private static final Pattern COMPACT = pattern("([12]\\d{3})(\\d\\d)(\\d\\d)(?=$|[t ]|\\d{6}$)");
  private static final Pattern YEAR_LAST =
      pattern(WEEKDAY + "(\\d\\d?)[-/.] ?(\\d\\d?)[-/.] ?(\\d{4}|\\d\\d)(?!\\d)");
  private static final Pattern DAY_MONTH =
      pattern(WEEKDAY + DAY + "[-/ ]?" + MONTH + "[-/, ]*(\\d{4}|\\d\\d(?!:))(?!\\d)");
  private static final Pattern MONTH_DAY =
      pattern(WEEKDAY + MONTH + "[-/ ]+" + DAY + "[-/, ]+(\\d{4})");
  private static final Pattern CLOCK =
      pattern(
          "(?:(?:t|,? +(?:at )?|[_:])?(\\d\\d?+)(?::?(\\d\\d)(?::?(\\d\\d)(?:[.,](\\d{1,9}))?)?)?"
              + " ?(?:([ap])\\.?m\\.?)?)?"
              + " ?(?:z|utc|gmt)? ?(?:([-+])(\\d\\d?)(?::?(\\d\\d))?(?:\\[[-+\\w/]+]| utc)?)?");
  private static final Pattern NUMBER = pattern("(\\d{1,19})(\\.\\d+)?");

  private TimeSpelling() {}

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }

  /** Fails with a message that names the text and no line. */
  static Readings read(String spelled, @Nullable TimeFormat format) {
    // Spreadsheets and browsers put no-break spaces before AM and PM.
    String text = spelled.replace('\u202f', ' ').replace('\u00a0', ' ').strip();
    try {
      Readings readings = text.length() <= MAX_CHARS ? match(text, format) : null;
      if (readings != null) {
        return readings;
      }
    } catch (DateTimeException | ArithmeticException e) {
      throw new BadInputException(quote(spelled) + " is not a date and time that exists.");
    }
    throw new BadInputException(
        quote(spelled)
            + " is not a time in a known spelling. Write it like 2024-03-15 14:30, with Z or"
            + " +01:00 for a zone.");
  }

  private static @Nullable Readings match(String text, @Nullable TimeFormat format) {
    boolean counted = format == TimeFormat.SECONDS || format == TimeFormat.MILLIS;
    Matcher m = YEAR_FIRST.matcher(text);
    if (m.lookingAt() || (!counted && m.usePattern(COMPACT).lookingAt())) {
      return one(at(number(m, 1), number(m, 2), number(m, 3), text, m.end()));
    }
    if (m.usePattern(NUMBER).matches()) {
      return one(sinceEpoch(text, m.group(1).length(), format));
    }
    if (m.usePattern(YEAR_LAST).lookingAt()) {
      return yearLast(m, text, format);
    }
    if (m.usePattern(DAY_MONTH).lookingAt()) {
      return one(at(year(m.group(3)), month(m.group(2)), number(m, 1), text, m.end()));
    }
    if (m.usePattern(MONTH_DAY).lookingAt()) {
      return one(at(number(m, 3), month(m.group(1)), number(m, 2), text, m.end()));
    }
    return null;
  }

  private static @Nullable Readings one(@Nullable Instant time) {
    return time == null ? null : new Readings(time, time);
  }

  private static @Nullable Readings yearLast(Matcher m, String text, @Nullable TimeFormat format) {
    if (m.group(3).length() == 2 && format != TimeFormat.DMY && format != TimeFormat.MDY) {
      throw new BadInputException(
          quote(text)
              + " does not tell its day, month and year apart. Add --time-format dmy or"
              + " --time-format mdy.");
    }
    int year = year(m.group(3));
    int first = number(m, 1);
    int second = number(m, 2);
    // When both are over 12, the reading with the day first is tried, and fails.
    Instant dayFirst = second <= 12 || first > 12 ? at(year, second, first, text, m.end()) : null;
    Instant monthFirst = first <= 12 ? at(year, first, second, text, m.end()) : null;
    return dayFirst == null && monthFirst == null ? null : new Readings(dayFirst, monthFirst);
  }

  /** With no format, only the lengths that mean one thing between 2001 and 2286 are taken. */
  private static Instant sinceEpoch(String text, int digits, @Nullable TimeFormat format) {
    int shift;
    if (format == TimeFormat.SECONDS || format == TimeFormat.MILLIS) {
      shift = format == TimeFormat.SECONDS ? 3 : 0;
    } else if (digits >= 10 && digits % 3 == 1) {
      shift = 13 - digits;
    } else if (digits == 5) {
      throw new BadInputException(
          quote(text)
              + " looks like a spreadsheet's count of days, whose start depends on the program."
              + " Format the column as a date and save the file again.");
    } else {
      throw new BadInputException(
          quote(text)
              + " is a number in no clear unit. If it counts from 1970, add --time-format seconds"
              + " or --time-format millis.");
    }
    BigDecimal millis = new BigDecimal(text).movePointRight(shift);
    return storable(Instant.ofEpochMilli(millis.setScale(0, RoundingMode.FLOOR).longValueExact()));
  }

  /** The date at the time of day that the text goes on to give; null if that is not one. */
  private static @Nullable Instant at(int year, int month, int day, String text, int clockStart) {
    Matcher m = CLOCK.matcher(text).region(clockStart, text.length());
    if (!m.matches()) {
      return null;
    }
    int hour = number(m, 1);
    if (m.group(5) != null) {
      if (hour < 1 || hour > 12) {
        throw new DateTimeException("Not an hour of a 12-hour clock");
      }
      hour = hour % 12 + (m.group(5).equalsIgnoreCase("p") ? 12 : 0);
    }
    int millis = m.group(4) == null ? 0 : parseInt(m.group(4) + "00", 0, 3, 10);
    int sign = "-".equals(m.group(6)) ? -1 : 1;
    if (m.group(1) == null && m.group(6) != null) {
      return null; // 2024-03-15-10 is more likely an hour than a zone.
    }
    return storable(
        LocalDate.of(year, month, day)
            .atTime(LocalTime.of(hour, number(m, 2), number(m, 3), millis * 1_000_000))
            .toInstant(ZoneOffset.ofHoursMinutes(sign * number(m, 7), sign * number(m, 8))));
  }

  private static Instant storable(Instant time) {
    if (time.isBefore(YEAR_1) || !time.isBefore(YEAR_10000)) {
      throw new BadInputException(time + " is not within the years 1 to 9999.");
    }
    return time;
  }

  private static int number(Matcher m, int group) {
    return m.start(group) < 0 ? 0 : parseInt(m.group(group));
  }

  /** Two digits stand for 1969 to 2068, as in POSIX. */
  private static int year(String digits) {
    int year = parseInt(digits);
    return digits.length() > 2 ? year : year + (year < 69 ? 2000 : 1900);
  }

  private static int month(String name) {
    String start = name.toUpperCase(Locale.ROOT);
    for (Month month : Month.values()) {
      if (month.name().startsWith(start)) {
        return month.getValue();
      }
    }
    throw new BadInputException(quote(name) + " is not the English name of a month.");
  }
}
