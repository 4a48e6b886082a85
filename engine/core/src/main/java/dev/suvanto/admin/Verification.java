package dev.suvanto.admin;

import java.util.List;

/**
 * What a check or a repair of a data directory found.
 *
 * @param partitions how many logs of users' topics were read; one never written has none
 * @param records how many sound records they hold
 * @param problems the catalog's first, then by topic and partition
 */
public record Verification(int topics, int partitions, long records, List<Problem> problems) {
  public Verification {
    problems = List.copyOf(problems);
  }

  /**
   * One finding.
   *
   * @param subject {@code catalog}, {@code cold storage}, or a partition such as {@code orders-3}
   * @param description names the file and the offset and, after a repair, what was set aside
   */
  public record Problem(String subject, String description, State state) {
    public boolean repaired() {
      return state == State.REPAIRED;
    }
  }

  /** How a finding's subject stands. */
  public enum State {
    DAMAGED,
    /** It was damaged, and can be used again. */
    REPAIRED,
    /** The cold directory is out of reach, which is no damage. */
    UNCHECKED
  }

  /** Whether nothing is wrong any more. */
  public boolean sound() {
    return problems.stream().allMatch(Problem::repaired);
  }
}
