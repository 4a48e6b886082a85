package dev.suvanto.actors.group.classic;

import static dev.suvanto.actors.group.classic.ClassicError.NONE;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.util.ByteString;

/**
 * Takes one group through its rounds. A change of members makes all join again; when all have, or
 * the time is up, a generation is formed, and its leader's sync gives everyone an assignment.
 *
 * <p>Every step is stored in the {@link Roll}, so a new coordinator carries on in the same phase.
 * Only the unanswered calls are lost, which their clients make again.
 */
public final class Assembly {
  /** What a decision does. Answers leave once its events are durable. */
  public interface Effects {
    /** Applies the event to the roll before it returns. */
    void record(ClassicEvent event);

    void evicted(ClassicMember member, String why);

    void answer(CompletableFuture<ClassicAnswer> replyTo, ClassicAnswer answer);
  }

  private final Roll roll;
  private final ClassicLimits limits;

  /** Ids that were given out and not yet joined under, the oldest first. */
  private final Set<String> offeredIds = new LinkedHashSet<>();

  private final Map<String, CompletableFuture<ClassicAnswer>> joins = new LinkedHashMap<>();
  private final Map<String, CompletableFuture<ClassicAnswer>> syncs = new LinkedHashMap<>();
  private final Set<String> unsynced = new LinkedHashSet<>();

  public Assembly(Roll roll, ClassicLimits limits) {
    this.roll = roll;
    this.limits = limits;
  }

  /** Whether a group should be made for this call, if there is none. */
  public static boolean founds(ClassicCall call, ClassicLimits limits) {
    return call instanceof ClassicCall.Join join
        && join.member().id().isEmpty()
        && limits.check(join.member()) == NONE;
  }

  /** Call it after a recovery, before the first decision. */
  public void resume() {
    if (roll.phase() == Phase.COMPLETING_REBALANCE) {
      roll.members().forEach(member -> unsynced.add(member.id()));
    }
  }

  public Standing standing() {
    boolean awaited = roll.phase() == Phase.PREPARING_REBALANCE || !unsynced.isEmpty();
    return new Standing(roll.generation(), roll.phase(), awaited, List.copyOf(roll.members()));
  }

  /** Answers now or later. A member that joins with no id gets {@code freshId}. */
  public void decide(
      ClassicCall call, String freshId, CompletableFuture<ClassicAnswer> replyTo, Effects effects) {
    Optional<? extends ClassicAnswer> answer;
    if (call instanceof ClassicCall.Join join) {
      answer = refusalOf(join.member()).or(() -> onJoin(join, freshId, replyTo, effects));
    } else if (call instanceof ClassicCall.Sync sync) {
      answer = refusalOf(sync).or(() -> onSync(sync, replyTo, effects));
    } else if (call instanceof ClassicCall.Heartbeat beat) {
      var error = roll.check(beat.identity(), beat.generation());
      answer =
          Optional.of(
              new ClassicAnswer.Verdict(error == NONE ? Standing.beatIn(roll.phase()) : error));
    } else if (call instanceof ClassicCall.Leave leave) {
      var errors = new ArrayList<ClassicError>();
      leave.members().forEach(member -> errors.add(onLeave(member, effects)));
      formIfAllJoined(effects);
      answer = Optional.of(new ClassicAnswer.Left(errors));
    } else {
      answer = Optional.of(roll.describe());
    }
    answer.ifPresent(now -> effects.answer(replyTo, now));
  }

  public void decide(Timeout timeout, Effects effects) {
    if (timeout instanceof Timeout.Session session) {
      var id = session.memberId();
      if (!joins.containsKey(id) && !syncs.containsKey(id)) {
        roll.find(id)
            .ifPresent(
                member ->
                    evict(
                        member,
                        "it sent no heartbeat for " + member.sessionTimeoutMs() + " ms",
                        effects));
      }
    } else if (timeout instanceof Timeout.Rebalance rebalance
        && rebalance.generation() == roll.generation()) {
      if (!rebalance.joining()) {
        for (var id : List.copyOf(unsynced)) {
          evict(
              roll.find(id).orElseThrow(),
              "it did not sync within the rebalance time-out",
              effects);
        }
      } else if (roll.phase() == Phase.PREPARING_REBALANCE) {
        onJoinsOverdue(effects);
      }
    }
    formIfAllJoined(effects);
  }

