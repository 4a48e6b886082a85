package dev.suvanto.engine.journal;

import java.util.HashSet;
import java.util.Set;

/**
 * Tells whether a write is worth holding back for others. An entity that writes again within a
 * millisecond or two of its answer is a regular, and is expected to do so once more. With no such
 * entity nobody is ever expected.
 */
final class Regulars {
  private static final long PERIOD_MS = 1;
  private static final int MAX_IDS = 4_096;

  private Set<String> answered = new HashSet<>();
  private Set<String> answeredBefore = new HashSet<>();
  private final Set<String> expected = new HashSet<>();
  private long periodStartMs;

  /** Says whether the entity is a regular. */
  boolean arrived(String id, long nowMs) {
    turn(nowMs);
    expected.remove(id);
    return answered.remove(id) || answeredBefore.remove(id);
  }

  /** A regular's write has left. */
  void expect(String id) {
    if (expected.size() < MAX_IDS) {
      expected.add(id);
    }
  }

  void answered(String id, long nowMs) {
    turn(nowMs);
    answered.add(id);
  }

  boolean areExpected() {
    return !expected.isEmpty();
  }

  void giveUp() {
    expected.clear();
  }

  private void turn(long nowMs) {
    if (nowMs - periodStartMs > PERIOD_MS) {
      answered.clear();
    }
    if (nowMs - periodStartMs >= PERIOD_MS || answered.size() >= MAX_IDS) {
      var spare = answeredBefore;
      answeredBefore = answered;
      answered = spare;
      answered.clear();
      periodStartMs = nowMs;
    }
  }
}
