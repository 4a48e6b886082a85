package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.GroupCommand.Commit;
import dev.suvanto.actors.group.GroupCommand.Delete;
import dev.suvanto.actors.group.GroupCommand.Describe;
import dev.suvanto.actors.group.GroupCommand.Join;
import dev.suvanto.actors.group.GroupCommand.Leave;
import dev.suvanto.actors.group.GroupCommand.ListGroups;
import dev.suvanto.actors.group.GroupCommand.Refresh;
import dev.suvanto.actors.group.GroupCommand.Reset;
import dev.suvanto.actors.journal.Machine;
import dev.suvanto.actors.partition.LogPosition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The groups of one journal partition, and the decisions about them. */
final class GroupMachine implements Machine<GroupCommand, GroupEvent, List<Notice>> {
  private record Group(GroupState state, Rebalancer rebalancer) {}

  private final GroupRules rules;
  private final Map<String, Group> groups = new LinkedHashMap<>();
  private boolean resumed;

  GroupMachine(GroupRules rules) {
    this.rules = rules;
  }

  @Override
  public List<Notice> decide(List<GroupCommand> commands, Consumer<GroupEvent> record) {
    var round = new Round(record);
    if (!resumed && !commands.stream().allMatch(rules::onlyReads)) {
      resumed = true;
      round.resume();
    }
    commands.forEach(round::decide);
    return round.finish();
  }

  @Override
  public void apply(GroupEvent event) {
    if (event instanceof GroupEvent.Created created) {
      var state = new GroupState(created);
      groups.put(created.group(), new Group(state, new Rebalancer(state)));
    } else if (event instanceof GroupEvent.Deleted) {
      groups.remove(event.group());
    } else {
      Objects.requireNonNull(groups.get(event.group()), event.group()).state().apply(event);
    }
  }

  @Override
  public List<GroupEvent> summary() {
    var events = new ArrayList<GroupEvent>();
    groups.values().forEach(group -> group.state().summarize(events));
    return events;
  }

  /** Each group that a round touches is rebalanced once, at its end. */
  private final class Round {
    private final Consumer<GroupEvent> record;
    private final CatalogState catalog = rules.catalog().get();
    private final Set<String> touched = new LinkedHashSet<>();
    private final List<Notice> answers = new ArrayList<>();
    private boolean refreshed;

    Round(Consumer<GroupEvent> record) {
      this.record = record;
    }

    /** The last life may have stored assignments that it never sent, so all are sent again. */
    void resume() {
      for (var group : groups.values()) {
        for (var member : group.state().roster().members()) {
          answers.add(new Notice.Present(member.group(), member.member()));
          group.rebalancer().inform(member.member());
        }
      }
      refresh();
    }

    void decide(GroupCommand command) {
      if (command instanceof Commit commit) {
        onCommit(commit);
      } else if (command instanceof Join join) {
        onJoin(join);
      } else if (command instanceof Leave leave) {
        onLeave(leave);
      } else if (command instanceof Refresh) {
        refresh();
      } else if (command instanceof Reset reset) {
        answers.add(onReset(reset));
      } else if (command instanceof Delete delete) {
        answers.add(onDelete(delete));
      } else if (command instanceof Describe describe) {
        answers.add(onDescribe(describe));
      } else {
        var replyTo = ((ListGroups) command).replyTo();
        answers.add(new Notice.Answer<>(replyTo, List.copyOf(groups.keySet())));
      }
    }

    List<Notice> finish() {
      var notices = new ArrayList<Notice>();
      for (var name : touched) {
        var group = groups.get(name);
        if (group != null) {
          notices.addAll(group.rebalancer().step(catalog, record));
          if (refreshed) {
            dropDeletedTopics(group.state());
          }
        }
      }
      notices.addAll(answers);
      return notices;
    }

    private void refresh() {
      if (!refreshed) {
        refreshed = true;
        for (var group : groups.values()) {
          group.rebalancer().follow(catalog);
          dropRestarted(group);
        }
        touched.addAll(groups.keySet());
      }
    }

    private void dropRestarted(Group group) {
      for (var member : List.copyOf(group.state().roster().members())) {
        if (GroupRules.restarted(member.member(), catalog)) {
          remove(group, member, Optional.of("its node was restarted"));
          answers.add(new Notice.Gone(member.member()));
        }
      }
    }

    private void dropDeletedTopics(GroupState group) {
      for (var topicId : group.offsets().topicIds()) {
        if (catalog.topic(topicId).isEmpty()) {
          record.accept(new GroupEvent.TopicDropped(group.name(), topicId));
        }
      }
    }

