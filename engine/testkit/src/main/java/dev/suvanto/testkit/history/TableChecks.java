package dev.suvanto.testkit.history;

import dev.suvanto.testkit.history.Violation.Kind;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Each key of a table holds the last record that was owed when it was asked for, or a later one.
 */
record TableChecks(Facts facts, Findings findings) {
  void run() {
    var rows = new HashMap<Long, Map<String, Integer>>();
    facts.timeline.each(
        Event.Row.class,
        (row, now) -> rows.computeIfAbsent(row.id(), id -> new TreeMap<>()).put(row.key(), now));
    for (var lookup : facts.attempts) {
      if (lookup.opening instanceof Event.Asked asked && lookup.outcome == Outcome.OK) {
        var topic = facts.topic(asked.topic());
        var answer = rows.getOrDefault(asked.id(), Map.of());
        answer.values().forEach(rowAt -> checkRow(lookup, topic, rowAt));
        for (var key : asked.key() == null ? topic.keys.keySet() : Set.of(asked.key())) {
          if (!answer.containsKey(key)) {
            checkAbsent(lookup, topic, key);
          }
        }
      }
    }
  }

  private void checkRow(Attempt lookup, TopicFacts topic, int rowAt) {
    var row = (Event.Row) facts.timeline.events.get(rowAt);
    var holds = "Table '%s' holds write %d for '%s'".formatted(topic.name, row.write(), row.key());
    var write = facts.write(row.write(), rowAt, topic.name, row.key(), false);
    if (write == null) {
      findings.add(Kind.WRONG_TABLE, holds + ", which is no value of it", rowAt, lookup.endedAt);
      return;
    }
    write.inTable = true;
    if (write.deniedAt() != Timeline.NEVER) {
      findings.add(
          Kind.REFUSED_WRITE_READ,
          holds + ", which was refused or aborted",
          write.deniedAt(),
          rowAt,
          lookup.endedAt);
      return;
    }
    var held = write.placement;
    var owed = owed(lookup, topic, row.key());
    if (held != null && held.replacedAt < lookup.begunAt) {
      findings.add(
          Kind.WRONG_TABLE,
          holds + ", which the log has lost",
          held.claimedAt,
          held.replacedAt,
          rowAt,
          lookup.endedAt);
    } else if (held != null && owed != null && held.offset < owed.offset) {
      findings.add(
          owed.write.sent().tombstone() ? Kind.RESURRECTED : Kind.WRONG_TABLE,
          holds + ", which was followed by " + owed,
          held.claimedAt,
          owed.claimedAt,
          owed.dueAt,
          rowAt,
          lookup.endedAt);
    }
  }

  private void checkAbsent(Attempt lookup, TopicFacts topic, String key) {
    var owed = owed(lookup, topic, key);
    if (owed != null
        && !owed.write.sent().tombstone()
        && lookup.endedAt < Math.min(owed.deletedAt, topic.expiredAt(owed.write))) {
      findings.add(
          Kind.WRONG_TABLE,
          "Table '%s' has no value for '%s', despite %s".formatted(topic.name, key, owed),
          owed.claimedAt,
          owed.dueAt,
          lookup.endedAt);
    }
  }

  private static @Nullable Placement owed(Attempt lookup, TopicFacts topic, String key) {
    var known = topic.keys.get(key);
    return known == null ? null : known.owed(lookup.begunAt, lookup.endedAt);
  }
}
