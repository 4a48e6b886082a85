package dev.suvanto.testkit.workload;

import dev.suvanto.testkit.history.History;
import java.time.Duration;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * The figures of a run whose history has passed the checker.
 *
 * @param clock what every time and rate here was measured by
 * @param elapsed from the start to the end of the load, or to its last acknowledgement if later
 * @param acknowledgedBytes of values
 * @param acknowledgement from a send to its acknowledgement
 * @param delivery from a send until a group's or a reader's handler first gets the record
 * @param peakLag the most acknowledged offsets that any group or reader was ever behind
 * @param finalLag the same when the load ended
 */
public record Result(
    Clock clock,
    Duration elapsed,
    long acknowledgedBytes,
    Latency acknowledgement,
    Latency delivery,
    long peakLag,
    long finalLag,
    Map<Occurrence, Long> counts,
    History history) {

  /** What a run's figures mean. */
  public enum Clock {
    /**
     * The simulated engine's clock, on which computing takes no time. The figures show what timers,
     * outages, slow disks and slow handlers cost. They are equal on every machine, and say nothing
     * of how fast one is.
     */
    SIMULATED,
    /**
     * The wall clock, plus the waits that moving the engine's clock skipped. Work and forces take
     * the time that they really take, the recording of the history included.
     */
    WALL
  }

  public Result {
    counts = Collections.unmodifiableMap(new TreeMap<>(counts));
  }

  public long count(Occurrence occurrence) {
    return counts.getOrDefault(occurrence, 0L);
  }

  /** Acknowledged records for each second of {@link #elapsed}. */
  public double recordsPerSecond() {
    return count(Occurrence.WRITE_ACKNOWLEDGED) * 1e9 / elapsed.toNanos();
  }

  public double bytesPerSecond() {
    return acknowledgedBytes * 1e9 / elapsed.toNanos();
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        """
        %,.0f records/s, %,.0f bytes/s over %,d ms of the %s clock
        acknowledgement: %s
        delivery: %s
        lag: %,d at its peak, %,d at the end
        %s""",
        recordsPerSecond(),
        bytesPerSecond(),
        elapsed.toMillis(),
        clock.name().toLowerCase(Locale.ROOT),
        acknowledgement,
        delivery,
        peakLag,
        finalLag,
        counts);
  }
}
