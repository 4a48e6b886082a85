package dev.suvanto.testkit.history;

import dev.suvanto.testkit.history.Violation.Kind;
import java.util.HashMap;
import java.util.Map;

/** What lies where: each write at most once, alone at its offset and in its producer's order. */
record WriteChecks(Facts facts, Findings findings) {
  void run() {
    facts.timeline.each(Event.Read.class, this::checkOrigin);
    for (var topic : facts.topics.values()) {
      for (var shelf : topic.shelves.values()) {
        var lastByProducer = new HashMap<String, Placement>();
        Placement before = null;
        for (var record : shelf.records) {
          checkOnce(record);
          if (before != null && before.offset == record.offset) {
            checkReuse(before, record);
          }
          checkOrder(record, lastByProducer);
          before = record;
        }
      }
    }
  }

  private void checkOrigin(Event.Read read, int now) {
    var client = facts.client(read.reader());
    var record = facts.placement(read, now);
    if (record == null) {
      findings.add(Kind.INVENTED_RECORD, client + " read a record that nobody had sent", now);
    } else if (record.write.outcome == Outcome.REFUSED
        || (record.write.deniedAt() != Timeline.NEVER && !client.has(Trait.READS_UNCOMMITTED))) {
      findings.add(
          Kind.REFUSED_WRITE_READ,
          client + " read " + record + ", which was refused or aborted",
          record.write.deniedAt(),
          now);
    }
  }

  /**
   * A write that a fault took back before it was answered may be sent again, and land elsewhere.
   */
  private void checkOnce(Placement record) {
    var earlier = record.earlier;
    if (earlier != null
        && Math.min(earlier.losableAt, record.losableAt)
            > Math.min(record.claimedAt, record.write.endedAt)) {
      findings.add(
          Kind.DUPLICATE,
          earlier + " is also at " + record.shelf + "@" + record.offset,
          earlier.claimedAt,
          record.claimedAt);
    }
  }

  private void checkReuse(Placement older, Placement newer) {
    if (older.losableAt < newer.claimedAt) {
      older.replacedAt = newer.claimedAt;
    } else if (newer.losableAt < older.claimedAt) {
      newer.replacedAt = older.claimedAt;
    } else {
      findings.add(
          Kind.CONFLICT,
          older + " shares its offset with " + newer.write,
          older.claimedAt,
          newer.claimedAt);
    }
  }

  private void checkOrder(Placement record, Map<String, Placement> lastByProducer) {
    var producer = record.write.sent().producer();
    var last = lastByProducer.get(producer);
    if (last == null || last.write.begunAt <= record.write.begunAt) {
      lastByProducer.put(producer, record);
    } else if (record.losableAt > last.claimedAt && last.losableAt > record.claimedAt) {
      findings.add(
          Kind.REORDERED,
          "'" + producer + "' sent " + record + " before " + last,
          last.claimedAt,
          record.claimedAt);
    }
  }
}
