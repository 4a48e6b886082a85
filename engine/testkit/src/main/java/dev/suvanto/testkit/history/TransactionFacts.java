package dev.suvanto.testkit.history;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * What transactions change about the records that are owed. One counts as committed if its client
 * was told so, or if any of its writes reached a committed reader or a table.
 */
record TransactionFacts(Facts facts) {
  /**
   * Every stored write of a committed transaction is owed in the end, and is as durable as the most
   * durable among them. A group's positions are always forced, and so is what it commits with them.
   */
  void spreadCommits() {
    int end = facts.timeline.events.size() - 1;
    for (var attempt : facts.attempts) {
      if (attempt.isCommitted()) {
        for (var write : attempt.writes) {
          var record = write.standing;
          if (record != null) {
            record.dueAt = Math.min(record.dueAt, end);
            record.losableAt = attempt.forced ? Timeline.NEVER : record.losableAt;
          }
        }
      } else if (attempt.origin != null && attempt.standing != null) {
        attempt.standing.losableAt = Timeline.NEVER;
      }
    }
  }

  /**
   * An open transaction hides all that follows it, and a client cannot tell when its marker is
   * written. So a record that may lie behind one is due only once the stable offset is known to
   * have passed it, by a description or by a committed read.
   */
  void holdBackBehindTransactions() {
    var hidden = new HashMap<Shelf, NavigableMap<Long, List<Placement>>>();
    var dueAt = new HashMap<Placement, Integer>();
    var timeline = facts.timeline;
    timeline.each(
        Event.class,
        (event, now) -> {
          if (event instanceof Event.Sent sent) {
            hide(facts.attempt(sent.id()), hidden, dueAt);
          } else if (event instanceof Event.Read read) {
            var client = facts.client(read.reader());
            var shelf = facts.topic(client.joined.topic()).shelves.get(read.partition());
            if (shelf != null
                && hidden.containsKey(shelf)
                && !client.has(Trait.READS_UNCOMMITTED)
                && lasts(shelf, client.joinedAt)) {
              show(hidden.get(shelf).headMap(read.offset(), true), dueAt, now);
            }
          } else if (event instanceof Event.Settled settled) {
            var shelf = facts.topic(settled.topic()).shelves.get(settled.partition());
            if (shelf != null && hidden.containsKey(shelf) && lasts(shelf, now)) {
              show(hidden.get(shelf).headMap(settled.stableOffset(), false), dueAt, now);
            }
          }
        });
  }

  private void hide(
      Attempt write,
      Map<Shelf, NavigableMap<Long, List<Placement>>> hidden,
      Map<Placement, Integer> dueAt) {
    for (var record = write.placement; record != null; record = record.earlier) {
      if (record.dueAt != Timeline.NEVER && record.shelf.topic.transactedAt < record.claimedAt) {
        dueAt.put(record, record.dueAt);
        record.dueAt = facts.timeline.events.size() - 1;
        hidden
            .computeIfAbsent(record.shelf, first -> new TreeMap<>())
            .computeIfAbsent(record.offset, first -> new ArrayList<>())
            .add(record);
      }
    }
  }

  private static void show(
      Map<Long, List<Placement>> passed, Map<Placement, Integer> dueAt, int now) {
    for (var records : passed.values()) {
      records.forEach(record -> record.dueAt = Math.max(dueAt.getOrDefault(record, now), now));
    }
    passed.clear();
  }

  /** The stable offset of a {@code memory} topic goes back when a fault takes a marker. */
  private boolean lasts(Shelf shelf, int since) {
    return shelf.topic.settings.diskDurability()
        || (since > facts.timeline.losses.lastEnd() && shelf.topic.damagedAt == Timeline.NEVER);
  }
}
