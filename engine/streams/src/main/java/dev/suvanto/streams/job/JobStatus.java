package dev.suvanto.streams.job;

import dev.suvanto.streams.diagram.Diagram;
import dev.suvanto.streams.diagram.Graph;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A job as of each task's last commit. Counts run from its first start or last reset.
 *
 * @param watermark the least among the inputs that have one. Beside a stream, tables and their
 *     repartitions are left out: one that seldom changes has an old time, but is not behind.
 * @param lateTopic where late records are kept; it exists once there has been one
 */
public record JobStatus(
    String name,
    Diagram diagram,
    Graph graph,
    String lateTopic,
    Optional<Instant> watermark,
    List<Task> tasks) {
  /** What a task is doing. */
  public enum State {
    /** No node runs it. */
    UNASSIGNED,
    /** Its owner is loading its state. */
    RESTORING,
    RUNNING,
    /** It makes no progress, and its problem says why. */
    STOPPED,
    /** It has reached the end of a bounded run. */
    FINISHED
  }

  /**
   * One partition of the steps that run together.
   *
   * @param section named after the first topic that those steps read
   * @param watermark the least of its inputs', chosen as for the {@linkplain JobStatus#watermark
   *     job}
   * @param failed records that the error policy skipped or sent to the dead letters
   */
  public record Task(
      String section,
      int partition,
      State state,
      Optional<String> problem,
      Optional<Integer> node,
      List<Integer> standbyNodes,
      List<Input> inputs,
      Optional<Instant> watermark,
      long read,
      long written,
      long late,
      long failed,
      double recordsPerSecond,
      Optional<Instant> committedAt) {}

  /**
   * A task's partition of one topic.
   *
   * @param internal whether it is a repartition topic
   * @param offset the next to read
   * @param lag offsets from there to the end; absent if the partition cannot be reached
   */
  public record Input(
      String topic, boolean internal, long offset, OptionalLong lag, Optional<Instant> watermark) {}

  /** Over all inputs that can be reached, repartitions included. */
  public long lag() {
    return inputs().stream().mapToLong(input -> input.lag().orElse(0)).sum();
  }

  public long late() {
    return tasks.stream().mapToLong(Task::late).sum();
  }

  /** How fast the tasks that read no repartition are reading. */
  public double recordsPerSecond() {
    return tasks.stream()
        .filter(task -> task.inputs().stream().noneMatch(Input::internal))
        .mapToDouble(Task::recordsPerSecond)
        .sum();
  }

  /** Why tasks are stopped. */
  public List<String> problems() {
    return tasks.stream().flatMap(task -> task.problem().stream()).toList();
  }

  private List<Input> inputs() {
    return tasks.stream().flatMap(task -> task.inputs().stream()).toList();
  }
}
