package dev.suvanto.testkit.history;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Collects violations. Each check names the events that prove its case, and those bring along the
 * events that they refer to. Cutting a history down by trial would be unsound: without a fault or a
 * read, a good history looks bad.
 */
final class Findings {
  private static final int MAX_PER_KIND = 20;

  private final Timeline timeline;
  private final Facts facts;
  private final Map<Violation.Kind, List<Violation>> found = new EnumMap<>(Violation.Kind.class);

  Findings(Timeline timeline, Facts facts) {
    this.timeline = timeline;
    this.facts = facts;
  }

  void add(Violation.Kind kind, String message, int... moments) {
    var ofKind = found.computeIfAbsent(kind, first -> new ArrayList<>());
    if (ofKind.size() < MAX_PER_KIND) {
      var shown = new TreeSet<Integer>();
      Arrays.stream(moments).forEach(moment -> show(moment, shown));
      var lines = shown.stream().map(timeline.events::get).map(Lines::of).toList();
      ofKind.add(new Violation(kind, message, lines));
    }
  }

  List<Violation> shortestFirst() {
    return found.values().stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparingInt(violation -> violation.evidence().size()))
        .toList();
  }

  private void show(int moment, Set<Integer> shown) {
    if (moment == Timeline.NONE || moment == Timeline.NEVER || !shown.add(moment)) {
      return;
    }
    var event = timeline.events.get(moment);
    if (event instanceof Event.OfReader own) {
      show(facts.client(own.reader()).joinedAt, shown);
    }
    if (event instanceof Event.Sent sent) {
      show(facts.topic(sent.topic()).declaredAt, shown);
      show(facts.beginning(sent.transaction()), shown);
    } else if (event instanceof Event.Read read) {
      show(facts.beginning(read.write()), shown);
    } else if (event instanceof Event.Acknowledged acknowledged) {
      show(facts.beginning(acknowledged.id()), shown);
    } else if (event instanceof Event.Ended ended) {
      show(facts.beginning(ended.id()), shown);
    } else if (event instanceof Event.Deciding deciding) {
      show(facts.beginning(deciding.id()), shown);
    } else if (event instanceof Event.Row row) {
      show(facts.beginning(row.write()), shown);
    }
  }
}