  private Optional<ClassicAnswer> refusalOf(ClassicMember member) {
    var error = limits.check(member);
    if (error != NONE) {
      return refusal(error);
    } else if (!roll.suits(member)) {
      return refusal(ClassicError.INCONSISTENT_GROUP_PROTOCOL);
    }
    boolean offered = offeredIds.contains(member.id()) && member.identity().instanceId().isEmpty();
    error = member.id().isEmpty() || offered ? NONE : roll.check(member.identity());
    if (error != NONE) {
      return refusal(error);
    }
    var before = predecessorOf(member);
    if (before.isEmpty() && roll.members().size() >= limits.maxMembers()) {
      return refusal(ClassicError.GROUP_MAX_SIZE_REACHED);
    }
    long others =
        roll.members().stream().mapToLong(ClassicMember::sizeBytes).sum()
            - before.map(ClassicMember::sizeBytes).orElse(0L);
    return others + member.sizeBytes() > limits.maxGroupBytes()
        ? refusal(ClassicError.MESSAGE_TOO_LARGE)
        : Optional.empty();
  }

  private Optional<ClassicAnswer> onJoin(
      ClassicCall.Join join,
      String freshId,
      CompletableFuture<ClassicAnswer> replyTo,
      Effects effects) {
    var member = join.member();
    var before = predecessorOf(member).orElse(null);
    if (member.id().isEmpty()) {
      if (join.asksForId() && member.identity().instanceId().isEmpty()) {
        offer(freshId);
        return Optional.of(new ClassicAnswer.Named(freshId));
      }
      member = member.withId(freshId);
    } else if (before != null && !before.identity().equals(member.identity())) {
      // A static member that leaves its instance id out is still the holder of it.
      return refusal(ClassicError.FENCED_INSTANCE_ID);
    }
    offeredIds.remove(member.id());
    if (before != null && before.id().equals(member.id()) && changesNothing(before, member)) {
      return Optional.of(roll.welcome(member.id(), roll.leader(), false));
    }
    var leaderBefore = roll.leader();
    if (!member.equals(before)) {
      effects.record(new ClassicEvent.Enrolled(member));
    }
    if (before != null && !before.id().equals(member.id())) {
      dismiss(before.id(), ClassicError.FENCED_INSTANCE_ID, effects);
      if (roll.phase() == Phase.STABLE
          && roll.vote().equals(roll.protocol())
          && before.topics().map(Set::copyOf).equals(member.topics().map(Set::copyOf))) {
        // An old client would assign in vain if it knew that it leads, so it is not told.
        var leader = join.canSkipAssignment() ? roll.leader() : leaderBefore;
        return Optional.of(roll.welcome(member.id(), leader, leader.equals(member.id())));
      }
    }
    unsettle(effects);
    park(joins, member.id(), replyTo, effects);
    formIfAllJoined(effects);
    return Optional.empty();
  }

  /** A stable group's leader joins again in order to assign again. */
  private boolean changesNothing(ClassicMember before, ClassicMember member) {
    return before.offers().equals(member.offers())
        && (roll.phase() == Phase.COMPLETING_REBALANCE
            || (roll.phase() == Phase.STABLE && !roll.leader().equals(member.id())));
  }

  private Optional<ClassicMember> predecessorOf(ClassicMember member) {
    return roll.find(member.id()).or(() -> roll.holderOf(member.identity().instanceId()));
  }

  private void offer(String id) {
    offeredIds.add(id);
    if (offeredIds.size() > limits.maxMembers()) {
      offeredIds.remove(offeredIds.iterator().next());
    }
  }

  private Optional<ClassicAnswer> refusalOf(ClassicCall.Sync sync) {
    var error = roll.check(sync.identity(), sync.generation());
    if (error != NONE) {
      return refusal(error);
    } else if (!sync.protocolType().orElse(roll.protocolType()).equals(roll.protocolType())
        || !sync.protocol().orElse(roll.protocol()).equals(roll.protocol())) {
      return refusal(ClassicError.INCONSISTENT_GROUP_PROTOCOL);
    } else if (roll.phase() == Phase.PREPARING_REBALANCE) {
      return refusal(ClassicError.REBALANCE_IN_PROGRESS);
    }
    long bytes = sync.assignments().values().stream().mapToLong(ByteString::size).sum();
    return bytes > limits.maxGroupBytes()
        ? refusal(ClassicError.MESSAGE_TOO_LARGE)
        : Optional.empty();
  }

