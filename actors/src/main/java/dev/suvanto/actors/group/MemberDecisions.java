package dev.suvanto.actors.group;

import dev.suvanto.actors.fault.Fault;
import java.util.List;
import java.util.Optional;

/** One round's decisions about the engine's own members. */
final class MemberDecisions {
  private final Round round;
  private boolean refreshed;

  MemberDecisions(Round round) {
    this.round = round;
  }

  /** The last life may have stored assignments that it never sent, so all are sent again. */
  void resume() {
    for (var group : round.groups()) {
      for (var member : group.state().roster().members()) {
        round.tell(new Notice.Present(member.group(), member.member()));
        group.rebalancer().inform(member.member());
      }
    }
    refresh();
  }

  void refresh() {
    if (!refreshed) {
      refreshed = true;
      for (var group : round.groups()) {
        group.rebalancer().follow(round.catalog);
        dropRestarted(group);
        round.touch(group);
      }
    }
  }

  void decide(GroupCommand.ByMember command) {
    if (command instanceof GroupCommand.Commit commit) {
      onCommit(commit);
    } else if (command instanceof GroupCommand.Join join) {
      onJoin(join);
    } else {
      onLeave((GroupCommand.Leave) command);
    }
  }

  /** Comes after the rebalancing, which takes deleted topics' partitions from their holders. */
  void finish() {
    if (refreshed) {
      round.groups().forEach(group -> dropDeletedTopics(group.state()));
    }
  }

  private void dropRestarted(Group group) {
    for (var member : List.copyOf(group.state().roster().members())) {
      if (GroupRules.restarted(member.member(), round.catalog)) {
        remove(group, member, Optional.of("its node was restarted"));
        round.tell(new Notice.Gone(member.member()));
      }
    }
  }

  private void dropDeletedTopics(GroupState group) {
    for (var topicId : group.offsets().topicIds()) {
      if (round.catalog.topic(topicId).isEmpty()) {
        round.record(new GroupEvent.TopicDropped(group.name(), topicId));
      }
    }
  }

  private void onJoin(GroupCommand.Join join) {
    var group = round.findOrCreate(join.group());
    var spec = join.spec();
    var kafka = group.state().roll().members().stream().findFirst();
    if (kafka.isPresent()) {
      var why =
          "Member '%s' cannot join group '%s': it has Kafka clients as members, such as '%s'. Stop them first; their positions are kept."
              .formatted(spec.name(), join.group(), kafka.get().name());
      round.tell(new Notice.Rejected(join.member(), new Fault(Fault.Kind.CONFLICT, why)));
      return;
    }
    if (group.state().roster().find(join.member()).isEmpty()) {
      round.record(
          new GroupEvent.Joined(
              join.group(), join.member(), spec.name(), List.copyOf(spec.topics())));
      spec.tasks()
          .ifPresent(
              tasks -> round.record(new GroupEvent.Tasked(join.group(), join.member(), tasks)));
      group.rebalancer().membersChanged();
    }
    group.rebalancer().inform(join.member());
    round.touch(group);
  }

  private void onCommit(GroupCommand.Commit commit) {
    var group = round.find(commit.group()).orElse(null);
    var fenced = commit.marks().keySet();
    if (group != null) {
      var verdict = Commits.decide(group.state(), commit);
      fenced = verdict.fenced();
      if (!verdict.positions().isEmpty()) {
        round.record(
            new GroupEvent.Committed(commit.group(), commit.sequence(), verdict.positions()));
      }
      if (!verdict.releases().isEmpty()) {
        round.record(new GroupEvent.Released(commit.group(), verdict.releases()));
        group.rebalancer().released(commit.member(), verdict.releases());
        round.touch(group);
      }
    }
    round.tell(new Notice.Stored(commit.member(), commit.sequence(), fenced));
  }

  private void onLeave(GroupCommand.Leave leave) {
    var group = round.find(leave.group()).orElse(null);
    if (group != null) {
      group
          .state()
          .roster()
          .find(leave.member())
          .ifPresent(found -> remove(group, found, leave.why()));
    }
    round.tell(new Notice.Gone(leave.member()));
  }

  private void remove(Group group, GroupEvent.Joined member, Optional<String> why) {
    if (why.isPresent()) {
      var eviction =
          new GroupStatus.Eviction(
              member.member().toString(), member.name(), round.clock.nowMs(), why.get());
      round.record(new GroupEvent.Evicted(member.group(), eviction));
    }
    round.record(new GroupEvent.Left(member.group(), member.member()));
    group.rebalancer().membersChanged();
    round.touch(group);
  }
}
