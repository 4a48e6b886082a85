package dev.suvanto.testkit.history;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.suvanto.actors.catalog.TopicSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A history sorted by subject, so that each check can use hindsight: what a reader was owed at one
 * moment depends on what turned out later.
 */
final class Facts {
  final Timeline timeline;
  final Map<String, TopicFacts> topics = new TreeMap<>();
  final List<Attempt> attempts = new ArrayList<>();

  /** By transactional id. */
  final Map<String, List<Attempt>> claims = new HashMap<>();

  private final LongObjectHashMap<Attempt> attemptsById = new LongObjectHashMap<>();
  private final Map<Long, Client> clients = new LinkedHashMap<>();
  private final Map<String, Integer> producersBegunAt = new HashMap<>();

  Facts(Timeline timeline) {
    this.timeline = timeline;
    timeline.each(Event.class, this::introduce);
    timeline.each(Event.Sent.class, this::file);
    timeline.each(Event.class, this::conclude);
    timeline.each(Event.class, this::place);
    if (topics.values().stream().anyMatch(topic -> topic.transactedAt != Timeline.NEVER)) {
      var transactions = new TransactionFacts(this);
      transactions.spreadCommits();
      transactions.holdBackBehindTransactions();
    }
    for (var topic : topics.values()) {
      topic.shelves.values().forEach(Shelf::order);
      topic.keys.values().forEach(key -> key.relate(topic));
      topic.shelves.values().forEach(Shelf::index);
    }
  }

  TopicFacts topic(String name) {
    return topics.computeIfAbsent(name, first -> new TopicFacts(name, timeline));
  }

  Client client(long id) {
    return known(clients.get(id), id);
  }

  Collection<Client> clients() {
    return clients.values();
  }

  Attempt attempt(long id) {
    return known(attemptsById.get(id), id);
  }

  int beginning(long id) {
    var attempt = attemptsById.get(id);
    return attempt == null ? Timeline.NONE : attempt.begunAt;
  }

  /** The write with this id, if it had been sent by now, to that topic and in that form. */
  @Nullable Attempt write(long id, int now, String topic, @Nullable String key, boolean tombstone) {
    var write = attemptsById.get(id);
    return write != null
            && write.begunAt < now
            && write.opening instanceof Event.Sent sent
            && sent.topic().equals(topic)
            && Objects.equals(sent.key(), key)
            && sent.tombstone() == tombstone
        ? write
        : null;
  }

  /** What was read, unless nobody sent it. */
  @Nullable Placement placement(Event.Read read, int now) {
    var topic = client(read.reader()).joined.topic();
    var write = write(read.write(), now, topic, read.key(), read.tombstone());
    return write == null ? null : placement(write, read.partition(), read.offset(), now);
  }

  private Placement placement(Attempt write, int partition, long offset, int now) {
    for (var known = write.placement; known != null; known = known.earlier) {
      if (known.offset == offset && known.shelf.partition == partition) {
        return known;
      }
    }
    var placement = new Placement(write, topic(write.sent().topic()).shelf(partition), offset, now);
    placement.shelf.records.add(placement);
    write.placement = placement;
    return placement;
  }

  private void introduce(Event event, int now) {
    if (event instanceof Event.Opening opening) {
      var attempt = new Attempt(opening, now);
      attempts.add(attempt);
      if (opening instanceof Event.Claimed claimed) {
        claims.computeIfAbsent(claimed.name(), first -> new ArrayList<>()).add(attempt);
      }
      if (attemptsById.put(opening.id(), attempt) != null) {
        throw new IllegalArgumentException(
            "Two operations have the id " + opening.id() + ". Give each process its own number.");
      }
    } else if (event instanceof Event.Joined joined) {
      clients.put(joined.reader(), new Client(joined, now));
    } else if (event instanceof Event.Declared declared) {
      topic(declared.topic()).settings = TopicSettings.of(declared.settings());
      topic(declared.topic()).declaredAt = now;
    } else if (event instanceof Event.Damaged damaged) {
      var topic = topic(damaged.topic());
      topic.damaged.add(damaged.partition());
      topic.damagedAt = Math.min(topic.damagedAt, now);
    }
  }

