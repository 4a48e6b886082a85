package dev.suvanto.testkit.history;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The writes of one key. */
final class KeyFacts {
  final List<Attempt> writes = new ArrayList<>();

  /** From each moment on: the last record that is owed, and the last that no fault can lose. */
  private final TreeMap<Integer, Placement> latest = new TreeMap<>();

  private final TreeMap<Integer, Placement> latestSafe = new TreeMap<>();

  /** Works out what each record may have been replaced by. */
  void relate(TopicFacts topic) {
    var placed = new ArrayList<Placement>();
    var unplaced = new ArrayList<Attempt>();
    for (var write : writes) {
      if (write.deniedAt() == Timeline.NEVER) {
        for (var each = write.placement; each != null; each = each.earlier) {
          placed.add(each);
        }
        if (write.placement == null) {
          unplaced.add(write);
        }
      }
    }
    placed.sort(
        Comparator.comparingInt((Placement each) -> each.shelf.partition)
            .thenComparingLong(each -> each.offset)
            .reversed());
    relateToLater(topic, placed, unplaced);
    placed.sort(Comparator.comparingInt(each -> each.dueAt));
    for (var each : placed) {
      keepIfLater(latest, each);
      if (each.losableAt == Timeline.NEVER) {
        keepIfLater(latestSafe, each);
      }
    }
  }

  /** The record that a table must have reached, if it was asked and answered at these moments. */
  @Nullable Placement owed(int askedAt, int answeredAt) {
    var last = latest.lowerEntry(askedAt);
    if (last != null && last.getValue().losableAt < answeredAt) {
      last = latestSafe.lowerEntry(askedAt);
    }
    return last == null ? null : last.getValue();
  }

  /**
   * A write of unknown outcome that nobody saw may lie behind any that was sent before it could no
   * longer arrive.
   */
  private static void relateToLater(
      TopicFacts topic, List<Placement> lastFirst, List<Attempt> unplaced) {
    var hidden = firstSentByEnd(topic, unplaced.stream());
    var hiddenTombstones =
        firstSentByEnd(topic, unplaced.stream().filter(w -> w.sent().tombstone()));
    Placement last = null;
    int laterAt = Timeline.NEVER;
    int tombstoneAt = Timeline.NEVER;
    for (var each : lastFirst) {
      int sentAt = each.write.begunAt;
      if (last == null || last.shelf.partition != each.shelf.partition) {
        last = each;
        laterAt = Timeline.NEVER;
        tombstoneAt = Timeline.NEVER;
      }
      each.deletedAt = Math.min(tombstoneAt, firstSent(hiddenTombstones, sentAt));
      int hiddenAt = firstSent(hidden, sentAt);
      // A key's last value cannot hide from a reader of the whole partition.
      boolean wouldShow =
          laterAt == Timeline.NEVER
              && each.deletedAt == Timeline.NEVER
              && !topic.hasRetention()
              && !hidden.isEmpty()
              && hidden.lastKey() < each.shelf.lastFullReadFrom;
      each.supersededAt = topic.compactableAt(wouldShow ? laterAt : Math.min(laterAt, hiddenAt));
      laterAt = Math.min(laterAt, sentAt);
      if (each.write.sent().tombstone()) {
        tombstoneAt = Math.min(tombstoneAt, sentAt);
      } else if (last.write.sent().tombstone()) {
        each.finalTombstone = last;
      }
    }
  }

  private static NavigableMap<Integer, Integer> firstSentByEnd(
      TopicFacts topic, Stream<Attempt> writes) {
    var firstSent = new TreeMap<Integer, Integer>();
    writes.forEach(write -> firstSent.merge(topic.arrivedBy(write), write.begunAt, Math::min));
    int first = Timeline.NEVER;
    for (var each : firstSent.descendingMap().entrySet()) {
      first = Math.min(first, each.getValue());
      each.setValue(first);
    }
    return firstSent;
  }

  private static int firstSent(NavigableMap<Integer, Integer> byEnd, int endingAfter) {
    var first = byEnd.ceilingEntry(endingAfter);
    return first == null ? Timeline.NEVER : first.getValue();
  }

  private static void keepIfLater(NavigableMap<Integer, Placement> latest, Placement record) {
    var last = latest.lastEntry();
    if (last == null
        || last.getValue().offset < record.offset
        || last.getValue().losableAt < record.claimedAt) {
      latest.put(record.dueAt, record);
    }
  }
}
