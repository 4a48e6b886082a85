package dev.suvanto.testkit.history;

import dev.suvanto.testkit.history.Violation.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;

/** Plays the history to the {@link Trail} of each reader and group, and watches who holds what. */
final class ReaderChecks {
  /** A group by its name, or a lone reader by its id. */
  private record Party(Object name, String topic) {}

  private record Seat(long census, Party party, int partition) {}

  private record Sitter(Client client, int at) {}

  private final Facts facts;
  private final Timeline timeline;
  private final Findings findings;
  private final Map<Party, Map<Integer, Trail>> trails = new HashMap<>();
  private final Map<Party, Spans> mishaps = new HashMap<>();
  private final Map<Seat, Sitter> seats = new HashMap<>();
  private final Map<Client, Integer> lapsedAt = new HashMap<>();
  private final Map<Client, Integer> activeAt = new HashMap<>();

  ReaderChecks(Facts facts, Findings findings) {
    this.facts = facts;
    this.findings = findings;
    timeline = facts.timeline;
  }

  void run() {
    timeline.each(Event.class, this::play);
  }

  private void play(Event event, int now) {
    if (event instanceof Event.OfReader own) {
      play(own, facts.client(own.reader()), now);
    } else if (event instanceof Event.Stored stored) {
      trail(new Party(stored.group(), stored.topic()), stored.partition())
          .stored(stored.group(), stored.nextOffset(), now);
    } else if (event instanceof Event.Ended ended
        && ended.outcome() == Outcome.OK
        && facts.attempt(ended.id()).opening instanceof Event.Committing commit) {
      trail(party(facts.client(commit.reader())), commit.partition())
          .commitAtLeast(commit.nextOffset(), now);
    } else if (event instanceof Event.Finished && timeline.isHealthy(now)) {
      finish(now);
    }
  }

  private void play(Event.OfReader event, Client client, int now) {
    var party = party(client);
    if (event instanceof Event.Read read) {
      activeAt.put(client, now);
      var lapse = lapsedAt.remove(client);
      if (lapse != null) {
        client.lapses.add(lapse, now);
      }
      var record = facts.placement(read, now);
      if (record != null) {
        trail(party, read.partition()).read(new Step(client, record, now, read.working()));
      }
    } else if (event instanceof Event.Handled handled) {
      trail(party, handled.partition()).handled(client, handled.offset(), handled.failed());
    } else if (event instanceof Event.Sought sought) {
      trail(party, sought.partition()).sought();
    } else if (event instanceof Event.CaughtUp caughtUp) {
      trail(party, caughtUp.partition()).caughtUp(client, now);
    } else if (event instanceof Event.Committing commit) {
      trail(party, commit.partition()).committing(commit.nextOffset());
    } else if (event instanceof Event.Held held) {
      checkSeat(new Seat(held.census(), party, held.partition()), client, now);
    } else if (event instanceof Event.Lapsed) {
      lapsedAt.put(client, now);
      client.lapses.add(now, now);
      mishaps(party).add(now, now);
    } else if (event instanceof Event.Left left && left.cleanly()) {
      trails.getOrDefault(party, Map.of()).values().forEach(trail -> trail.left(client, now));
    } else if (event instanceof Event.Left) {
      mishaps(party).add(now, now);
    }
  }

  private void checkSeat(Seat seat, Client client, int now) {
    int from = timeline.exposedFrom(client.joinedAt, now);
    if (!isAlive(client, now)
        || timeline.splits.within(from, now)
        || timeline.crashes.within(from, now)
        || client.lapses.within(activeAt.getOrDefault(client, 0), now)) {
      return;
    }
    var other = seats.put(seat, new Sitter(client, now));
    if (other != null) {
      findings.add(
          Kind.TWO_OWNERS,
          "%s and %s both hold %s-%d"
              .formatted(other.client, client, seat.party.topic, seat.partition),
          other.at,
          now);
    }
  }

  private void finish(int now) {
    var checked = new HashSet<Party>();
    for (var client : facts.clients()) {
      if (isAlive(client, now) && checked.add(party(client))) {
        var topic = facts.topic(client.joined.topic());
        for (int partition : topic.shelves.keySet()) {
          if (!topic.damaged.contains(partition)) {
            trail(party(client), partition).finished(client, now);
          }
        }
      }
    }
  }

  /** A crash may have taken it along, unless it has read since. */
  private boolean isAlive(Client client, int now) {
    return client.joinedAt < now
        && now < Math.min(client.leftAt, client.diedAt)
        && !timeline.crashes.within(activeAt.getOrDefault(client, client.joinedAt), now);
  }

  private Trail trail(Party party, int partition) {
    return trails
        .computeIfAbsent(party, first -> new HashMap<>())
        .computeIfAbsent(
            partition,
            first ->
                new Trail(
                    facts.topic(party.topic).shelf(partition), timeline, findings, mishaps(party)));
  }

  private Spans mishaps(Party party) {
    return mishaps.computeIfAbsent(party, first -> new Spans());
  }

  private static Party party(Client client) {
    var joined = client.joined;
    return new Party(joined.group() == null ? joined.reader() : joined.group(), joined.topic());
  }
}
