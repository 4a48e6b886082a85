package dev.suvanto.streams.topology;

/**
 * One output of a step.
 *
 * @param step its index in the topology
 */
public record Port(int step, int index) {
  /** Another output of the same step. */
  public Port output(int other) {
    return new Port(step, other);
  }
}
