package dev.suvanto.streams.progress;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Where a task stood at a commit. It is part of that commit's transaction, and so always agrees
 * with the task's stores and output. Stored as JSON; see {@link Progress}.
 *
 * @param generation that of the manifest under which it was written
 * @param watermarks of each operator with state, by the name of its first store; and under {@code
 *     STEP/settled}, the greatest that a step's watermark less its grace has been
 * @param recordsPerSecond how fast it read in about the second before
 * @param ended whether it has finished a bounded run at these positions
 */
public record Checkpoint(
    int version,
    long generation,
    String section,
    int partition,
    long committedAtMs,
    List<Lane> lanes,
    Map<String, Long> watermarks,
    Counts counts,
    double recordsPerSecond,
    boolean ended) {

  /**
   * One input partition or, of a repartition, what one upstream task has written to it.
   *
   * @param input the topic's name, then '#table' for a table, then '#2' for its second such reader
   * @param offset the next to read, or -1 for the oldest
   * @param seenMs the greatest event time of a source's own records
   * @param consumed see the marks of a repartition topic
   */
  public record Lane(
      String input,
      UUID topicId,
      int origin,
      long offset,
      int leaderEpoch,
      long seenMs,
      long watermarkMs,
      long consumed,
      boolean ended) {}

  /** This, with only some of its inputs and watermarks. */
  public Checkpoint keeping(Predicate<String> inputs, Predicate<String> watermarkNames) {
    var kept = new TreeMap<>(watermarks);
    kept.keySet().removeIf(watermarkNames.negate());
    return new Checkpoint(
        version,
        generation,
        section,
        partition,
        committedAtMs,
        lanes.stream().filter(lane -> inputs.test(lane.input())).toList(),
        kept,
        counts,
        recordsPerSecond,
        ended);
  }

  /** Records since the job was first started or last reset. */
  public record Counts(long read, long written, long late, long failed) {
    public static final Counts NONE = new Counts(0, 0, 0, 0);
  }
}
