package dev.suvanto.actors.group;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.journal.Machine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** The groups of one journal partition, and who decides what about them. */
final class GroupMachine implements Machine<GroupCommand, GroupEvent, List<Notice>> {
  private final GroupRules rules;
  private final Map<String, Group> groups = new LinkedHashMap<>();
  private boolean recovered;
  private boolean resumed;

  GroupMachine(GroupRules rules) {
    this.rules = rules;
  }

  @Override
  public List<Notice> decide(List<GroupCommand> commands, Consumer<GroupEvent> record) {
    if (!recovered) {
      recovered = true;
      groups.values().forEach(group -> group.state().timeline().forgetProgress());
    }
    var round = new Round(rules, groups, record);
    var members = new MemberDecisions(round);
    var classics = new ClassicDecisions(round, rules.limits());
    if (!resumed && !commands.stream().allMatch(rules::onlyReads)) {
      resumed = true;
      members.resume();
      classics.resume();
      new StagingDecisions(round).resume();
    }
    for (var command : commands) {
      if (command instanceof GroupCommand.ByMember sent) {
        members.decide(sent);
      } else if (command instanceof GroupCommand.Request request) {
        onRequest(round, classics, request);
      } else if (command instanceof GroupCommand.Call call) {
        classics.decide(call);
      } else if (command instanceof GroupCommand.Expire expire) {
        classics.decide(expire);
      } else if (command instanceof GroupCommand.Abandon abandon) {
        new StagingDecisions(round).abandon(abandon.staging());
      } else if (command instanceof GroupCommand.Survey) {
        new StagingDecisions(round).survey();
      } else {
        members.refresh();
      }
    }
    classics.finish();
    var notices = round.finish();
    members.finish();
    return notices;
  }

  @Override
  public void apply(GroupEvent event) {
    if (event instanceof GroupEvent.Created created) {
      groups.put(
          created.group(),
          new Group(new GroupState(created, rules.clock()::nowMs), rules.limits()));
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

  /** A decision throws its refusal before it records anything. */
  private static void onRequest(
      Round round, ClassicDecisions classics, GroupCommand.Request request) {
    try {
      round.tell(new Notice.Answer(request.replyTo(), answer(round, classics, request.petition())));
    } catch (Fault refusal) {
      round.tell(new Notice.Denial(request.replyTo(), refusal));
    }
  }

  private static Word answer(Round round, ClassicDecisions classics, Petition petition) {
    if (petition instanceof Petition.Reading reading) {
      return new AdminDecisions(round).read(reading);
    } else if (petition instanceof Petition.ClassicCommit commit) {
      return new Word.Classic(new ClassicAnswer.Verdict(classics.commit(commit)));
    } else if (petition instanceof Petition.Forget forget) {
      return new Word.Forgot(classics.forget(forget));
    } else if (petition instanceof Petition.Stage stage) {
      new StagingDecisions(round).stage(stage);
    } else if (petition instanceof Petition.Settle settle) {
      new StagingDecisions(round).settle(settle.verdict());
    } else if (petition instanceof Petition.Reset reset) {
      new AdminDecisions(round).reset(reset.group(), reset.positions());
    } else {
      new AdminDecisions(round).delete(((Petition.Delete) petition).group());
    }
    return new Word.Done();
  }
}
