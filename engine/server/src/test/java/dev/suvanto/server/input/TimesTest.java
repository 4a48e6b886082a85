package dev.suvanto.server.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-03-15T14:30:00Z",
        "2024-03-15 14:30",
        "2024/3/15 14:30:00.000",
        "2024.03.15 14:30 UTC",
        "2024-03-15T20:00:00+05:30",
        "2024-03-15 10:30:00 -0400",
        "2024-03-15 15:30:00+01",
        "2024-03-15T15:30+01:00[Europe/Oslo]",
        "20240315T143000Z",
        "20240315143000",
        "15/03/2024 14:30",
        "15.3.2024, 14:30",
        "3/15/2024 2:30 PM",
        "3/15/2024, 2:30:00\u202fp.m.",
        "15-Mar-24 14:30",
        "15/Mar/2024:14:30:00 +0000",
        "Fri, 15 Mar 2024 14:30:00 GMT",
        "Friday, March 15th, 2024 at 2:30 pm",
        "1710513000",
        "1710513000000",
        "1710513000000000",
      })
  void readsTheUsualSpellings(String text) {
    assertThat(Times.parse(text, null)).isEqualTo("2024-03-15T14:30:00Z");
  }

  @ParameterizedTest
  @CsvSource({
    "2024-03-15, , 2024-03-15T00:00:00Z",
    "20240315, , 2024-03-15T00:00:00Z",
    "05/05/2024 12:05 AM, , 2024-05-05T00:05:00Z",
    "2024-03-15 00:00:00.1239, , 2024-03-15T00:00:00.123Z",
    "1710513000.5, , 2024-03-15T14:30:00.500Z",
    "01/02/2024, DMY, 2024-02-01T00:00:00Z",
    "1/2/99, MDY, 1999-01-02T00:00:00Z",
    "5, SECONDS, 1970-01-01T00:00:05Z",
    "20240315, MILLIS, 1970-01-01T05:37:20.315Z",
  })
  void readsTheEdges(String text, TimeFormat format, Instant expected) {
    assertThat(Times.parse(text, format)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "01/02/2024, day or its month first",
    "15/03/24, 'day, month and year apart'",
    "45366.4166666667, count of days",
    "202403151430, no clear unit",
    "2023-02-29, that exists",
    "13/13/2024, that exists",
    "2024-03-15 25:00, that exists",
    "2024-03-15 14:30 PM, that exists",
    "2024-03-15 14:30 CST, known spelling",
    "2024-03-151, known spelling",
    "2024-03-15 230, known spelling",
    "2024-03-15-10, known spelling",
    "15 Mai 2024, name of a month",
    "soon, known spelling",
    "0000-01-01, years 1 to 9999",
  })
  void refusesWhatItWouldHaveToGuess(String text, String cause) {
    assertThatThrownBy(() -> Times.parse(text, null))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aLaterDateSettlesAnEarlierOne() {
    var times = new Times(null);
    times.survey("01/02/2024", 2);
    times.survey("13/02/2024", 3);
    times.endSurvey();

    assertThat(times.read("01/02/2024", 2)).isEqualTo("2024-02-01T00:00:00Z");
  }

  @Test
  void anUnsettledOrderNamesTheFirstDoubtfulLine() {
    var times = new Times(null);
    times.survey("01/01/2024", 2);
    times.survey("01/02/2024", 3);
    times.survey("01/03/2024", 4);

    assertThatThrownBy(times::endSurvey).hasMessageStartingWith("line 3: '01/02/2024' could have");
  }

  @Test
  void mixedOrdersNameBothLines() {
    var times = new Times(null);
    times.survey("13/02/2024", 2);

    assertThatThrownBy(() -> times.survey("02/13/2024", 9))
        .hasMessageContainingAll("line 9:", "'13/02/2024' on line 2");
  }
}