  private void file(Event.Sent sent, int now) {
    var write = attempt(sent.id());
    var topic = topic(sent.topic());
    int begunAt = producersBegunAt.computeIfAbsent(sent.producer(), first -> now);
    if (sent.transaction() != 0) {
      var transaction = attempt(sent.transaction());
      transaction.add(write);
      transaction.forced |= topic.settings.diskDurability();
      topic.transactedAt = Math.min(topic.transactedAt, now);
    }
    if (!topic.settings.diskDurability()) {
      // Damage to bytes that were never forced looks like a torn write.
      int lossAt = timeline.losses.firstFrom(timeline.exposedFrom(begunAt, now));
      write.exposedAt = Math.max(now, Math.min(lossAt, topic.damagedAt));
    }
    if (sent.key() != null) {
      topic.keys.computeIfAbsent(sent.key(), first -> new KeyFacts()).writes.add(write);
    }
  }

  private void conclude(Event event, int now) {
    if (event instanceof Event.Acknowledged acknowledged) {
      end(attempt(acknowledged.id()), Outcome.OK, now);
    } else if (event instanceof Event.Ended ended) {
      end(attempt(ended.id()), ended.outcome(), now);
    } else if (event instanceof Event.Deciding deciding) {
      attempt(deciding.id()).decidingAt = now;
    } else if (event instanceof Event.Derived derived) {
      var output = attempt(derived.id());
      var topic = topic(output.sent().topic());
      output.origin = derived;
      topic.transactedAt = Math.min(topic.transactedAt, output.begunAt);
    } else if (event instanceof Event.Left left) {
      var client = client(left.reader());
      if (left.cleanly()) {
        client.leftAt = Math.min(client.leftAt, now);
      } else {
        client.diedAt = Math.min(client.diedAt, now);
      }
    } else if (event instanceof Event.CaughtUp caughtUp) {
      var client = client(caughtUp.reader());
      var shelf = topic(client.joined.topic()).shelf(caughtUp.partition());
      if (!client.has(Trait.STARTS_ANYWHERE) && client.joined.group() == null) {
        shelf.lastFullReadFrom = Math.max(shelf.lastFullReadFrom, client.joinedAt);
      }
    }
  }

  private static void end(Attempt attempt, Outcome outcome, int now) {
    if (attempt.endedAt != Timeline.NEVER) {
      throw new IllegalArgumentException("The history ends " + attempt + " twice.");
    }
    attempt.endedAt = now;
    attempt.outcome = outcome;
  }

  private void place(Event event, int now) {
    if (event instanceof Event.Acknowledged acknowledged) {
      var write = attempt(acknowledged.id());
      var record = placement(write, acknowledged.partition(), acknowledged.offset(), now);
      record.dueAt = Math.min(record.dueAt, write.promisedAt());
      write.standing = record;
    } else if (event instanceof Event.Row row) {
      var write = attemptsById.get(row.write());
      if (write != null && write.opening instanceof Event.Sent) {
        write.seen(now);
      }
    } else if (event instanceof Event.Read read) {
      var client = client(read.reader());
      client.lastActiveAt = now;
      var record = placement(read, now);
      if (record != null) {
        seen(record, client, now);
      }
    }
  }

  private void seen(Placement record, Client client, int now) {
    record.lastReadAt = now;
    var write = record.write;
    boolean committedOnly = !client.has(Trait.READS_UNCOMMITTED);
    if (committedOnly) {
      write.seen(now);
      write.standing = write.standing == null ? record : write.standing;
    }
    if (write.deniedAt() == Timeline.NEVER
        && (committedOnly || (write.transaction == null && write.origin == null))) {
      record.dueAt = Math.min(record.dueAt, now);
    }
    // An older reader may have fetched it before the fault.
    if (client.joinedAt > timeline.losses.lastEnd()
        && (committedOnly || write.transaction == null)
        && record.shelf.topic.damagedAt == Timeline.NEVER) {
      record.losableAt = Timeline.NEVER;
    }
  }

  private static <T> T known(@Nullable T found, long id) {
    if (found == null) {
      throw new IllegalArgumentException(
          "The history refers to " + id + ", which it never began. Is a process's file missing?");
    }
    return found;
  }
}
