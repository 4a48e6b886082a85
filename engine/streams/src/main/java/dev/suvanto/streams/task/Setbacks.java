package dev.suvanto.streams.task;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.suvanto.OnError;
import dev.suvanto.ReadFailedException;
import dev.suvanto.ReadFailedException.Reason;
import dev.suvanto.streams.progress.Checkpoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The records that have failed since a task's last commit. It outlasts the task's rollbacks. */
final class Setbacks {
  private static final int MAX_CAUSE_CHARS = 1_000;

  /**
   * @param notBeforeMs by the monotonic clock
   * @param sinceMs its first failure, by the wall clock
   */
  record Suspect(
      Throwable cause,
      boolean undecodable,
      boolean hadEffect,
      int attempts,
      long notBeforeMs,
      long sinceMs) {}

  private record LaneKey(String input, int origin) {}

  private final String pipeline;
  private final OnError policy;
  private final Map<LaneKey, NavigableMap<Long, Suspect>> suspects = new HashMap<>();

  Setbacks(String pipeline, OnError policy) {
    this.pipeline = pipeline;
    this.policy = policy;
  }

  void note(RecordFailure failure, long nowMs, long wallMs) {
    var lane = failure.lane;
    long offset = lane.head().offset();
    var earlier = of(lane).get(offset);
    int attempts = earlier == null ? 1 : earlier.attempts() + 1;
    of(lane)
        .put(
            offset,
            new Suspect(
                failure.reason,
                failure.undecodable,
                failure.hadEffect,
                attempts,
                nowMs + waitMs(attempts),
                earlier == null ? wallMs : earlier.sinceMs()));
    lane.barrier = offset;
    lane.forgetHead();
  }

  /** Halts a lane at its first suspect after an offset. */
  void bar(Lane lane, long afterOffset) {
    Long next = of(lane).higherKey(afterOffset);
    lane.barrier = next == null ? Lane.NO_OFFSET : next;
  }

  /** For a lane that is at its barrier. */
  Suspect at(Lane lane) {
    return requireNonNull(of(lane).get(lane.barrier));
  }

  boolean mayRetry(Suspect suspect) {
    return !suspect.undecodable() && suspect.attempts() <= policy.retryCount();
  }

  /** The wait after so many failed attempts. */
  long waitMs(int attempts) {
    double doubled = Math.scalb((double) policy.firstWait().toMillis(), attempts - 1);
    return (long) Math.min(doubled, (double) MILLISECONDS.convert(policy.longestWait()));
  }

  void committed(List<Checkpoint.Lane> lanes) {
    for (var lane : lanes) {
      var own = suspects.get(new LaneKey(lane.input(), lane.origin()));
      if (own != null) {
        own.headMap(lane.offset()).clear();
      }
    }
  }

  void forget() {
    suspects.clear();
  }

  ReadFailedException account(Lane lane, String consequence) {
    var suspect = at(lane);
    var position = lane.headPosition();
    String what =
        suspect.undecodable()
            ? "cannot decode"
            : "failed "
                + (suspect.attempts() == 1 ? "once" : suspect.attempts() + " times")
                + " on";
    return new ReadFailedException(
        suspect.undecodable() ? Reason.DECODING : Reason.HANDLER,
        position,
        "Pipeline '%s' %s %s-%d at offset %d: %s. %s"
            .formatted(
                pipeline,
                what,
                position.topic(),
                position.partition(),
                position.offset(),
                text(suspect.cause()),
                consequence),
        suspect.cause());
  }

  /** An exception's methods are users' code too. */
  static String text(Throwable cause) {
    try {
      String text = cause.toString();
      return text.length() <= MAX_CAUSE_CHARS ? text : text.substring(0, MAX_CAUSE_CHARS) + "...";
    } catch (RuntimeException e) {
      return cause.getClass().getName();
    }
  }

  private NavigableMap<Long, Suspect> of(Lane lane) {
    return suspects.computeIfAbsent(
        new LaneKey(lane.feed.key, lane.origin), key -> new TreeMap<>());
  }
}
