package dev.suvanto.testkit.workload;

import java.time.Duration;

/**
 * A client that sends to one topic for as long as the workload lasts. An immutable value. It never
 * sends a record twice, and skips those that fall due while its engine is down.
 *
 * @param deleteShare the share of records that are tombstones
 * @param disorder each timestamp lies up to this far before the time of sending
 */
public record Writer(
    String topic, Keys keys, Sizes sizes, Rate rate, double deleteShare, Duration disorder) {

  public Writer {
    Require.share("The share of deletes", deleteShare);
    Require.notNegative("The disorder", disorder);
  }

  /** Sends 100 values of 100 bytes a second, over 1,000 uniform keys. */
  public static Writer to(String topic) {
    return new Writer(
        topic, Keys.uniform(1000), Sizes.fixed(100), Rate.steady(100), 0, Duration.ZERO);
  }

  public Writer keys(Keys choice) {
    return new Writer(topic, choice, sizes, rate, deleteShare, disorder);
  }

  public Writer sizes(Sizes choice) {
    return new Writer(topic, keys, choice, rate, deleteShare, disorder);
  }

  public Writer rate(Rate pace) {
    return new Writer(topic, keys, sizes, pace, deleteShare, disorder);
  }

  public Writer deletes(double share) {
    return new Writer(topic, keys, sizes, rate, share, disorder);
  }

  public Writer outOfOrder(Duration upTo) {
    return new Writer(topic, keys, sizes, rate, deleteShare, upTo);
  }
}
