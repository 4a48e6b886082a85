package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.routing.Exchange;
import dev.suvanto.actors.routing.Reply;
import dev.suvanto.actors.routing.Retry;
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
 *
 * <p>A stay is one long request, which the exchange makes again wherever the coordinator goes. Each
 * time the member is welcomed, it repeats whatever is unanswered.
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

  private record Heard(MemberId member, Word word) implements Command {}

  private record Broken(MemberId member, Fault fault) implements Command {}

  private record Beat() implements Command {}

  private final String group;

  private final GroupService.Parts parts;
  private final Exchange<Petition, Word> exchange;
  private final Address<MemberEvent> events;
  private final MemberHandle handle;
  private final Address<Command> self;
  private final Holdings holdings = new Holdings();
  private final Outbox outbox;

  /** Lost, and not yet released by their handlers. */
  private final Set<PartitionId> lost = new LinkedHashSet<>();

  private MemberSpec spec;
  private Set<TaskId> standbys = Set.of();
  private @Nullable NodeSession session;

  /** Present during a stay in the group. */
  private @Nullable MemberId id;

  /** The leaving of an earlier stay, which its coordinator may never have heard of. */
  private GroupCommand.@Nullable Leave farewell;

  private Cancellable stay = Cancellable.NOTHING;
  private Cancellable timer = Cancellable.NOTHING;
  private boolean everAssigned;
  private boolean joinRefused;
  private boolean welcomed;
  private boolean leaving;
  private boolean leaveSent;
  private int leavingBeats;
  private boolean ended;

  MemberActor(
      String group,
      MemberSpec spec,
      GroupService.Parts parts,
      Exchange<Petition, Word> exchange,
      Address<MemberEvent> events,
      MemberHandle handle,
      Address<Command> self) {
    this.group = group;
    this.spec = spec;
    this.parts = parts;
    this.exchange = exchange;
    this.events = events;
    this.handle = handle;
    this.self = self;
    outbox = new Outbox(group, parts.settings());
  }

  @Override
  public void receive(Command command) {
    if (command instanceof Beat) {
      handle.lease.beat();
    }
    if (id != null && !handle.lease.holds()) {
      giveUp(id, "it could not reach its coordinator");
    }
    if (command instanceof Commit commit) {
      outbox.commit(commit.positions(), holdings, commit.replyTo());
    } else if (ended) {
      return;
    } else if (command instanceof Heard heard) {
      if (heard.member().equals(id)) {
        onHeard(heard.member(), heard.word());
      }
    } else if (command instanceof Broken broken) {
      if (broken.member().equals(id)) {
        fail(broken.fault());
      }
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
      parts.members().put(id, handle);
      welcomed = false;
      handle.lease.begin();
      join(id);
    }
  }

  private void join(MemberId member) {
    joinRefused = false;
    stay.cancel();
    stay =
        exchange.ask(
            journal(),
            new Petition.Attend(group, member, spec),
            Retry.FOREVER,
            new Reply<>() {
              @Override
              public void interim(Word word) {
                self.tell(new Heard(member, word));
              }

              @Override
              public void last(Word word) {
                interim(word);
              }

              @Override
              public void failed(Fault fault) {
                self.tell(new Broken(member, fault));
              }
            });
  }

  private void onRelease(PartitionId partition) {
    if (!lost.remove(partition)) {
      holdings.release(partition).ifPresent(epoch -> outbox.release(partition, epoch));
    }
  }

  private void onHeard(MemberId member, Word word) {
    if (word instanceof Word.Alive alive) {
      handle.lease.confirmed(alive.sentMs());
    } else if (word instanceof Word.Stored stored) {
      outbox.stored(stored);
    } else if (word instanceof Word.Assigned assigned) {
      var change = holdings.follow(assigned.grants());
      handle.holds(member, holdings.epochs());
      onAssignment(change);
      onStandbys(assigned.standbys());
    } else if (word instanceof Word.Refused refused) {
      onRefused(refused.step(), refused.fault());
    } else if (word instanceof Word.Welcome) {
      onWelcome(member);
    } else {
      loseAll("its coordinator took it for dead");
    }
  }

  private void onWelcome(MemberId member) {
    welcomed = true;
    if (farewell != null) {
      submit(farewell);
      farewell = null;
    }
    outbox.inFlight().ifPresent(this::submit);
    if (leaveSent) {
      submit(new GroupCommand.Leave(group, member, Optional.empty()));
    } else {
      sendHeartbeat(member);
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

  private void onStandbys(Set<TaskId> tasks) {
    if (!tasks.equals(standbys)) {
      standbys = tasks;
      announce(new MemberEvent.Standby(tasks));
    }
  }

  private void onRefused(Word.Step step, Fault fault) {
    boolean full = fault.kind() == Fault.Kind.DISK_FULL;
    // A member that has run sits out a full disk. One that cannot even begin says so.
    if (full && (leaving || !everAssigned)) {
      fail(fault);
    } else if (step == Word.Step.COMMIT) {
      outbox.refused(fault);
    } else if (step == Word.Step.JOIN) {
      joinRefused = true;
    }
  }

  private void onBeat() {
    awaitBeat();
    outbox.beat().ifPresent(this::submit);
    var settings = parts.settings();
    if (leaving && settings.spans(leavingBeats++, settings.commitTimeout())) {
      fail(outbox.timedOut());
    } else if (id != null && !leaveSent) {
      var member = id;
      var trouble = holdings.beat(handle::activityIn, spec.deadline(), settings);
      if (trouble.isPresent()) {
        // The handlers hear of it before anyone else can be given their partitions.
        submit(giveUp(member, trouble.get()));
      } else if (joinRefused) {
        join(member);
      } else {
        sendHeartbeat(member);
      }
    } else if (id != null) {
      submit(new GroupCommand.Leave(group, id, Optional.empty()));
    }
  }

  private void sendHeartbeat(MemberId member) {
    exchange.tell(
        journal(),
        new Petition.Heartbeat(group, member, handle.lease.nowMs(), handle.activities()));
  }

  /** Ends the stay unasked. The next one, which waits for the handlers, tells the coordinator. */
  private GroupCommand.Leave giveUp(MemberId member, String why) {
    outbox.rest(member).ifPresent(this::submit);
    var leave = new GroupCommand.Leave(group, member, Optional.of(why));
    if (welcomed) {
      farewell = leave;
    }
    loseAll(why);
    return leave;
  }

  private void endStay() {
    stay.cancel();
    if (id != null) {
      parts.members().remove(id);
      id = null;
    }
  }

  private void loseAll(String why) {
    endStay();
    var inUse = holdings.clear();
    lost.addAll(inUse);
    spec.tasks().ifPresent(tasks -> rememberCopies(tasks, inUse));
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

  /** The next stay asks for the tasks whose state is still here. */
  private void rememberCopies(TaskSpec tasks, Set<PartitionId> held) {
    var warm = new LinkedHashSet<>(standbys);
    held.forEach(partition -> warm.add(tasks.taskOf(partition)));
    if (!warm.isEmpty()) {
      spec = spec.warmedBy(warm);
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
      endStay();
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

  private void submit(GroupCommand.ByMember command) {
    exchange.tell(journal(), new Petition.Submit(command));
  }

  private PartitionId journal() {
    return parts.journal(GroupService.indexOf(group));
  }

  private void awaitBeat() {
    timer =
        parts.stage().clock().schedule(parts.settings().heartbeat(), () -> self.tell(new Beat()));
  }
}
