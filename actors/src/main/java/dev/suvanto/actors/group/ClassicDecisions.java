package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.classic.Assembly;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.ClassicCall;
import dev.suvanto.actors.group.classic.ClassicError;
import dev.suvanto.actors.group.classic.ClassicEvent;
import dev.suvanto.actors.group.classic.ClassicLimits;
import dev.suvanto.actors.group.classic.ClassicMember;
import dev.suvanto.actors.group.classic.ConsumerProtocol;
import dev.suvanto.actors.group.classic.Identity;
import dev.suvanto.actors.group.classic.Phase;
import dev.suvanto.actors.group.classic.Roll;
import dev.suvanto.actors.group.classic.Standing;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One round's decisions about Kafka's clients. */
final class ClassicDecisions {
  private final Round round;
  private final ClassicLimits limits;
  private final Set<String> changed = new LinkedHashSet<>();

  ClassicDecisions(Round round, ClassicLimits limits) {
    this.round = round;
    this.limits = limits;
  }

  void resume() {
    for (var group : round.groups()) {
      if (group.state().roll().wasUsed()) {
        group.assembly().resume();
        changed.add(group.state().name());
      }
    }
  }

  void decide(GroupCommand.Call command) {
    var name = command.petition().group();
    var call = command.petition().call();
    var effects = effectsOn(name);
    var group =
        Assembly.founds(call, limits) ? round.findOrCreate(name) : round.find(name).orElse(null);
    if (call instanceof ClassicCall.Describe) {
      effects.answer(
          command.replyTo(),
          group == null
              ? new ClassicAnswer.Verdict(ClassicError.GROUP_ID_NOT_FOUND)
              : ClassicViews.describe(group.state()));
    } else if (group == null) {
      // A group that is not there answers as an empty one, and records nothing.
      new Assembly(new Roll(), limits).decide(call, command.freshId(), command.replyTo(), effects);
    } else if (call instanceof ClassicCall.Join && group.state().isNative()) {
      effects.answer(
          command.replyTo(), new ClassicAnswer.Verdict(ClassicError.INCONSISTENT_GROUP_PROTOCOL));
    } else {
      group.assembly().decide(call, command.freshId(), command.replyTo(), effects);
      if (!command.petition().onlyReads()) {
        changed.add(name);
      }
    }
  }

  void decide(GroupCommand.Expire expire) {
    round
        .find(expire.group())
        .ifPresent(group -> group.assembly().decide(expire.timeout(), effectsOn(expire.group())));
    changed.add(expire.group());
  }

  ClassicError commit(Petition.ClassicCommit commit) {
    var name = commit.group();
    var error =
        round
            .find(name)
            .map(group -> check(group.state(), commit))
            .orElse(commit.generation() < 0 ? ClassicError.NONE : ClassicError.GROUP_ID_NOT_FOUND);
    if (error != ClassicError.NONE) {
      return error;
    }
    var kept = new LinkedHashMap<>(commit.bookmarks());
    kept.values().removeIf(bookmark -> bookmark.position().offset() < 0);
    if (commit.transactor().isPresent()) {
      new StagingDecisions(round).stage(name, commit.transactor().get(), kept);
      return error;
    }
    var group = round.findOrCreate(name);
    round.record(new GroupEvent.Bookmarked(name, kept));
    remove(
        group,
        commit.bookmarks().keySet().stream().filter(each -> !kept.containsKey(each)).toList());
    return error;
  }

  ClassicGroups.Forgetting forget(Petition.Forget forget) {
    var group = round.find(forget.group()).orElse(null);
    if (group == null) {
      return new ClassicGroups.Forgetting(ClassicError.GROUP_ID_NOT_FOUND, Set.of());
    }
    var roll = group.state().roll();
    if (roll.phase() != Phase.EMPTY && !roll.protocolType().equals(ConsumerProtocol.TYPE)) {
      return new ClassicGroups.Forgetting(ClassicError.NON_EMPTY_GROUP, Set.of());
    }
    var inUse = new LinkedHashSet<String>();
    forget.partitions().forEach(partition -> inUse.add(partition.topic()));
    // A member whose subscription cannot be read may be reading anything.
    if (roll.members().stream().allMatch(member -> member.topics().isPresent())) {
      inUse.retainAll(ClassicViews.topics(group.state()));
    }
    remove(
        group, forget.partitions().stream().filter(each -> !inUse.contains(each.topic())).toList());
    return new ClassicGroups.Forgetting(ClassicError.NONE, inUse);
  }

  /** Tells the desk how each group that has changed now stands. */
  void finish() {
    for (var name : changed) {
      round.tell(
          new Notice.Stands(
              name,
              round.find(name).map(group -> group.assembly().standing()).orElse(Standing.GONE)));
    }
  }

  private void remove(Group group, List<PartitionId> partitions) {
    if (!partitions.isEmpty()) {
      round.record(new GroupEvent.Forgotten(group.state().name(), partitions));
      round.touch(group);
    }
  }

  private static ClassicError check(GroupState group, Petition.ClassicCommit commit) {
    var roll = group.roll();
    boolean transactional = commit.transactor().isPresent();
    if (group.isNative()) {
      return ClassicError.UNKNOWN_MEMBER_ID;
    }
    // Old producers cannot name a member, so their transactions count in a group that has some.
    if (commit.generation() < 0
        && (roll.phase() == Phase.EMPTY
            || (transactional && commit.identity().equals(Identity.NONE)))) {
      return ClassicError.NONE;
    }
    var error = roll.check(commit.identity(), commit.generation());
    return error == ClassicError.NONE
            && !transactional
            && roll.phase() == Phase.COMPLETING_REBALANCE
        ? ClassicError.REBALANCE_IN_PROGRESS
        : error;
  }

  private Assembly.Effects effectsOn(String group) {
    return new Assembly.Effects() {
      @Override
      public void record(ClassicEvent event) {
        round.record(new GroupEvent.Classic(group, event));
      }

      @Override
      public void evicted(ClassicMember member, String why) {
        round.record(
            new GroupEvent.Evicted(
                group,
                new GroupStatus.Eviction(member.id(), member.name(), round.clock.nowMs(), why)));
      }

      @Override
      public void answer(CompletableFuture<ClassicAnswer> replyTo, ClassicAnswer answer) {
        round.tell(new Notice.Replied(replyTo, answer));
      }
    };
  }
}
