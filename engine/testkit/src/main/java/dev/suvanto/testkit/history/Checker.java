package dev.suvanto.testkit.history;

import java.util.List;

/**
 * Judges a history by the engine's promises, in time near-linear in its length. It reports only
 * what no behaviour of a correct engine explains; {@code docs/testing.md} lists what that excuses.
 */
public final class Checker {
  private Checker() {}

  /**
   * The violations, those with the least evidence first, and at most 20 of each kind.
   *
   * @throws IllegalArgumentException if the history refers to an operation that it does not hold
   */
  public static List<Violation> check(History history) {
    var timeline = new Timeline(history.events());
    var facts = new Facts(timeline);
    var findings = new Findings(timeline, facts);
    new WriteChecks(facts, findings).run();
    new ReaderChecks(facts, findings).run();
    new TableChecks(facts, findings).run();
    new TransactionChecks(facts, findings).run();
    new ProgressChecks(facts, findings).run();
    return findings.shortestFirst();
  }

  /**
   * Throws unless the history is sound.
   *
   * @param replay the command that runs this seed again
   * @throws AssertionError with the seed, the shortest offending history and the command
   */
  public static void verify(History history, long seed, String replay) {
    var violations = check(history);
    if (violations.isEmpty()) {
      return;
    }
    var kinds = violations.stream().map(Violation::kind).distinct().toList();
    throw new AssertionError(
        "Seed %d breaks %s. The shortest offending history:\n%s\nReplay it with:\n  %s"
            .formatted(seed, kinds, violations.get(0), replay));
  }
}
