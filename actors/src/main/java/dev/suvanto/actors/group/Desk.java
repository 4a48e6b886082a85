package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Coordinator;
import dev.suvanto.actors.journal.Outcome;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The front of one coordinator. It passes commands in and decisions out, and keeps the heartbeats,
 * so that a slow disk never looks like a dead member. Its timer runs only while it has members.
 */
final class Desk implements Actor<Desk.Command> {
  sealed interface Command {}

  record Enter(GroupCommand.Join join, Sessions.Session session) implements Command {}

  record Submit(GroupCommand command) implements Command {}

  record Heartbeat(MemberId member, Address<Word> replyTo) implements Command {}

  /** Asks what each of these rows' holders is doing. */
  record Inspect(List<GroupView.Row> rows, CompletableFuture<List<PartitionActivity>> replyTo)
      implements Command {}

  /** Lets the write in flight finish. All later requests are refused. */
  record Close(CompletableFuture<Void> replyTo) implements Command {}

  private record Started(NodeSession session) implements Command {}

  private record StartFailed(Fault fault) implements Command {}

  private record Answered(Outcome<GroupCommand, List<Notice>> outcome) implements Command {}

  /** Queues behind the last outcomes, so that none is left in the mailbox as a dead letter. */
  private record Closed(CompletableFuture<Void> replyTo) implements Command {}

  private record Beat() implements Command {}

  private final GroupService.Parts parts;
  private final int index;
  private final Address<Command> self;
  private final Sessions sessions;
  private final List<GroupCommand> early = new ArrayList<>();
  private @Nullable Ref<GroupCommand> coordinator;
  private @Nullable Fault unusable;
  private @Nullable Cancellable timer;
  private Cancellable watch = Cancellable.NOTHING;

  /** Whether a round has failed, so that members may have missed what it stored. */
  private boolean inDoubt;

  Desk(GroupService.Parts parts, int index, Address<Command> self) {
    this.parts = parts;
    this.index = index;
    this.self = self;
    sessions = new Sessions(parts.settings());
    parts
        .catalog()
        .started()
        .whenComplete(
            (session, failure) ->
                self.tell(
                    failure == null ? new Started(session) : new StartFailed(Fault.of(failure))));
  }

  @Override
  public void receive(Command command) {
    if (command instanceof Submit submit) {
      submit(submit.command());
    } else if (command instanceof Answered answered) {
      onAnswered(answered.outcome());
    } else if (command instanceof Heartbeat beat) {
      onHeartbeat(beat.member(), beat.replyTo());
    } else if (command instanceof Enter enter) {
      // A join behind its member's eviction would store a member that nobody watches.
      if (sessions.open(enter.join().member(), enter.session())) {
        submit(enter.join());
      }
    } else if (command instanceof Close close) {
      onClose(close.replyTo());
    } else if (command instanceof Closed closed) {
      closed.replyTo().complete(null);
    } else if (command instanceof Inspect inspect) {
      inspect.replyTo().complete(inspect.rows().stream().map(this::activityIn).toList());
    } else if (command instanceof Started started) {
      onStarted(started.session());
    } else if (command instanceof StartFailed failed) {
      unusable = failed.fault();
      submitEarly();
    } else {
      onBeat();
    }
    if (timer == null && !sessions.isEmpty()) {
      timer =
          parts.stage().clock().schedule(parts.settings().heartbeat(), () -> self.tell(new Beat()));
    }
  }

  @Override
  public void stopped() {
    watch.cancel();
    if (timer != null) {
      timer.cancel();
    }
  }

  private void onHeartbeat(MemberId member, Address<Word> replyTo) {
    replyTo.tell(
        unusable == null && sessions.heard(member)
            ? new Word.Alive(member)
            : new Word.Decided(member, new Notice.Gone(member)));
  }

  private void onClose(CompletableFuture<Void> replyTo) {
    unusable = new Fault(Fault.Kind.CLOSED, "The engine is closed.");
    watch.cancel();
    submitEarly();
    if (coordinator == null) {
      self.tell(new Closed(replyTo));
    } else {
      coordinator.stop().thenRun(() -> self.tell(new Closed(replyTo)));
      coordinator = null;
    }
  }

  private void onStarted(NodeSession session) {
    if (unusable != null) {
      return;
    }
    var catalog = parts.catalog();
    var journal =
        catalog.state().existingTopic(GroupService.INTERNAL_TOPIC.name()).partition(index);
    coordinator =
        parts
            .coordinators()
            .spawn(
                new Coordinator<>(
                    new GroupRules(session, catalog::state, parts.stage().clock()),
                    parts.partitions(),
                    journal,
                    parts.journalSettings(),
                    outcome -> self.tell(new Answered(outcome))));
    // This goes first, so that not even a description shows members from before a restart.
    submit(new GroupCommand.Refresh());
    submitEarly();
    watch = catalog.watch(state -> self.tell(new Submit(new GroupCommand.Refresh())));
  }

  private void submitEarly() {
    early.forEach(this::submit);
    early.clear();
  }

  private void submit(GroupCommand command) {
    if (command instanceof GroupCommand.Leave leave) {
      sessions.leaving(leave);
    }
    if (coordinator != null) {
      coordinator.tell(command);
    } else if (unusable != null) {
      refuse(command, unusable);
    } else {
      early.add(command);
    }
  }

  private void onBeat() {
    timer = null;
    sessions.beat(inDoubt).forEach(this::submit);
    if (inDoubt) {
      inDoubt = false;
      submit(new GroupCommand.Refresh());
    }
  }

  private void onAnswered(Outcome<GroupCommand, List<Notice>> outcome) {
    if (outcome instanceof Outcome.Decided<GroupCommand, List<Notice>> decided) {
      decided.result().forEach(this::announce);
    } else if (outcome instanceof Outcome.Failed<GroupCommand, List<Notice>> failed) {
      inDoubt = true;
      failed.commands().forEach(command -> refuse(command, failed.fault()));
    }
  }

  private void announce(Notice notice) {
    if (notice instanceof Notice.Assignment assignment) {
      tell(new Word.Decided(assignment.member(), notice));
    } else if (notice instanceof Notice.Stored stored) {
      tell(new Word.Decided(stored.member(), notice));
    } else if (notice instanceof Notice.Gone gone) {
      tell(new Word.Decided(gone.member(), notice));
      sessions.close(gone.member());
    } else if (notice instanceof Notice.Answer<?> answer) {
      answer.deliver();
    } else if (notice instanceof Notice.Denial denial) {
      denial.replyTo().completeExceptionally(denial.fault());
    }
  }

  private void refuse(GroupCommand command, Fault fault) {
    if (command instanceof GroupCommand.ByAdmin admin) {
      admin.replyTo().completeExceptionally(fault);
    } else if (command instanceof GroupCommand.ByMember sent) {
      tell(new Word.Refused(sent.member(), sent, fault));
      if (MemberActor.isFinal(fault)) {
        sessions.close(sent.member());
      }
    }
  }

  private void tell(Word word) {
    sessions.find(word.member()).ifPresent(session -> session.replyTo.tell(word));
  }

  private PartitionActivity activityIn(GroupView.Row row) {
    return row.holder()
        .flatMap(holder -> sessions.find(holder.id()))
        .map(session -> session.activity.apply(row.partition()))
        .orElse(PartitionActivity.IDLE);
  }
}
