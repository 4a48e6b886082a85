package dev.suvanto.testkit.history;

import dev.suvanto.testkit.history.Violation.Kind;
import java.util.LinkedHashMap;

/** What must have happened by the end of a healed run. {@link Trail} judges the readers. */
record ProgressChecks(Facts facts, Findings findings) {
  private record Sender(String producer, String topic) {}

  void run() {
    facts.timeline.each(
        Event.Finished.class,
        (finished, now) -> {
          if (facts.timeline.isHealthy(now)) {
            checkAnswers(now);
            checkWritable(now);
            checkSeen(now);
          }
        });
  }

  /** A client that a crash took along cannot record an end. */
  private void checkAnswers(int now) {
    for (var attempt : facts.attempts) {
      if (attempt.begunAt < now
          && attempt.endedAt > now
          && !facts.timeline.crashes.within(attempt.begunAt, now)) {
        findings.add(Kind.NO_PROGRESS, attempt + " was never answered", attempt.begunAt, now);
      }
    }
  }

  private void checkWritable(int now) {
    int healthyFrom = facts.timeline.exposedFrom(0, now);
    var best = new LinkedHashMap<Sender, Attempt>();
    for (var write : facts.attempts) {
      if (healthyFrom <= write.begunAt
          && write.endedAt < now
          && write.opening instanceof Event.Sent sent
          && write.transaction == null
          && write.origin == null
          && facts.topic(sent.topic()).damaged.isEmpty()) {
        best.merge(
            new Sender(sent.producer(), sent.topic()),
            write,
            (earlier, later) -> earlier.outcome == Outcome.OK ? earlier : later);
      }
    }
    best.forEach(
        (sender, write) -> {
          if (write.outcome != Outcome.OK) {
            findings.add(
                Kind.NO_PROGRESS,
                "With no fault left, every write of '%s' to '%s' failed"
                    .formatted(sender.producer, sender.topic),
                healthyFrom - 1,
                write.endedAt,
                now);
          }
        });
  }

  private void checkSeen(int now) {
    for (var write : facts.attempts) {
      var record = write.placement;
      if (record != null
          && write.promisedAt() < now
          && record.lastReadAt == Timeline.NONE
          && !write.inTable
          && now < record.shelf.forgettableAt(record)
          && !record.shelf.topic.damaged.contains(record.shelf.partition)) {
        findings.add(
            Kind.UNSEEN_WRITE, "Nobody ever read " + record, record.claimedAt, record.dueAt, now);
      }
    }
  }
}
