package dev.suvanto.streams.task;

import dev.suvanto.streams.job.JobOptions;
import dev.suvanto.streams.plan.Vertex;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps a source with no records from holding back the watermark. It takes on the greatest event
 * time of the sources that it is combined with, once the idle delay has passed since that was seen
 * and it is then found read to its end. Only sources are ever idle: downstream of them a watermark
 * is a plain minimum, which no race can raise.
 */
final class Idleness {
  private static final long LEAST_WALL_STEP_MS = 100;
  private static final long NOT_YET = -1;

  private record Wait(long targetMs, long dueMs, long offset, long tick) {}

  private final List<Lane> sources;
  private final Map<Vertex, Long> elsewhere;
  private final JobOptions options;
  private final Probes probes;
  private final Map<Lane, Wait> waits = new HashMap<>();
  private long lastActivity = Long.MIN_VALUE;
  private long activeAtMs;
  private long wallBaseMs = Long.MIN_VALUE;
  private long wallMs = Long.MIN_VALUE;
  private long wallDueMs = Long.MAX_VALUE;

  /** The map holds the greatest event time of each related source in other tasks, and changes. */
  Idleness(List<Lane> lanes, Map<Vertex, Long> elsewhere, JobOptions options, Probes probes) {
    sources = lanes.stream().filter(lane -> !lane.feed.entry.isRepartition()).toList();
    this.elsewhere = elsewhere;
    this.options = options;
    this.probes = probes;
  }

  /** Raises what may be raised, and gives the monotonic time at which to look again. */
  long review(long nowMs) {
    options.wallTimeAfter().ifPresent(quiet -> followWall(nowMs, quiet.toMillis()));
    long dueMs = wallDueMs;
    for (var lane : sources) {
      dueMs = Math.min(dueMs, review(lane, nowMs));
    }
    return dueMs;
  }

  private long review(Lane lane, long nowMs) {
    long targetMs = Math.max(greatestMs(lane.feed.entry), wallMs);
    if (lane.ended()) {
      lane.raiseWatermark(targetMs);
    }
    if (!lane.isEmpty() || targetMs <= lane.watermarkMs() || options.bounded()) {
      waits.remove(lane);
      return Long.MAX_VALUE;
    }
    long offset = lane.consumed();
    var wait = waits.get(lane);
    if (wait == null || wait.offset() != offset) {
      long delayMs = targetMs == wallMs ? 0 : options.idleDelay().toMillis();
      wait = new Wait(targetMs, nowMs + delayMs, offset, NOT_YET);
    }
    if (wait.tick() == NOT_YET && nowMs >= wait.dueMs()) {
      wait = new Wait(wait.targetMs(), wait.dueMs(), offset, probes.tick());
    }
    waits.put(lane, wait);
    if (wait.tick() == NOT_YET) {
      return wait.dueMs();
    }
    if (!probes.covers(lane, wait.tick())) {
      return Long.MAX_VALUE;
    }
    waits.remove(lane);
    lane.raiseWatermark(wait.targetMs());
    return review(lane, nowMs);
  }

  private long greatestMs(Vertex source) {
    long greatestMs = Long.MIN_VALUE;
    for (var lane : sources) {
      if (lane.feed.entry.leads(source)) {
        greatestMs = Math.max(greatestMs, lane.seenMs());
      }
    }
    for (var other : elsewhere.entrySet()) {
      if (other.getKey().leads(source)) {
        greatestMs = Math.max(greatestMs, other.getValue());
      }
    }
    return greatestMs;
  }

  private void followWall(long nowMs, long quietMs) {
    long activity = 0;
    long baseMs = Long.MIN_VALUE;
    for (var lane : sources) {
      if (!lane.feed.entry.table() || sources.stream().allMatch(any -> any.feed.entry.table())) {
        long greatestMs = greatestMs(lane.feed.entry);
        activity += lane.consumed() + greatestMs;
        baseMs = Math.max(baseMs, Math.max(greatestMs, lane.watermarkMs()));
      }
    }
    if (activity != lastActivity) {
      lastActivity = activity;
      activeAtMs = nowMs;
      wallBaseMs = baseMs;
      wallMs = Long.MIN_VALUE;
      wallDueMs = baseMs == Long.MIN_VALUE ? Long.MAX_VALUE : nowMs + quietMs;
    }
    if (nowMs >= wallDueMs) {
      wallMs = wallBaseMs + nowMs - activeAtMs;
      wallDueMs = nowMs + Math.max(LEAST_WALL_STEP_MS, options.idleDelay().toMillis());
    }
  }
}
