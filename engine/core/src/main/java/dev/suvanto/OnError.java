package dev.suvanto;

import java.time.Duration;
import java.util.Optional;

/**
 * What becomes of an entry that cannot be decoded, or whose handler fails. An immutable value.
 *
 * <p>A handler is first tried again, after waits that double; its partition waits meanwhile, and
 * the others go on. Decoding is never tried again.
 *
 * @param outcome what follows the last attempt
 * @param deadLetterTopic present exactly when the outcome is {@link Outcome#DEAD_LETTER}
 */
public record OnError(
    Outcome outcome,
    Optional<String> deadLetterTopic,
    int retryCount,
    Duration firstWait,
    Duration longestWait) {

  /** What follows the last attempt. */
  public enum Outcome {
    STOP_PARTITION,
    FAIL,
    SKIP,
    DEAD_LETTER
  }

  public OnError {
    if (retryCount < 0) {
      throw new IllegalArgumentException("Retries cannot be negative, but are " + retryCount);
    }
    if (firstWait.toMillis() < 1 || longestWait.compareTo(firstWait) < 0) {
      throw new IllegalArgumentException(
          "A back-off must rise from at least 1 ms, not from %s to %s"
              .formatted(firstWait, longestWait));
    }
    if (deadLetterTopic.isPresent() != (outcome == Outcome.DEAD_LETTER)) {
      throw new IllegalArgumentException("Dead letters, and nothing else, need a topic");
    }
  }

  /**
   * The partition stops before the entry and says why: in {@link Subscription#status}, the log and
   * the group's description. {@link Subscription#resume} tries it again. The default.
   */
  public static OnError stopPartition() {
    return of(Outcome.STOP_PARTITION, Optional.empty());
  }

  /** The whole subscription drains, and {@link Subscription#done} fails with the cause. */
  public static OnError fail() {
    return of(Outcome.FAIL, Optional.empty());
  }

  /** The entry is logged and counts as finished. */
  public static OnError skip() {
    return of(Outcome.SKIP, Optional.empty());
  }

  /**
   * The entry's original key, value, headers and timestamp go to a topic, which is created if it is
   * missing, with its position and the cause in headers that start with {@code suvanto.dead.}. It
   * counts as finished once it is stored there; if it cannot be, its partition stops.
   */
  public static OnError deadLetter(String topic) {
    return of(Outcome.DEAD_LETTER, Optional.of(topic));
  }

  /** How many attempts follow the first. By default 5. */
  public OnError retries(int count) {
    return new OnError(outcome, deadLetterTopic, count, firstWait, longestWait);
  }

  /** The first wait, and the most to which doubling takes it. By default 100 ms and 10 s. */
  public OnError backOff(Duration first, Duration longest) {
    return new OnError(outcome, deadLetterTopic, retryCount, first, longest);
  }

  private static OnError of(Outcome outcome, Optional<String> topic) {
    return new OnError(outcome, topic, 5, Duration.ofMillis(100), Duration.ofSeconds(10));
  }
}
