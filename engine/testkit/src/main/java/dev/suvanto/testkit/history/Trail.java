package dev.suvanto.testkit.history;

import static java.util.Objects.requireNonNull;

import dev.suvanto.testkit.history.Violation.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The way of one reader, or one group, through one partition.
 *
 * <p>The steps form a stack with rising offsets. A read that goes back takes off the steps that it
 * undoes, and the earliest of those must have an excuse. Then the gap between the top and the new
 * step must hold nothing that is owed. Each step is taken off at most once.
 */
final class Trail {
  private final Shelf shelf;
  private final Timeline timeline;
  private final Findings findings;

  /** When a member of the group died or lapsed. */
  private final Spans mishaps;

  private final List<Step> steps = new ArrayList<>();

  /** Values that were read, by the offset of the tombstone that must follow them. */
  private final TreeMap<Long, Step> awaitingTombstone = new TreeMap<>();

  private final Set<Client> visitors = new HashSet<>();
  private @Nullable Step furthest;
  private @Nullable Step last;
  private boolean sought;
  private long committedOffset;
  private int committedAt = Timeline.NONE;

  Trail(Shelf shelf, Timeline timeline, Findings findings, Spans mishaps) {
    this.shelf = shelf;
    this.timeline = timeline;
    this.findings = findings;
    this.mishaps = mishaps;
  }

  void read(Step step) {
    checkAlone(step);
    var undone = undoFrom(step.record.offset);
    if (undone != null) {
      checkRepeat(undone, step);
    }
    for (var top = top(); top != null && top.record.replacedAt <= step.record.claimedAt; ) {
      undoFrom(top.record.offset);
      cutAt(top.record.offset);
      top = top();
    }
    var top = top();
    // A member that was replaced unawares and its successor take turns, each at its own place.
    var from = top == null || top.client.equals(step.client) ? top : furthest;
    var missed = firstMissed(step.client, from, step.record.offset, step.at);
    if (missed != null && missed.write.begunAt < step.at) {
      report(step.client, missed, from, step.at);
    }
    checkTombstones(step.client, step.record.offset, step.at);
    if (visitors.add(step.client)
        && top != null
        && step.at < shelf.forgettableAt(top.record)
        && !isSplit(step.client, step.at)) {
      // A new owner starts from the durable position, which shows what that was.
      commitAtLeast(top.record.offset + 1, step.at);
    }
    push(step);
  }

  void handled(Client client, long offset, boolean failed) {
    for (int i = steps.size() - 1; i >= 0 && steps.get(i).record.offset >= offset; i--) {
      var step = steps.get(i);
      if (step.client.equals(client) && (failed || step.record.offset == offset)) {
        step.inHand = false;
        step.failed = failed;
      }
    }
  }

  void sought() {
    steps.clear();
    awaitingTombstone.clear();
    cutAt(0);
    sought = true;
  }

  void caughtUp(Client client, int now) {
    var missed = firstMissed(client, furthest, Long.MAX_VALUE, now);
    if (missed != null && missed.dueAt < client.joinedAt) {
      report(client, missed, furthest, now);
    }
    var tombstone = awaitingTombstone.lastEntry();
    if (tombstone != null) {
      checkTombstones(client, tombstone.getKey() + 1, now);
    }
  }

  /** The run is over, and this client is alive. */
  void finished(Client client, int now) {
    var missed = firstMissed(client, furthest, Long.MAX_VALUE, now);
    if (missed != null && missed.dueAt < now) {
      findings.add(
          Kind.NO_PROGRESS,
          client + " never got to " + missed,
          client.joinedAt,
          missed.claimedAt,
          furthest == null ? Timeline.NONE : furthest.at,
          now);
    }
  }

  /** A member's last commit has been acknowledged. */
  void left(Client client, int now) {
    var top = top();
    if (top != null
        && top.client.equals(client)
        && !top.failed
        && !top.inHand
        && !client.has(Trait.COMMITS_BY_HAND)
        && !top.mayBeUncommitted(timeline, now)) {
      commitAtLeast(top.record.offset + 1, now);
    }
  }

  /** A commit by hand is on its way, and may move the position back. */
  void committing(long nextOffset) {
    committedOffset = Math.min(committedOffset, nextOffset);
  }

  void commitAtLeast(long nextOffset, int now) {
    if (nextOffset > committedOffset) {
      committedOffset = nextOffset;
      committedAt = now;
    }
  }

  void stored(String group, long nextOffset, int now) {
    var top = top();
    boolean cut = top != null && top.record.losableAt < now;
    if (nextOffset < committedOffset && !cut) {
      findings.add(
          Kind.LOST_COMMIT,
          "Group '%s' stands at %d in %s, though %d was committed"
              .formatted(group, nextOffset, shelf, committedOffset),
          top == null ? Timeline.NONE : top.at,
          committedAt,
          now);
    }
    committedOffset = nextOffset;
    committedAt = now;
  }

