package dev.suvanto.streams.job;

import dev.suvanto.OnError;
import dev.suvanto.Start;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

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
    OnError errorPolicy,
    Start start,
    Set<String> droppedStores) {

  public JobOptions {
    droppedStores = Set.copyOf(droppedStores);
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
        OnError.stopPartition(),
        Start.oldest(),
        Set.of());
  }

  /**
   * Results are readable before their commit, and after a crash some may be written again. State
   * stays exact.
   */
  public JobOptions atLeastOnce() {
    return new JobOptions(
        false,
        bounded,
        commitInterval,
        idleDelay,
        wallTimeAfter,
        standbyCount,
        errorPolicy,
        start,
        droppedStores);
  }

  /** Reads to where the inputs end at the start, closes every window, commits and stops. */
  public JobOptions untilEnd() {
    return new JobOptions(
        exactlyOnce,
        true,
        commitInterval,
        idleDelay,
        wallTimeAfter,
        standbyCount,
        errorPolicy,
        start,
        droppedStores);
  }

  public JobOptions commitEvery(Duration interval) {
    return new JobOptions(
        exactlyOnce,
        bounded,
        interval,
        idleDelay,
        wallTimeAfter,
        standbyCount,
        errorPolicy,
        start,
        droppedStores);
  }

  public JobOptions idleAfter(Duration delay) {
    return new JobOptions(
        exactlyOnce,
        bounded,
        commitInterval,
        delay,
        wallTimeAfter,
        standbyCount,
        errorPolicy,
        start,
        droppedStores);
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
        errorPolicy,
        start,
        droppedStores);
  }

  /** Keeps this many warm copies of each task's state on other nodes that run the pipeline. */
  public JobOptions standbys(int count) {
    return new JobOptions(
        exactlyOnce,
        bounded,
        commitInterval,
        idleDelay,
        wallTimeAfter,
        count,
        errorPolicy,
        start,
        droppedStores);
  }

  /** What becomes of a record that cannot be decoded, or on which a step fails. */
  public JobOptions onError(OnError policy) {
    return new JobOptions(
        exactlyOnce,
        bounded,
        commitInterval,
        idleDelay,
        wallTimeAfter,
        standbyCount,
        policy,
        start,
        droppedStores);
  }

  /**
   * Where a stream is read from when the job has no position in it: at first, after a reset, or
   * when an edit adds it. Tables are always read whole.
   */
  public JobOptions startAt(Start place) {
    return new JobOptions(
        exactlyOnce,
        bounded,
        commitInterval,
        idleDelay,
        wallTimeAfter,
        standbyCount,
        errorPolicy,
        place,
        droppedStores);
  }

  /**
   * Deletes a store's state at the start if the pipeline no longer has that store, or has changed
   * it beyond use, and lets a joined table that is new start without the rows already read. Without
   * this, such an edit is refused.
   */
  public JobOptions dropState(String store) {
    var dropped = new HashSet<>(droppedStores);
    dropped.add(store);
    return new JobOptions(
        exactlyOnce,
        bounded,
        commitInterval,
        idleDelay,
        wallTimeAfter,
        standbyCount,
        errorPolicy,
        start,
        dropped);
  }
}
