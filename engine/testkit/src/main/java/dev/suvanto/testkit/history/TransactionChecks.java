package dev.suvanto.testkit.history;

import dev.suvanto.testkit.history.Violation.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Transactions are whole, unseen while open, never hang, and fence their predecessors. {@link
 * WriteChecks} finds aborted reads, and {@link Trail} a committed write that is passed over.
 */
record TransactionChecks(Facts facts, Findings findings) {
  /** One input of one derivation. A write that a fault took back may return at another offset. */
  private record Input(long derivation, long write, long offset) {}

  void run() {
    var commitsById = new TreeMap<String, List<Attempt>>();
    for (var attempt : facts.attempts) {
      if (attempt.isCommitted() && attempt.deniedAt() == Timeline.NEVER) {
        checkUnseenWhileOpen(attempt);
        attempt.writes.forEach(write -> checkNotRefused(attempt, write));
        commitsById
            .computeIfAbsent(idOf(claimOf(attempt)), first -> new ArrayList<>())
            .add(attempt);
      }
    }
    commitsById.forEach(this::checkFencing);
    facts.timeline.each(Event.Settled.class, this::checkSettled);
    var outputs = checkNoInputHasTwoOutputs();
    facts.timeline.each(
        Event.Finished.class,
        (finished, now) -> {
          if (facts.timeline.isHealthy(now)) {
            checkWhole(now);
            facts.timeline.each(Event.Deriving.class, (job, at) -> checkOutputs(job, outputs, now));
          }
        });
  }

  private void checkUnseenWhileOpen(Attempt transaction) {
    if (transaction.seenAt < transaction.decidingAt) {
      findings.add(
          Kind.UNCOMMITTED_READ,
          "A write of " + transaction + " was read before its commit was asked for",
          transaction.seenAt,
          transaction.decidingAt);
    }
  }

  private void checkNotRefused(Attempt transaction, Attempt write) {
    if (write.outcome == Outcome.REFUSED) {
      findings.add(
          Kind.TORN_TRANSACTION,
          transaction + " was committed without " + write + ", which was refused",
          write.endedAt,
          transaction.committedAt());
    }
  }

  /** A write with no known position can only be missed where nothing may remove it. */
  private void checkWhole(int now) {
    for (var transaction : facts.attempts) {
      for (var write : transaction.writes) {
        var topic = facts.topic(write.sent().topic());
        if (transaction.committedAt() < now
            && write.deniedAt() == Timeline.NEVER
            && write.placement == null
            && !write.inTable
            && topic.keepsAll()
            && (write.exposedAt == Timeline.NEVER || transaction.forced)) {
          findings.add(
              Kind.TORN_TRANSACTION,
              transaction + " was committed, but nobody ever read " + write,
              write.begunAt,
              transaction.committedAt(),
              now);
        }
      }
    }
  }

  /**
   * A holder is fenced once another is ready that began its claim after this one was ready. Claims
   * that overlap may take effect in either order, but two holders cannot both outlive the other's.
   */
  private void checkFencing(String id, List<Attempt> commits) {
    var lastCommits = new TreeMap<Long, Attempt>();
    commits.forEach(commit -> lastCommits.put(claimOf(commit).opening.id(), commit));
    for (var commit : lastCommits.values()) {
      var own = claimOf(commit);
      for (var other : facts.claims.getOrDefault(id, List.of())) {
        var theirs = lastCommits.get(other.opening.id());
        if (!other.equals(own)
            && other.promisedAt() < commit.decidingAt
            && commit.decidingAt != Timeline.NEVER
            && (own.promisedAt() < other.begunAt || outlives(theirs, own))) {
          findings.add(
              Kind.ZOMBIE_COMMIT,
              "%s was committed after another holder had taken '%s'".formatted(commit, id),
              own.endedAt,
              other.endedAt,
              commit.decidingAt,
              commit.committedAt());
        }
      }
    }
  }

  private static boolean outlives(@Nullable Attempt commit, Attempt claim) {
    return commit != null && claim.promisedAt() < commit.decidingAt;
  }

  private void checkSettled(Event.Settled settled, int now) {
    if (settled.stableOffset() < settled.endOffset()) {
      findings.add(
          Kind.HANGING_TRANSACTION,
          "A transaction stays open at %s-%d@%d"
              .formatted(settled.topic(), settled.partition(), settled.stableOffset()),
          now);
    }
  }

  private Map<Input, Attempt> checkNoInputHasTwoOutputs() {
    var outputs = new HashMap<Input, Attempt>();
    for (var output : facts.attempts) {
      var origin = output.origin;
      if (origin != null && output.seenAt != Timeline.NEVER) {
        var earlier =
            outputs.put(new Input(origin.derivation(), origin.write(), origin.offset()), output);
        if (earlier != null) {
          findings.add(
              Kind.NOT_EXACTLY_ONCE,
              "Both %s and %s were committed for write %d"
                  .formatted(earlier, output, origin.write()),
              facts.beginning(origin.write()),
              earlier.seenAt,
              output.seenAt);
        }
      }
    }
    return outputs;
  }

  private void checkOutputs(Event.Deriving job, Map<Input, Attempt> outputs, int now) {
    var from = facts.topic(job.from());
    if (!from.damaged.isEmpty() || !facts.topic(job.to()).keepsAll()) {
      return;
    }
    for (var shelf : from.shelves.values()) {
      for (var record : shelf.records) {
        if (now < shelf.forgettableAt(record)
            && !outputs.containsKey(
                new Input(job.id(), record.write.opening.id(), record.offset))) {
          findings.add(
              Kind.NOT_EXACTLY_ONCE,
              "Nothing was committed to '%s' for %s".formatted(job.to(), record),
              record.claimedAt,
              now);
        }
      }
    }
  }

  private Attempt claimOf(Attempt transaction) {
    return facts.attempt(((Event.Began) transaction.opening).claim());
  }

  private static String idOf(Attempt claim) {
    return ((Event.Claimed) claim.opening).name();
  }
}
