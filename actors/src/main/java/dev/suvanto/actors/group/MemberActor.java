package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A member's side of the protocol. It runs on the engine's threads, apart from the handlers, so it
 * can report one that hangs. A member that loses its place joins again, under a new id, once its
 * handlers have let go of everything.
 */
final class MemberActor implements Actor<MemberActor.Command> {
  sealed interface Command {}

  record Commit(Map<PartitionId, LogPosition> positions, CompletableFuture<Void> replyTo)
      implements Command {}

  record Release(List<PartitionId> partitions) implements Command {}

  record Leave() implements Command {}

  record Abandon() implements Command {}

  record Started(NodeSession session) implements Command {}

  record Fail(Fault fault) implements Command {}

  private record Heard(Word word) implements Command {}

  private record Beat() implements Command {}

  private final String group;
  private final MemberSpec spec;
  private final GroupService.Parts parts;
  private final Address<Desk.Command> desk;
  private final Address<MemberEvent> events;
  private final MemberHandle handle;
  private final Address<Command> self;
  private final Address<Word> words;
  private final Holdings holdings = new Holdings();
  private final Outbox outbox;

  /** Lost, and not yet released by their handlers. */
  private final Set<PartitionId> lost = new LinkedHashSet<>();

  private @Nullable NodeSession session;

  /** Present during a stay in the group. */
  private @Nullable MemberId id;

  private Cancellable timer = Cancellable.NOTHING;
  private boolean everAssigned;
  private boolean joinRefused;
  private int unansweredBeats;
  private boolean leaving;
  private boolean leaveSent;
  private int leavingBeats;
  private boolean ended;

  MemberActor(
      String group,
      MemberSpec spec,
      GroupService.Parts parts,
      Address<Desk.Command> desk,
      Address<MemberEvent> events,
      MemberHandle handle,
      Address<Command> self) {
    this.group = group;
    this.spec = spec;
    this.parts = parts;
    this.desk = desk;
    this.events = events;
    this.handle = handle;
    this.self = self;
    words = word -> self.tell(new Heard(word));
    outbox = new Outbox(group, parts.settings());
  }

  @Override
  public void receive(Command command) {
    if (command instanceof Commit commit) {
      outbox.commit(commit.positions(), holdings, commit.replyTo());
    } else if (ended) {
      return;
    } else if (command instanceof Heard heard) {
      onHeard(heard.word());
    } else if (command instanceof Release release) {
      release.partitions().forEach(this::onRelease);
    } else if (command instanceof Beat) {
      onBeat();
    } else if (command instanceof Started started) {
      session = started.session();
      awaitBeat();
    } else if (command instanceof Leave) {
      leaving = true;
    } else if (command instanceof Fail fail) {
      fail(fail.fault());
    } else {
      end(null);
    }
    if (!ended) {
      proceed();
    }
  }

  @Override
  public void stopped() {
    end(new Fault(Fault.Kind.CLOSED, "The engine is closed."));
  }

  /** Sends whatever is due. */
  private void proceed() {
    if (id != null) {
      outbox.next(id).ifPresent(this::submit);
      if (leaving && !leaveSent && outbox.isEmpty()) {
        leaveSent = true;
        submit(new GroupCommand.Leave(group, id, Optional.empty()));
      }
    } else if (leaving) {
      end(null);
    } else if (session != null && lost.isEmpty()) {
      id = parts.newMemberId(session);
      unansweredBeats = 0;
      join(id);
    }
  }

  private void join(MemberId member) {
    joinRefused = false;
    var stay = new Sessions.Session(group, words, handle::activityIn);
    desk.tell(new Desk.Enter(new GroupCommand.Join(group, member, spec), stay));
  }

  private void onRelease(PartitionId partition) {
    if (!lost.remove(partition)) {
      holdings.release(partition).ifPresent(epoch -> outbox.release(partition, epoch));
    }
  }

  private void onHeard(Word word) {
    if (!word.member().equals(id)) {
      return;
    }
    if (word instanceof Word.Alive) {
      unansweredBeats = 0;
    } else if (word instanceof Word.Refused refused) {
      onRefused(refused.command(), refused.fault());
    } else if (word instanceof Word.Decided decided) {
      onDecided(decided.notice());
    }
  }

