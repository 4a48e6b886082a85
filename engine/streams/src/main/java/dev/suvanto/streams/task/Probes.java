package dev.suvanto.streams.task;

import dev.suvanto.TopicPartition;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Finds out whether a lane with nothing in hand is read to its end. That is only ever true as of a
 * moment, so moments are counted in ticks: a lane covers a tick once it has brought all that its
 * sources held at some time after it.
 */
final class Probes {
  private record Answer(long tick, long end) {}

  private final Setup setup;
  private final Turns turns;
  private final Map<Lane, Answer> answers = new HashMap<>();
  private final Set<Lane> wanted = new LinkedHashSet<>();
  private long ticks;
  private boolean asking;

  Probes(Setup setup, Turns turns) {
    this.setup = setup;
    this.turns = turns;
  }

  long tick() {
    return ++ticks;
  }

  /** If that is not known, the next {@link #ask} finds out. */
  boolean covers(Lane lane, long tick) {
    if (setup.options().bounded()) {
      return lane.ended();
    }
    var answer = answers.get(lane);
    if (answer == null || answer.tick() < tick) {
      wanted.add(lane);
      return false;
    }
    return lane.consumed() >= answer.end();
  }

  boolean isAsking() {
    return asking;
  }

  void ask() {
    var lanes = wanted.stream().toList();
    wanted.clear();
    if (asking || lanes.isEmpty()) {
      return;
    }
    asking = true;
    long tick = ticks;
    var sources = new LinkedHashSet<TopicPartition>();
    lanes.forEach(lane -> sources.addAll(lane.lineage.sources()));
    turns.after(
        setup.endsOf(sources),
        ends -> {
          asking = false;
          lanes.forEach(lane -> answers.put(lane, new Answer(tick, lane.lineage.sum(ends))));
        });
  }
}
