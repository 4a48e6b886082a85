package dev.suvanto.testkit.simulation;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** The kinds of choice that a scenario is drawn with. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  long seed() {
    return random.nextLong();
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  /** Both ends included. */
  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  /** Like {@link #between}, but each order of magnitude is about as likely as the next. */
  int scale(int least, int most) {
    return (int) Math.min(most, least * StrictMath.pow((most + 1.0) / least, random.nextDouble()));
  }

  Duration ms(int least, int most) {
    return Duration.ofMillis(scale(least, most));
  }

  /** A time from {@code from} to {@code until}. */
  Duration time(Duration from, Duration until) {
    return Duration.ofMillis(random.nextLong(from.toMillis(), until.toMillis() + 1));
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
