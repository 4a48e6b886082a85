package dev.suvanto.streams.task;

import static java.util.Objects.requireNonNull;

import dev.suvanto.streams.plan.Section;
import dev.suvanto.streams.plan.Vertex;
import dev.suvanto.streams.topology.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A section's operators, wired together for one task. Records go through as plain calls; time goes
 * through in the order of the topology, so each operator has seen what was emitted upstream before
 * it hears of the watermark that caused it.
 */
final class Circuit {
  private final Section section;
  private final InHand inHand;
  private final Map<Vertex, Station> upstream = new HashMap<>();
  private final Map<Vertex, Station> exits = new HashMap<>();
  private final Timers wallTimers = new Timers();
  private final Station[] stateful;

  Circuit(Section section, Surroundings surroundings, InHand inHand) {
    this.section = section;
    this.inHand = inHand;
    section.entries().forEach(v -> upstream.put(v, new Station(v, this, surroundings, inHand)));
    var readers = new ArrayList<Station>();
    for (var vertex : section.order()) {
      var station = new Station(vertex, this, surroundings, inHand);
      (vertex.step() instanceof Step.Apply ? upstream : exits).put(vertex, station);
      readers.add(station);
    }
    for (int i = readers.size() - 1; i >= 0; i--) {
      var station = readers.get(i);
      station.open();
      var inputs = station.vertex.inputs();
      for (int input = inputs.size() - 1; input >= 0; input--) {
        var edge = inputs.get(input);
        station(edge.from()).addReader(edge.port(), station.input(input));
      }
    }
    for (var station : readers) {
      station.follow(station.vertex.inputs().stream().map(edge -> station(edge.from())).toList());
    }
    stateful = readers.stream().filter(Station::keepsTime).toArray(Station[]::new);
  }

  /** The station of an entry or an operator. */
  Station station(Vertex vertex) {
    return requireNonNull(upstream.get(vertex));
  }

  /**
   * The stores that an entry's keys are likely to be looked up in: those of the first operator with
   * state that its records reach, but for any with another kind of key than its first.
   */
  List<Object> storesBehind(Vertex entry) {
    for (var vertex : section.order()) {
      if (vertex.step() instanceof Step.Apply apply
          && !apply.stores().isEmpty()
          && vertex.entries().contains(entry)) {
        return apply.stores().stream()
            .filter(spec -> spec.keys().equals(apply.stores().get(0).keys()))
            .<Object>map(station(vertex)::store)
            .toList();
      }
    }
    return List.of();
  }

  Timers wallTimers() {
    return wallTimers;
  }

  /** Passes on what {@link Station#raise} has set at the entries. */
  void advance() {
    for (var station : stateful) {
      station.advance();
    }
  }

  /** Says whether there was a callback to run. */
  boolean fireWallTimer(long nowMs) {
    boolean fired = wallTimers.fireOne(nowMs);
    inHand.drop();
    return fired;
  }

  /** Prepares a commit, and ends each operator all of whose entries have ended. */
  void flush(Predicate<Vertex> hasEnded) {
    for (var station : stateful) {
      station.flush(station.vertex.entries().stream().allMatch(hasEnded));
    }
  }

  long watermarkAt(Vertex exit) {
    return requireNonNull(exits.get(exit)).watermarkMs();
  }

  /** Where each operator with state or a grace stands. See {@link Station#report}. */
  Map<String, Long> watermarks() {
    var all = new TreeMap<String, Long>();
    for (var station : stateful) {
      station.report((name, timeMs) -> all.merge(name, timeMs, Math::min));
    }
    return all;
  }

  /** The time that every operator of a store has reached, and so by which it may expire. */
  long timeOf(String store) {
    return Stream.of(stateful)
        .filter(station -> station.uses(store))
        .mapToLong(Station::watermarkMs)
        .min()
        .orElse(Long.MIN_VALUE);
  }

  void close() {
    List.of(stateful).forEach(Station::close);
  }
}
