package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.raft.Members;
import dev.suvanto.actors.catalog.raft.Seat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Decides who votes on the catalog: an odd number of storage nodes, at most five, in as many racks
 * as possible. A newcomer learns the log before it votes, and the voter that it replaces goes last.
 */
final class Electorate {
  static final int MAX_VOTERS = 5;

  /** MicroRaft's limit. */
  private static final int MAX_LEARNERS = 2;

  enum Kind {
    ADD_LEARNER,
    PROMOTE,
    REMOVE,
    /** The leader itself is to be removed, which its successor will do. */
    RESIGN
  }

  record Step(Kind kind, Seat seat) {}

  private Electorate() {}

  /** The next change to the committed seats, if one is due and can be made. */
  static Optional<Step> next(
      CatalogState state,
      Members members,
      UUID leader,
      Predicate<Seat> caughtUp,
      Predicate<NodeInfo> gone) {
    var wanted = wanted(state, members, leader, gone);
    if (wanted.isEmpty()) {
      return Optional.empty();
    }
    for (var learner : members.learners()) {
      if (!wanted.contains(learner.identity())) {
        return Optional.of(new Step(Kind.REMOVE, learner));
      }
    }
    var missing = wanted.stream().filter(node -> !has(members.voters(), node)).toList();
    for (var node : missing) {
      if (!has(members.learners(), node) && members.learners().size() < MAX_LEARNERS) {
        return Optional.of(new Step(Kind.ADD_LEARNER, new Seat(node, members.logIndex() + 1)));
      }
    }
    // An even number is the weakest, so none is promoted until those after it can follow at once.
    if (!members.learners().stream().allMatch(caughtUp)) {
      return Optional.empty();
    }
    if (!missing.isEmpty() && members.voters().size() < MAX_VOTERS) {
      return Optional.of(new Step(Kind.PROMOTE, members.learners().get(0)));
    }
    return members.voters().stream()
        .filter(seat -> !wanted.contains(seat.identity()))
        .min(
            Comparator.<Seat, Boolean>comparing(seat -> isUp(state, seat))
                .thenComparing(seat -> seat.identity().equals(leader)))
        .filter(seat -> majorityIsUpWithout(state, members, seat))
        .map(seat -> new Step(seat.identity().equals(leader) ? Kind.RESIGN : Kind.REMOVE, seat));
  }

  private static List<UUID> wanted(
      CatalogState state, Members members, UUID leader, Predicate<NodeInfo> gone) {
    var candidates = new ArrayList<>(state.storageNodes());
    candidates.removeIf(node -> !node.up() && !has(members.voters(), node.identity()));
    int count = Math.min(MAX_VOTERS, candidates.size() - (1 - candidates.size() % 2));
    var racks = new ArrayList<String>();
    var best =
        Comparator.<NodeInfo, Boolean>comparing(gone::test)
            .thenComparingInt(node -> Collections.frequency(racks, node.rack()))
            .thenComparing(node -> !has(members.voters(), node.identity()))
            .thenComparing(node -> !has(members.learners(), node.identity()))
            .thenComparing(node -> !node.identity().equals(leader))
            .thenComparing(node -> !node.up());
    var wanted = new ArrayList<UUID>();
    while (wanted.size() < count) {
      var node = Collections.min(candidates, best);
      candidates.remove(node);
      racks.add(node.rack());
      wanted.add(node.identity());
    }
    return wanted;
  }

  private static boolean majorityIsUpWithout(CatalogState state, Members members, Seat leaving) {
    long up =
        members.voters().stream()
            .filter(seat -> !seat.equals(leaving) && isUp(state, seat))
            .count();
    return 2 * up > members.voters().size() - 1;
  }

  private static boolean isUp(CatalogState state, Seat seat) {
    return state.node(seat.identity()).filter(NodeInfo::up).isPresent();
  }

  private static boolean has(List<Seat> seats, UUID identity) {
    return seats.stream().anyMatch(seat -> seat.identity().equals(identity));
  }
}
