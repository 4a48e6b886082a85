package dev.suvanto.actors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeapTest {
  private static final long MINUTE = 60_000;
  private static final long DAY = 1440 * MINUTE;
  private static final long START = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

  @Test
  void aLaterRestorePassesAnEarlierOneWhicheverBackupItTakes() {
    var ofOld = new Leap(START, START + 9 * DAY);
    var ofNew = new Leap(START + 8 * DAY, START + 9 * DAY + MINUTE);
    var ofOldAgain = new Leap(START, START + 9 * DAY + 2 * MINUTE);

    assertThat(ofNew.leaderEpoch(7)).isGreaterThan(ofOld.leaderEpoch(3) + 50);
    assertThat(ofOldAgain.leaderEpoch(3)).isGreaterThan(ofNew.leaderEpoch(7) + 50);
    assertThat(ofNew.producerId(9_000)).isGreaterThan(ofOld.producerId(1_000) + 1_000_000);
    assertThat(ofOldAgain.producerId(1_000)).isGreaterThan(ofNew.producerId(9_000) + 1_000_000);
  }

  @Test
  void aBackupThatWasTakenJustAfterARestoreGetsNoHeadStart() {
    var first = new Leap(START, START + DAY);
    var ofRestored = new Leap(START + DAY + MINUTE, START + 9 * DAY);
    var ofOriginal = new Leap(START, START + 9 * DAY + MINUTE);

    assertThat(ofRestored.leaderEpoch(first.leaderEpoch(3) + 2))
        .isGreaterThan(first.leaderEpoch(3) + 500_000)
        .isLessThan(ofOriginal.leaderEpoch(3) - 50);
    assertThat(ofRestored.producerId(first.producerId(1_000) + 2_000))
        .isLessThan(ofOriginal.producerId(1_000) - 1_000_000);
  }

  @Test
  void aCounterThatAFastClockHasSetGoesOnAtTheClocksPace() {
    int ahead = new Leap(START, START + 900 * DAY).leaderEpoch(3);

    assertThat(new Leap(START + DAY, START + 2 * DAY).leaderEpoch(ahead)).isEqualTo(ahead + 86_400);
  }

  @ParameterizedTest
  @CsvSource({"1970,1970", "2030,1970", "1970,2030", "2030,2030", "2030,9999", "9999,9999"})
  void aRestoreOfARestoreLeapsAgainWhateverTheClocksSay(int takenYear, int nowYear) {
    long nowMs = (nowYear - 1970) * 365L * DAY;
    var first = new Leap((takenYear - 1970) * 365L * DAY, nowMs);
    var second = new Leap(nowMs, nowMs);

    assertThat(first.leaderEpoch(5)).isGreaterThan(1_000);
    assertThat(second.leaderEpoch(first.leaderEpoch(5))).isEqualTo(first.leaderEpoch(5) + 1_000);
    assertThat(second.producerId(first.producerId(5)))
        .isGreaterThan(first.producerId(5) + 1_000_000_000)
        .as("exact in JSON")
        .isLessThan(1L << 53);
  }
}
