package dev.suvanto.actors.group;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.ClassicCall;
import dev.suvanto.actors.group.classic.Vigil;
import dev.suvanto.actors.journal.Coordinator;
import dev.suvanto.actors.journal.Outcome;
import dev.suvanto.actors.journal.Term;
import dev.suvanto.actors.routing.Reply;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Ref;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The front of one coordinator, for one {@link Term}. It passes commands in and decisions out, and
 * keeps the heartbeats, so that a slow disk never looks like a dead member. Its timer runs only
 * while it has members or staged positions.
 *
 * <p>A heartbeat is confirmed only once the barrier has shown that the term still lasted when it
 * came. Otherwise a desk that was cut off, and replaced, would keep its members working.
 */
final class Desk implements Actor<Desk.Command> {
  sealed interface Command {}

  record Ask(Petition petition, Reply<Word> reply) implements Command {}

  /** The catalog has changed. */
  record Refresh() implements Command {}

  /** Sends the members away, and lets the write in flight finish. No request follows. */
  record Close(Fault why, CompletableFuture<Void> replyTo) implements Command {}

  private record Confirmed(MemberId member, long sentMs) implements Command {}

  private record Answered(Outcome<GroupCommand, List<Notice>> outcome) implements Command {}

  /** Queues behind the last outcomes, so that none is left in the mailbox as a dead letter. */
  private record Closed(CompletableFuture<Void> replyTo) implements Command {}

  private record Sweep(GroupCommand command) implements Command {}

  private record Beat() implements Command {}

  private final GroupService.Parts parts;
  private final Term term;
  private final Address<Command> self;
  private final Sessions sessions;
  private final Ref<GroupCommand> coordinator;
  private final Sweeper sweeper;
  private final Vigil vigil;
  private @Nullable Fault closedBy;
  private @Nullable Cancellable timer;

  /** Whether a round has failed, so that members may have missed what it stored. */
  private boolean inDoubt;

  Desk(GroupService.Parts parts, Term term, Address<Command> self) {
    this.parts = parts;
    this.term = term;
    this.self = self;
    sessions = new Sessions(parts.settings());
    vigil = new Vigil(parts.settings().heartbeat());
    coordinator =
        parts
            .coordinators()
            .spawn(
                new Coordinator<>(
                    new GroupRules(
                        parts.catalog()::state, parts.stage().clock(), parts.settings().kafka()),
                    parts.journals(),
                    term.journal(),
                    term::lasts,
                    parts.journalSettings(),
                    outcome -> self.tell(new Answered(outcome))));
    sweeper = new Sweeper(parts.transactions()::get, command -> self.tell(new Sweep(command)));
    // This goes first, so that the stored members' sessions start now.
    coordinator.tell(new GroupCommand.Refresh());
  }

  @Override
  public void receive(Command command) {
    if (command instanceof Answered answered) {
      onAnswered(answered.outcome());
    } else if (command instanceof Closed closed) {
      closed.replyTo().complete(null);
    } else if (closedBy != null) {
      return;
    } else if (command instanceof Ask ask) {
      onAsk(ask.petition(), ask.reply());
    } else if (command instanceof Confirmed confirmed) {
      if (term.lasts() && sessions.stays(confirmed.member())) {
        tell(confirmed.member(), new Word.Alive(confirmed.sentMs()));
      }
    } else if (command instanceof Close close) {
      onClose(close.why(), close.replyTo());
    } else if (command instanceof Sweep sweep) {
      submit(sweep.command());
    } else if (command instanceof Refresh) {
      coordinator.tell(new GroupCommand.Refresh());
    } else {
      onBeat();
    }
    if (timer == null
        && closedBy == null
        && (!sessions.isEmpty() || !vigil.isEmpty() || sweeper.isDue())) {
      timer =
          parts.stage().clock().schedule(parts.settings().heartbeat(), () -> self.tell(new Beat()));
    }
  }

  @Override
  public void stopped() {
    if (timer != null) {
      timer.cancel();
    }
  }

  private void onAsk(Petition petition, Reply<Word> reply) {
    if (petition instanceof Petition.Submit submit) {
      submit(submit.command());
    } else if (petition instanceof Petition.Heartbeat beat) {
      onHeartbeat(beat);
    } else if (petition instanceof Petition.Attend attend) {
      sessions.open(attend.group(), attend.member()).reply = reply;
      reply.interim(new Word.Welcome());
      // A join behind its member's eviction would store a member that nobody watches.
      if (sessions.stays(attend.member())) {
        submit(new GroupCommand.Join(attend.group(), attend.member(), attend.spec()));
      }
    } else if (petition instanceof Petition.Classic classic) {
      onClassic(classic, reply);
    } else {
      if (petition instanceof Petition.ClassicCommit commit) {
        var unused = vigil.heard(commit.group(), commit.identity(), commit.generation());
      }
      submit(new GroupCommand.Request(petition, answering(reply, this::completed)));
    }
  }

  private void onClassic(Petition.Classic petition, Reply<Word> reply) {
    var call = petition.call();
    if (call instanceof ClassicCall.Heartbeat beat) {
      var verdict = vigil.heard(petition.group(), beat.identity(), beat.generation());
      if (verdict.isPresent()) {
        reply.last(new Word.Classic(new ClassicAnswer.Verdict(verdict.get())));
        return;
      }
    }
    var freshId =
        call instanceof ClassicCall.Join join ? join.member().name() + "-" + newUuid() : "";
    CompletableFuture<ClassicAnswer> replyTo = answering(reply, Word.Classic::new);
    vigil.await(petition.group(), call, freshId, replyTo);
    submit(new GroupCommand.Call(petition, freshId, replyTo));
  }