    private void onJoin(Join join) {
      var group = findOrCreate(join.group());
      if (group.state().roster().find(join.member()).isEmpty()) {
        var topics = List.copyOf(join.spec().topics());
        record.accept(
            new GroupEvent.Joined(join.group(), join.member(), join.spec().name(), topics));
        group.rebalancer().membersChanged();
      }
      group.rebalancer().inform(join.member());
      touched.add(join.group());
    }

    private void onCommit(Commit commit) {
      var group = groups.get(commit.group());
      var fenced = commit.marks().keySet();
      if (group != null) {
        var verdict = Commits.decide(group.state(), commit);
        fenced = verdict.fenced();
        if (!verdict.positions().isEmpty()) {
          record.accept(
              new GroupEvent.Committed(commit.group(), commit.sequence(), verdict.positions()));
        }
        if (!verdict.releases().isEmpty()) {
          record.accept(new GroupEvent.Released(commit.group(), verdict.releases()));
          group.rebalancer().released(commit.member(), verdict.releases());
          touched.add(commit.group());
        }
      }
      answers.add(new Notice.Stored(commit.member(), commit.sequence(), fenced));
    }

    private void onLeave(Leave leave) {
      var group = groups.get(leave.group());
      if (group != null) {
        var member = group.state().roster().find(leave.member());
        member.ifPresent(found -> remove(group, found, leave.why()));
      }
      answers.add(new Notice.Gone(leave.member()));
    }

    private void remove(Group group, GroupEvent.Joined member, Optional<String> why) {
      if (why.isPresent()) {
        var eviction =
            new GroupStatus.Eviction(
                member.member().toString(), member.name(), rules.clock().nowMs(), why.get());
        record.accept(new GroupEvent.Evicted(member.group(), eviction));
      }
      record.accept(new GroupEvent.Left(member.group(), member.member()));
      group.rebalancer().membersChanged();
      touched.add(member.group());
    }

    private Notice onReset(Reset reset) {
      var refusal = inUse(reset.group(), "reset").or(() -> badPosition(reset));
      if (refusal.isPresent()) {
        return new Notice.Denial(reset.replyTo(), refusal.get());
      }
      findOrCreate(reset.group());
      record.accept(new GroupEvent.Committed(reset.group(), 0, reset.positions()));
      return new Notice.Answer<>(reset.replyTo(), true);
    }

    private Optional<Fault> badPosition(Reset reset) {
      for (var entry : reset.positions().entrySet()) {
        var partition = entry.getKey();
        int count = catalog.topic(partition.topicId()).map(t -> t.partitions().size()).orElse(0);
        if (partition.index() < 0 || partition.index() >= count) {
          return Optional.of(
              new Fault(
                  Fault.Kind.NOT_FOUND,
                  "Group '%s' was not reset: partition %s does not exist."
                      .formatted(reset.group(), partition)));
        }
        if (entry.getValue().offset() < 0 && !entry.getValue().equals(LogPosition.OLDEST)) {
          return Optional.of(
              new Fault(
                  Fault.Kind.INVALID,
                  "Group '%s' was not reset: offset %d of %s is negative."
                      .formatted(reset.group(), entry.getValue().offset(), partition)));
        }
      }
      return Optional.empty();
    }

    private Notice onDelete(Delete delete) {
      if (!groups.containsKey(delete.group())) {
        return new Notice.Denial(delete.replyTo(), notFound(delete.group()));
      }
      var refusal = inUse(delete.group(), "deleted");
      if (refusal.isPresent()) {
        return new Notice.Denial(delete.replyTo(), refusal.get());
      }
      record.accept(new GroupEvent.Deleted(delete.group()));
      return new Notice.Answer<>(delete.replyTo(), true);
    }

    private Notice onDescribe(Describe describe) {
      var group = groups.get(describe.group());
      return group == null
          ? new Notice.Denial(describe.replyTo(), notFound(describe.group()))
          : new Notice.Answer<>(describe.replyTo(), GroupView.of(group.state(), catalog));
    }

    private Group findOrCreate(String name) {
      if (!groups.containsKey(name)) {
        record.accept(new GroupEvent.Created(name, 0));
      }
      return Objects.requireNonNull(groups.get(name));
    }

    private Optional<Fault> inUse(String name, String done) {
      return Optional.ofNullable(groups.get(name))
          .flatMap(group -> group.state().roster().members().stream().findFirst())
          .map(
              member ->
                  new Fault(
                      Fault.Kind.CONFLICT,
                      "Group '%s' was not %s: it has members, such as '%s'. Stop them first."
                          .formatted(name, done, member.name())));
    }
  }

  private static Fault notFound(String name) {
    return new Fault(
        Fault.Kind.NOT_FOUND,
        "Group '%s' does not exist. Check the name against the list of groups.".formatted(name));
  }
}