  private void onDecided(Notice notice) {
    if (notice instanceof Notice.Stored stored) {
      outbox.stored(stored);
    } else if (notice instanceof Notice.Assignment assignment) {
      onAssignment(holdings.follow(assignment.grants()));
    } else {
      loseAll("its coordinator took it for dead");
    }
  }

  private void onAssignment(Holdings.Change change) {
    change.unwanted().forEach(this::onRelease);
    if (!change.lost().isEmpty()) {
      lost.addAll(change.lost());
      announce(new MemberEvent.Lost(change.lost(), "the topic was deleted"));
    }
    if (!everAssigned || !change.assigned().isEmpty()) {
      everAssigned = true;
      announce(new MemberEvent.Assigned(change.assigned()));
    }
    if (!change.revoked().isEmpty()) {
      announce(new MemberEvent.Revoke(change.revoked()));
    }
  }

  private void onRefused(GroupCommand.ByMember command, Fault fault) {
    boolean full = fault.kind() == Fault.Kind.DISK_FULL;
    // A member that has run sits out a full disk. One that cannot even begin says so.
    if (isFinal(fault) || (full && (leaving || !everAssigned))) {
      fail(fault);
    } else if (command instanceof GroupCommand.Commit) {
      outbox.refused(fault);
    } else if (command instanceof GroupCommand.Join) {
      joinRefused = true;
    }
  }

  /** Whether asking again cannot help. */
  static boolean isFinal(Fault fault) {
    return fault.kind() == Fault.Kind.DAMAGED || fault.kind() == Fault.Kind.CLOSED;
  }

  private void onBeat() {
    awaitBeat();
    outbox.beat();
    var settings = parts.settings();
    if (leaving && settings.spans(leavingBeats++, settings.commitTimeout())) {
      fail(outbox.timedOut());
    } else if (id != null && !leaveSent) {
      var member = id;
      var trouble =
          settings.spans(unansweredBeats++, settings.lease())
              ? Optional.of("it could not reach its coordinator")
              : holdings.beat(handle::activityIn, spec.deadline(), settings);
      if (trouble.isPresent()) {
        outbox.rest(member).ifPresent(this::submit);
        // The handlers hear of it before anyone else can be given their partitions.
        loseAll(trouble.get());
        submit(new GroupCommand.Leave(group, member, trouble));
        return;
      }
      desk.tell(new Desk.Heartbeat(member, words));
      if (joinRefused) {
        join(member);
      }
    }
  }

  private void loseAll(String why) {
    id = null;
    var inUse = holdings.clear();
    lost.addAll(inUse);
    if (!inUse.isEmpty()) {
      announce(new MemberEvent.Lost(inUse, why));
    }
    var doubt =
        new Fault(
            Fault.Kind.OUTCOME_UNKNOWN,
            "A member of group '%s' lost its place while it was committing: %s."
                .formatted(group, why));
    if (leaving && !outbox.isEmpty()) {
      end(doubt);
    } else {
      outbox.clear(doubt);
    }
  }

  private void fail(Fault fault) {
    announce(new MemberEvent.Failed(fault));
    if (id != null && !leaveSent) {
      submit(new GroupCommand.Leave(group, id, Optional.empty()));
    }
    end(fault);
  }

  private void end(@Nullable Fault fault) {
    if (!ended) {
      ended = true;
      timer.cancel();
      holdings.clear();
      outbox.clear(
          fault != null ? fault : new Fault(Fault.Kind.OUTCOME_UNKNOWN, "The member has gone."));
      handle.ended(fault);
    }
  }

  private void announce(MemberEvent event) {
    if (!leaving) {
      events.tell(event);
    }
  }

  private void submit(GroupCommand command) {
    desk.tell(new Desk.Submit(command));
  }

  private void awaitBeat() {
    timer =
        parts.stage().clock().schedule(parts.settings().heartbeat(), () -> self.tell(new Beat()));
  }
}
