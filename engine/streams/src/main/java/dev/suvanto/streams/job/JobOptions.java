package dev.suvanto.streams.job;

import dev.suvanto.OnError;
import java.time.Duration;
import java.util.Optional;

/**
 * How a pipeline is run. An immutable value.
 *
 * @param commitInterval the longest that a busy task goes without a commit; one that has caught up
 *     commits sooner
 * @param idleDelay how long an input that is read to its end still holds the watermark back
 * @param wallTimeAfter if present, how long input must have stopped before event time moves on with
 *     the wall clock
 */
public record JobOptions(
    boolean exactlyOnce,
    boolean bounded,
    Duration commitInterval,
    Duration idleDelay,
    Optional<Duration> wallTimeAfter,
    int standbyCount,
    OnError errorPolicy) {

  public JobOptions {
    if (commitInterval.isNegative()
        || idleDelay.isNegative()
        || wallTimeAfter.filter(Duration::isNegative).isPresent()
        || standbyCount < 0) {
      throw new IllegalArgumentException(
          "A job's times and its number of standbys cannot be negative");
    }
  }

  /** Exactly once and without end, with commits every 100 ms and an idle delay of 500 ms. */
  public static JobOptions defaults() {
    return new JobOptions(
        true,
        false,
        Duration.ofMillis(100),
        Duration.ofMillis(500),
        Optional.empty(),
        0,
        OnError.stopPartition());
  }

  /**
   * Results are readable before their commit, and after a crash some may be written again and
   * counted again.
   */
  public JobOptions atLeastOnce() {
    return new JobOptions(
        false, bounded, commitInterval, idleDelay, wallTimeAfter, standbyCount, errorPolicy);
  }

  /** Reads to where the inputs end at the start, closes every window, commits and stops. */
  public JobOptions untilEnd() {
    return new JobOptions(
        exactlyOnce, true, commitInterval, idleDelay, wallTimeAfter, standbyCount, errorPolicy);
  }

  public JobOptions commitEvery(Duration interval) {
    return new JobOptions(
        exactlyOnce, bounded, interval, idleDelay, wallTimeAfter, standbyCount, errorPolicy);
  }

  public JobOptions idleAfter(Duration delay) {
    return new JobOptions(
        exactlyOnce, bounded, commitInterval, delay, wallTimeAfter, standbyCount, errorPolicy);
  }

  /**
   * Once an input has been read to its end and has had no record for this long, its event time
   * moves on as the wall clock does, so that the last windows close. What comes then may be late.
   */
  public JobOptions followWallTimeAfter(Duration quiet) {
    return new JobOptions(
        exactlyOnce,
        bounded,
        commitInterval,
        idleDelay,
        Optional.of(quiet),
        standbyCount,
        errorPolicy);
  }

  /** Keeps this many warm copies of each task's state on other nodes that run the pipeline. */
  public JobOptions standbys(int count) {
    return new JobOptions(
        exactlyOnce, bounded, commitInterval, idleDelay, wallTimeAfter, count, errorPolicy);
  }

  /** What becomes of a record that cannot be decoded, or on which a step fails. */
  public JobOptions onError(OnError policy) {
    return new JobOptions(
        exactlyOnce, bounded, commitInterval, idleDelay, wallTimeAfter, standbyCount, policy);
  }
}