  private void checkAlone(Step step) {
    if (last != null
        && last.inHand
        && !last.client.equals(step.client)
        && !last.mayBeUncommitted(timeline, step.at)) {
      findings.add(
          Kind.TWO_OWNERS,
          step.client + " read " + shelf + " while " + last.client + " was at work on it",
          last.at,
          step.at);
    }
  }

  private void checkRepeat(Step undone, Step step) {
    if (!undone.record.equals(step.record) && undone.record.losableAt < step.at) {
      cutAt(step.record.offset);
      return;
    }
    var message = step.client + " went back to " + step.record;
    boolean unaware = step.client.joinedAt < committedAt && isSplit(step.client, step.at);
    if (step.record.offset < committedOffset && !unaware) {
      findings.add(
          Kind.LOST_COMMIT,
          message + ", though " + committedOffset + " was committed",
          undone.at,
          committedAt,
          step.at);
      committedOffset = 0;
    } else if (!undone.failed && !unaware && !mayRepeat(undone, step.at)) {
      findings.add(Kind.WENT_BACK, message, undone.at, step.at);
    }
  }

  private boolean mayRepeat(Step undone, int now) {
    var client = undone.client;
    return client.joined.group() != null
        && !client.has(Trait.COMMITS_BEFORE)
        && (client.has(Trait.COMMITS_BY_HAND)
            || undone.mayBeUncommitted(timeline, now)
            || isSplit(client, undone.at));
  }

  private boolean isSplit(Client client, int now) {
    return client.joined.group() != null
        && timeline.splits.within(timeline.exposedFrom(client.joinedAt, now), now);
  }

  private @Nullable Placement firstMissed(
      Client client, @Nullable Step from, long untilOffset, int now) {
    if (sought || (from == null && client.has(Trait.STARTS_ANYWHERE))) {
      return null;
    }
    if (client.has(Trait.COMMITS_BEFORE)) {
      int since = from == null ? 0 : timeline.exposedFrom(from.client.joinedAt, from.at);
      if (timeline.troubles.within(since, now) || mishaps.within(since, now)) {
        return null;
      }
    }
    long afterOffset = from == null ? -1 : from.record.offset;
    if (afterOffset + 1 == untilOffset) {
      return null;
    }
    var owed = shelf.firstOwed(afterOffset, now, from == null || client.has(Trait.SKIPS_DELETED));
    return owed != null && owed.offset < untilOffset ? owed : null;
  }

  private void report(Client client, Placement missed, @Nullable Step from, int now) {
    boolean lost = missed.lastReadAt < now;
    var transaction = missed.write.transaction;
    int siblingSeenAt =
        transaction == null || missed.write.seenAt != Timeline.NEVER
            ? Timeline.NEVER
            : transaction.seenAt;
    findings.add(
        siblingSeenAt != Timeline.NEVER
            ? Kind.TORN_TRANSACTION
            : lost ? Kind.LOST_WRITE : Kind.SKIPPED,
        client + " passed over " + missed + (lost ? ", which nobody has seen since" : ""),
        missed.claimedAt,
        missed.dueAt,
        from == null ? Timeline.NONE : from.at,
        now,
        siblingSeenAt,
        lost ? Timeline.NONE : missed.lastReadAt);
  }

  /** A tombstone stays for its time after the compaction that drops the values before it. */
  private void checkTombstones(Client client, long untilOffset, int now) {
    var passed = awaitingTombstone.headMap(untilOffset);
    for (var value : passed.values()) {
      var tombstone = requireNonNull(value.record.finalTombstone);
      var topic = shelf.topic;
      if (topic.purgeableAt(tombstone.write.begunAt) <= now
          && now < topic.purgeableAt(value.client.joinedAt)
          && now < Math.min(tombstone.dispensableAt(), topic.expiredAt(tombstone.write))
          && !client.has(Trait.COMMITS_BEFORE)) {
        findings.add(
            Kind.RESURRECTED,
            client + " read " + value.record + ", but not the tombstone, " + tombstone,
            value.at,
            tombstone.claimedAt,
            now);
      }
    }
    passed.clear();
  }

  private void push(Step step) {
    steps.add(step);
    last = step;
    sought = false;
    if (furthest == null || furthest.record.offset <= step.record.offset) {
      furthest = step;
    }
    awaitingTombstone.remove(step.record.offset);
    var tombstone = step.record.finalTombstone;
    if (tombstone != null && shelf.topic.settings.compact()) {
      awaitingTombstone.putIfAbsent(tombstone.offset, step);
    }
  }

  /** Takes off the steps from this offset on, and gives the earliest. */
  private @Nullable Step undoFrom(long offset) {
    Step earliest = null;
    for (var top = top(); top != null && top.record.offset >= offset; top = top()) {
      earliest = steps.remove(steps.size() - 1);
    }
    return earliest;
  }

  /** What was read from this offset on no longer counts. */
  private void cutAt(long offset) {
    furthest = top();
    committedOffset = Math.min(committedOffset, offset);
  }

  private @Nullable Step top() {
    return steps.isEmpty() ? null : steps.get(steps.size() - 1);
  }
}
