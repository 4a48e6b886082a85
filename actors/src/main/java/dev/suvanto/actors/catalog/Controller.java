package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.NodeChange.Mark;
import dev.suvanto.actors.catalog.NodeChange.NoteVoters;
import dev.suvanto.actors.catalog.NodeChange.Remove;
import dev.suvanto.actors.catalog.NodeInfo.State;
import dev.suvanto.actors.catalog.ReplicaChange.Reassign;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/**
 * What the Raft leader does of its own accord: it notes which nodes live, and moves replicas and
 * leaders. Plain rules. The elections themselves are the state machine's, in {@link Succession}.
 */
final class Controller {
  /** What the leader has heard from the run of a node that the catalog knows. */
  enum Presence {
    FOLLOWING,
    /** Its link has not failed, but it does not follow. It may be looking for the leader. */
    UNHEARD,
    FAILED
  }

  /** Since when a run has been following, or has not. */
  private record Spell(long incarnation, Presence presence, long sinceMs) {}

  private final MemberSettings settings;
  private Map<Integer, Spell> spells = Map.of();
  private long nowMs;
  private long balancedVersion;
  private Set<Integer> balancedSteady = Set.of();
  private long nextPlanMs = Long.MIN_VALUE;

  Controller(MemberSettings settings) {
    this.settings = settings;
  }

  void observe(CatalogState state, Function<NodeInfo, Presence> presenceOf, long nowMs) {
    this.nowMs = nowMs;
    var next = new HashMap<Integer, Spell>();
    for (var node : state.nodes()) {
      var presence = presenceOf.apply(node);
      var last = spells.get(node.id());
      long sinceMs =
          last != null
                  && last.incarnation == node.incarnation()
                  && (last.presence == Presence.FOLLOWING) == (presence == Presence.FOLLOWING)
              ? last.sinceMs
              : nowMs;
      next.put(node.id(), new Spell(node.incarnation(), presence, sinceMs));
    }
    spells = next;
  }

  /** Whether a node has been away for so long that another should have its vote. */
  boolean isGone(NodeInfo node) {
    return !node.up() && absentFor(node, settings.replaceVoterAfterMs());
  }

  /** The next changes to the state that was last observed. */
  List<Change> decide(CatalogState state, List<UUID> voters) {
    var changes = new ArrayList<Change>();
    // Those that are back come first, so that they can stand in for those that have failed.
    for (var node : state.nodes()) {
      if (node.state() == State.UNREACHABLE && spell(node).presence == Presence.FOLLOWING) {
        changes.add(new Mark(node.session(), State.UP));
      }
    }
    for (var node : state.nodes()) {
      if (node.state() != State.UNREACHABLE
          && (spell(node).presence == Presence.FAILED || absentFor(node, settings.graceMs()))) {
        changes.add(new Mark(node.session(), State.UNREACHABLE));
      }
    }
    if (state.nodes().stream().anyMatch(node -> node.voter() != voters.contains(node.identity()))) {
      changes.add(new NoteVoters(voters));
    }
    if (changes.isEmpty()) {
      forgetUsers(state, changes);
      plan(state, changes);
    }
    return changes;
  }

  /** Members that store nothing may come and go under ever new addresses. */
  private void forgetUsers(CatalogState state, List<Change> changes) {
    if (state.nodes().size() > NodeRules.MAX_NODES / 2) {
      state.nodes().stream()
          .filter(node -> !node.stores() && isGone(node) && state.load(node.id()).replicas() == 0)
          .min(Comparator.comparingLong(node -> spell(node).sinceMs))
          .ifPresent(node -> changes.add(new Remove(node.id(), false)));
    }
  }

  private void plan(CatalogState state, List<Change> changes) {
    var steady = new HashSet<Integer>();
    for (var node : state.nodes()) {
      var spell = spell(node);
      if (node.up()
          && spell.presence == Presence.FOLLOWING
          && nowMs - spell.sinceMs >= settings.steadyAfterMs()) {
        steady.add(node.id());
      }
    }
    if (nowMs < nextPlanMs
        || (state.version() == balancedVersion && steady.equals(balancedSteady))) {
      return;
    }
    nextPlanMs = nowMs + Balancer.ROUND_MS;
    var moves = Balancer.plan(state, steady, settings.movesPerNode());
    if (moves.isEmpty()) {
      balancedVersion = state.version();
      balancedSteady = steady;
    } else {
      changes.add(new Reassign(moves));
    }
  }

  private boolean absentFor(NodeInfo node, long ms) {
    var spell = spell(node);
    return spell.presence != Presence.FOLLOWING && nowMs - spell.sinceMs >= ms;
  }

  private Spell spell(NodeInfo node) {
    return Objects.requireNonNull(spells.get(node.id()));
  }
}
