package dev.suvanto.streams.job;

import dev.suvanto.OnError;
import dev.suvanto.Start;
import dev.suvanto.streams.topology.Spans;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * How a pipeline is run. An immutable value. Its times are whole milliseconds, from zero to 10,000
 * years.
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
    Spans.millis("A job's commit interval", commitInterval);
    Spans.millis("A job's idle delay", idleDelay);
    wallTimeAfter.ifPresent(
        quiet -> Spans.millis("A job's wait before it follows wall time", quiet));
    if (standbyCount < 0) {
      throw new IllegalArgumentException(
          "A job's number of standbys cannot be negative, but is " + standbyCount);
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
    return changed(copy -> copy.exactlyOnce = false);
  }

  /** Reads to where the inputs end at the start, closes every window, commits and stops. */
  public JobOptions untilEnd() {
    return changed(copy -> copy.bounded = true);
  }

  /**
   * A job is refused if this and {@code suvanto.pipeline.transaction-timeout} add up to more than
   * {@code suvanto.transactions.max-timeout}, which by default leaves 14 minutes.
   */
  public JobOptions commitEvery(Duration interval) {
    return changed(copy -> copy.commitInterval = interval);
  }

  public JobOptions idleAfter(Duration delay) {
    return changed(copy -> copy.idleDelay = delay);
  }

  /**
   * Once an input has been read to its end and has had no record for this long, its event time
   * moves on as the wall clock does, so that the last windows close. What comes then may be late.
   */
  public JobOptions followWallTimeAfter(Duration quiet) {
    return changed(copy -> copy.wallTimeAfter = Optional.of(quiet));
  }

  /** Keeps this many warm copies of each task's state on other nodes that run the pipeline. */
  public JobOptions standbys(int count) {
    return changed(copy -> copy.standbyCount = count);
  }

  /** What becomes of a record that cannot be decoded, or on which a step fails. */
  public JobOptions onError(OnError policy) {
    return changed(copy -> copy.errorPolicy = policy);
  }

  /**
   * Where a stream is read from when the job has no position in it: at first, after a reset, or
   * when an edit adds it. Tables are always read whole.
   */
  public JobOptions startAt(Start place) {
    return changed(copy -> copy.start = place);
  }

  /**
   * Deletes a store's state at the start if the pipeline no longer has that store, or has changed
   * it beyond use, and lets a joined table that is new start without the rows already read. Without
   * this, such an edit is refused.
   */
  public JobOptions dropState(String store) {
    var dropped = new HashSet<>(droppedStores);
    dropped.add(store);
    return changed(copy -> copy.droppedStores = dropped);
  }

  private JobOptions changed(Consumer<Components> change) {
    var copy = new Components();
    change.accept(copy);
    return new JobOptions(
        copy.exactlyOnce,
        copy.bounded,
        copy.commitInterval,
        copy.idleDelay,
        copy.wallTimeAfter,
        copy.standbyCount,
        copy.errorPolicy,
        copy.start,
        copy.droppedStores);
  }

  /** This value's components, open to change. */
  private final class Components {
    boolean exactlyOnce = exactlyOnce();
    boolean bounded = bounded();
    Duration commitInterval = commitInterval();
    Duration idleDelay = idleDelay();
    Optional<Duration> wallTimeAfter = wallTimeAfter();
    int standbyCount = standbyCount();
    OnError errorPolicy = errorPolicy();
    Start start = start();
    Set<String> droppedStores = droppedStores();
  }
}