  private Optional<ClassicAnswer> onSync(
      ClassicCall.Sync sync, CompletableFuture<ClassicAnswer> replyTo, Effects effects) {
    var id = sync.identity().memberId();
    unsynced.remove(id);
    if (roll.phase() == Phase.STABLE) {
      return Optional.of(synced(id));
    }
    park(syncs, id, replyTo, effects);
    if (id.equals(roll.leader())) {
      var assignments = new LinkedHashMap<>(sync.assignments());
      assignments.keySet().removeIf(member -> roll.find(member).isEmpty());
      effects.record(new ClassicEvent.Assigned(assignments));
      syncs.forEach((member, waiting) -> effects.answer(waiting, synced(member)));
      syncs.clear();
    }
    return Optional.empty();
  }

  private ClassicAnswer synced(String memberId) {
    return new ClassicAnswer.Synced(
        roll.protocolType(), roll.protocol(), roll.assignmentOf(memberId));
  }

  private ClassicError onLeave(Identity identity, Effects effects) {
    if (offeredIds.remove(identity.memberId())) {
      return NONE;
    }
    var named =
        identity.memberId().isEmpty()
            ? roll.holderOf(identity.instanceId()).map(ClassicMember::identity).orElse(identity)
            : identity;
    var error = roll.check(named);
    if (error == NONE) {
      withdraw(named.memberId(), effects);
    }
    return error;
  }

  /** A static member keeps its place until its session ends, but cannot be made the leader. */
  private void onJoinsOverdue(Effects effects) {
    for (var member : List.copyOf(roll.members())) {
      if (!joins.containsKey(member.id()) && member.identity().instanceId().isEmpty()) {
        evict(member, "it did not join again within the rebalance time-out", effects);
      }
    }
    if (!joins.isEmpty()) {
      form(effects);
    }
  }

  private void evict(ClassicMember member, String why, Effects effects) {
    effects.evicted(member, why);
    withdraw(member.id(), effects);
  }

  private void withdraw(String memberId, Effects effects) {
    dismiss(memberId, ClassicError.UNKNOWN_MEMBER_ID, effects);
    effects.record(new ClassicEvent.Withdrawn(memberId));
    unsettle(effects);
  }

  private void dismiss(String memberId, ClassicError why, Effects effects) {
    unsynced.remove(memberId);
    for (var parked : List.of(joins, syncs)) {
      var replyTo = parked.remove(memberId);
      if (replyTo != null) {
        effects.answer(replyTo, new ClassicAnswer.Verdict(why));
      }
    }
  }

  private void unsettle(Effects effects) {
    if (roll.phase() != Phase.PREPARING_REBALANCE) {
      effects.record(new ClassicEvent.Unsettled());
      syncs
          .values()
          .forEach(
              replyTo ->
                  effects.answer(
                      replyTo, new ClassicAnswer.Verdict(ClassicError.REBALANCE_IN_PROGRESS)));
      syncs.clear();
      unsynced.clear();
    }
  }

  private void formIfAllJoined(Effects effects) {
    if (roll.phase() == Phase.PREPARING_REBALANCE && joins.size() == roll.members().size()) {
      form(effects);
    }
  }

  private void form(Effects effects) {
    var leader =
        joins.containsKey(roll.leader())
            ? roll.leader()
            : joins.keySet().stream().findFirst().orElse("");
    effects.record(
        new ClassicEvent.Formed(roll.generation() + 1, roll.protocolType(), roll.vote(), leader));
    joins.forEach((id, replyTo) -> effects.answer(replyTo, roll.welcome(id, leader, false)));
    unsynced.addAll(joins.keySet());
    joins.clear();
  }

  /** A member has one call waiting at most: its client has given up on any earlier one. */
  private static void park(
      Map<String, CompletableFuture<ClassicAnswer>> parked,
      String memberId,
      CompletableFuture<ClassicAnswer> replyTo,
      Effects effects) {
    var earlier = parked.put(memberId, replyTo);
    if (earlier != null) {
      effects.answer(earlier, new ClassicAnswer.Verdict(ClassicError.REBALANCE_IN_PROGRESS));
    }
  }

  private static Optional<ClassicAnswer> refusal(ClassicError error) {
    return Optional.of(new ClassicAnswer.Verdict(error));
  }
}
