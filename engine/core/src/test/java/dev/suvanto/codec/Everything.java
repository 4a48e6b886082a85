package dev.suvanto.codec;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;

/** A value with every form and every scalar. */
@SuppressWarnings({"ArrayRecordComponent", "JavaUtilDate"}) // These are types that users store.
record Everything(
    Numbers numbers,
    Times times,
    Blocks blocks,
    Others others,
    List<Payment> payments,
    Map<String, Integer> byName,
    Map<Card, Optional<String>> byCard,
    SortedSet<Integer> descending,
    Collection<DayOfWeek> days) {
  record Numbers(
      boolean flag,
      byte tiny,
      short small,
      char letter,
      int count,
      long large,
      float rough,
      double fine,
      Integer absent,
      BigInteger huge,
      BigDecimal price,
      OptionalInt someInt,
      OptionalLong noLong,
      OptionalDouble someDouble) {}

  record Times(
      Instant instant,
      Duration duration,
      Period period,
      LocalDate day,
      LocalTime time,
      LocalDateTime local,
      OffsetTime offsetTime,
      OffsetDateTime offsetDateTime,
      ZonedDateTime zoned,
      ZoneOffset offset,
      ZoneId zone,
      Year year,
      YearMonth month,
      MonthDay birthday,
      Date date) {}

  record Blocks(
      boolean[] flags,
      byte[] bytes,
      short[] shorts,
      char[] chars,
      int[] ints,
      long[] longs,
      float[] floats,
      double[] doubles,
      String[][] texts) {}

  record Others(String text, UUID id, URI link, Currency currency, Locale locale, BitSet bits) {}

  sealed interface Payment {}

  record Card(String number) implements Payment {}

  enum Cash implements Payment {
    NOTES,
    COINS
  }

  static Everything sample() {
    // The second of the two half past threes of that night.
    var zoned = ZonedDateTime.parse("2024-10-27T03:30:00.000000007+02:00[Europe/Helsinki]");
    var descending = new TreeSet<Integer>(Comparator.reverseOrder());
    descending.addAll(List.of(1, 2));
    return new Everything(
        new Numbers(
            true,
            (byte) -1,
            (short) 300,
            'ä',
            -70_000,
            Long.MIN_VALUE,
            1.5f,
            Double.NaN,
            null,
            BigInteger.TEN.pow(25),
            new BigDecimal("19.90"),
            OptionalInt.of(3),
            OptionalLong.empty(),
            OptionalDouble.of(0.25)),
        new Times(
            Instant.ofEpochSecond(-1, 5),
            Duration.ofMillis(-1500),
            Period.of(1, -2, 3),
            zoned.toLocalDate(),
            zoned.toLocalTime(),
            zoned.toLocalDateTime(),
            zoned.toOffsetDateTime().toOffsetTime(),
            zoned.toOffsetDateTime(),
            zoned,
            ZoneOffset.ofHoursMinutes(5, 40),
            zoned.getZone(),
            Year.of(-44),
            YearMonth.of(2024, 2),
            MonthDay.of(2, 29),
            new Date(1000)),
        new Blocks(
            new boolean[] {true},
            new byte[] {1, 2, 3},
            new short[] {-4},
            new char[] {'x'},
            new int[] {5, -6},
            new long[] {7},
            new float[] {0.5f},
            new double[] {-0.0},
            new String[][] {{"a", null}, {}, null}),
        new Others(
            "\"Hyvä\" 😀\n",
            new UUID(1, -2),
            URI.create("urn:shop:7"),
            Currency.getInstance("EUR"),
            Locale.forLanguageTag("zh-Hant-TW"),
            BitSet.valueOf(new long[] {5})),
        List.of(new Card("42"), Cash.COINS),
        Map.of("one", 1),
        Map.of(new Card("43"), Optional.of("lost")),
        descending,
        Set.of(DayOfWeek.MONDAY));
  }
}