  private UUID newUuid() {
    var random = parts.stage().random();
    return new UUID(random.nextLong(), random.nextLong());
  }

  /** The future is completed by this actor, which is where {@code word} then runs. */
  private static <T> CompletableFuture<T> answering(Reply<Word> reply, Function<T, Word> word) {
    var result = new CompletableFuture<T>();
    var unused =
        result.whenComplete(
            (value, failure) -> {
              if (failure == null) {
                reply.last(word.apply(value));
              } else {
                reply.failed(Fault.of(failure));
              }
            });
    return result;
  }

  private void onHeartbeat(Petition.Heartbeat beat) {
    var member = beat.member();
    if (sessions.heard(member, beat.activities())) {
      var confirmed = new Confirmed(member, beat.sentMs());
      parts.barrier().pass().thenRun(() -> self.tell(confirmed));
    } else {
      tell(member, new Word.Gone());
    }
  }

  private void onClose(Fault why, CompletableFuture<Void> replyTo) {
    closedBy = why;
    stopped();
    sessions.closeAll().forEach(session -> session.reply.failed(why));
    vigil.failUnanswered(why);
    coordinator.stop().thenRun(() -> self.tell(new Closed(replyTo)));
  }

  private void submit(GroupCommand command) {
    if (command instanceof GroupCommand.Leave leave) {
      sessions.leaving(leave);
    }
    coordinator.tell(command);
  }

  private void onBeat() {
    timer = null;
    sessions.beat(inDoubt).forEach(this::submit);
    sweeper.beat();
    vigil.beat((group, timeout) -> submit(new GroupCommand.Expire(group, timeout)));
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
      if (failed.fault().kind() != Fault.Kind.DAMAGED) {
        sweeper.wake();
      }
      var fault =
          closedBy != null && failed.fault().kind() == Fault.Kind.CLOSED
              ? closedBy
              : failed.fault();
      failed.commands().forEach(command -> refuse(command, fault));
      vigil.failUnanswered(fault);
    }
  }

  private void announce(Notice notice) {
    if (notice instanceof Notice.Assignment assignment) {
      tell(assignment.member(), new Word.Assigned(assignment.grants(), assignment.standbys()));
    } else if (notice instanceof Notice.Stored stored) {
      tell(stored.member(), new Word.Stored(stored.sequence(), stored.fenced()));
    } else if (notice instanceof Notice.Present present) {
      sessions.open(present.group(), present.member());
    } else if (notice instanceof Notice.Gone gone) {
      sessions.close(gone.member()).ifPresent(session -> session.reply.last(new Word.Gone()));
    } else if (notice instanceof Notice.Rejected rejected) {
      sessions.close(rejected.member()).ifPresent(session -> session.reply.failed(rejected.why()));
    } else if (notice instanceof Notice.Stands stands) {
      vigil.follow(stands.group(), stands.standing());
    } else if (notice instanceof Notice.Replied replied) {
      replied.replyTo().complete(replied.answer());
    } else if (notice instanceof Notice.Undecided) {
      sweeper.wake();
    } else if (notice instanceof Notice.Surveyed surveyed) {
      sweeper.surveyed(surveyed.stagings());
    } else if (notice instanceof Notice.Answer answer) {
      answer.replyTo().complete(answer.word());
    } else if (notice instanceof Notice.Denial denial) {
      denial.replyTo().completeExceptionally(denial.fault());
    }
  }

  private void refuse(GroupCommand command, Fault fault) {
    if (command instanceof GroupCommand.Request request) {
      request.replyTo().completeExceptionally(fault);
    } else if (command instanceof GroupCommand.Call call) {
      call.replyTo().completeExceptionally(fault);
    } else if (command instanceof GroupCommand.ByMember sent) {
      if (fault.kind() == Fault.Kind.DAMAGED || fault.kind() == Fault.Kind.CLOSED) {
        sessions.close(sent.member()).ifPresent(session -> session.reply.failed(fault));
      } else {
        tell(sent.member(), new Word.Refused(stepOf(sent), fault));
      }
    }
  }

  private static Word.Step stepOf(GroupCommand.ByMember command) {
    if (command instanceof GroupCommand.Join) {
      return Word.Step.JOIN;
    }
    return command instanceof GroupCommand.Commit ? Word.Step.COMMIT : Word.Step.LEAVE;
  }

  private void tell(MemberId member, Word word) {
    sessions.find(member).ifPresent(session -> session.reply.interim(word));
  }

  /** Adds to a description what has been heard of the members. */
  private Word completed(Word word) {
    if (!(word instanceof Word.Described bare)) {
      return word;
    }
    var view = bare.view();
    return new Word.Described(
        view,
        view.rows().stream().map(row -> activityIn(view.name(), row)).toList(),
        vigil.awaited(view.name()));
  }

  private PartitionActivity activityIn(String group, GroupView.Row row) {
    var session = row.holder().flatMap(GroupView.Holder::stay).flatMap(sessions::find);
    long nowMs = parts.stage().clock().nowMs();
    return session
        .flatMap(sessions::silence)
        .or(() -> row.holder().flatMap(holder -> vigil.silence(group, holder.id())))
        .map(
            silence ->
                new PartitionActivity(
                    PartitionActivity.Kind.SILENT,
                    PartitionActivity.NO_OFFSET,
                    nowMs - silence.toMillis()))
        .or(() -> session.map(heard -> heard.activities.get(row.partition())))
        .orElse(PartitionActivity.IDLE);
  }
}
