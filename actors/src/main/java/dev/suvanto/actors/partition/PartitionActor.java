package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.actors.partition.Command.Assign;
import dev.suvanto.actors.partition.Command.CancelFetch;
import dev.suvanto.actors.partition.Command.Close;
import dev.suvanto.actors.partition.Command.FlushDue;
import dev.suvanto.actors.partition.Command.FlushFailed;
import dev.suvanto.actors.partition.Command.Flushed;
import dev.suvanto.actors.partition.Command.Invited;
import dev.suvanto.actors.partition.Command.OpenFailed;
import dev.suvanto.actors.partition.Command.Opened;
import dev.suvanto.actors.partition.Command.Quiesce;
import dev.suvanto.actors.partition.Command.Request;
import dev.suvanto.actors.partition.Command.Take;
import dev.suvanto.actors.partition.Command.Tend;
import dev.suvanto.actors.partition.Command.Unreadable;
import dev.suvanto.actors.partition.Command.UpkeepDue;
import dev.suvanto.actors.replication.Turn;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Alarm;
import dev.suvanto.actors.stage.Backoff;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.persistence.log.DamagedLogException;
import dev.suvanto.persistence.log.Log;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The only writer of one log. It opens the log and lets it take its {@link Roles}. After a failure
 * it starts again from what is on disk, in a new epoch, and after damage from nothing, if another
 * replica has the records. Its troubles are its own: no other partition notices them.
 */
final class PartitionActor implements Actor<Command> {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionActor.class);
  private static final long FIRST_BACKOFF_MS = 50;

  private final PartitionId id;
  private final Host host;
  private final LogHandle files;
  private final Ref<Command> self;
  private final Alarm reopenAlarm;
  private final Backoff backoff;
  private final Candidacy candidacy;
  private Assignment assignment;

  /** Present while the log is open. */
  private @Nullable Roles roles;

  /** Why requests are turned away, between one failed try to open the log and the next. */
  private @Nullable Fault refusal;

  /** Present from when the log is found damaged until it is given up, or turns out the only one. */
  private @Nullable Healing healing;

  /** What waits for the log to open. The senders' own windows and credit bound it. */
  private final Deque<Request> held = new ArrayDeque<>();

  /** Whether another thread is opening or forcing the log, which must end before anything else. */
  private boolean diskBusy;

  private @Nullable Close closing;

  PartitionActor(
      PartitionId id, Assignment assignment, Host host, LogHandle files, Ref<Command> self) {
    this.id = id;
    this.assignment = assignment;
    this.host = host;
    this.files = files;
    this.self = self;
    reopenAlarm = new Alarm(host.stage().clock(), () -> later(this::onReopenDue));
    backoff = new Backoff(FIRST_BACKOFF_MS, host.settings().maxReopenBackoffMs());
    candidacy = new Candidacy(id, host, this::later, this::stand);
    proceed();
  }

  @Override
  public void receive(Command command) {
    try {
      if (command instanceof Request request) {
        onRequest(request);
      } else if (command instanceof Take take) {
        take.turn().take();
      } else if (command instanceof Flushed || command instanceof FlushFailed) {
        onFlushEnded(command);
      } else if (command instanceof CancelFetch cancel) {
        held.remove(cancel.fetch());
        leader().ifPresent(leader -> leader.cancel(cancel.fetch()));
      } else if (command instanceof Opened opened) {
        onOpened(opened.log());
      } else if (command instanceof OpenFailed failed) {
        onOpenFailed(failed.fault());
      } else if (command instanceof Assign assign) {
        onAssign(assign.assignment());
      } else if (command instanceof Unreadable unreadable) {
        onUnreadable(unreadable);
      } else if (command instanceof Quiesce quiesce) {
        var replyTo = quiesce.replyTo();
        leader().ifPresentOrElse(leader -> leader.quiesce(replyTo), () -> replyTo.complete(null));
      } else if (command instanceof Close close) {
        onClose(close);
      } else if (roles != null && command instanceof Invited) {
        roles.onInvited();
      } else if (roles != null && command instanceof FlushDue) {
        roles.replica().onFlushDue();
      } else if (roles != null && command instanceof UpkeepDue) {
        roles.review();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void failed(Command command, RuntimeException fault) {
    Throwable cause =
        fault instanceof UncheckedIOException io ? Objects.requireNonNull(io.getCause()) : fault;
    if (command instanceof Request request) {
      request.refuse(StorageFaults.doubt(id, cause));
    }
    if (cause instanceof DamagedLogException && !assignment.isOnlyCopy()) {
      host.counts().storageFailures.increment();
      heal(StorageFaults.refusal(id, cause));
    } else {
      recover(cause);
    }
  }

  @Override
  public void stopped() {
    reopenAlarm.clear();
    candidacy.stop();
    resign(new Fault(Kind.OUTCOME_UNKNOWN, "The engine stopped before " + id + " had answered."));
    held.forEach(request -> request.refuse(closed()));
    held.clear();
  }

  private void onRequest(Request request) throws IOException {
    if (closing != null) {
      request.refuse(closed());
    } else if (!(request instanceof Tend) && !mayLead()) {
      request.refuse(Assignment.notLeader(id));
    } else if (roles != null) {
      roles.serve(request);
    } else if (refusal != null && !(request.isPatient() && refusal.kind() != Kind.DAMAGED)) {
      request.refuse(refusal);
    } else if (request instanceof Tend && (files.isDistrusted() || healing != null)) {
      // It cannot wait for a recovery, which waits for the compactor.
      request.refuse(
          new Fault(Kind.UNAVAILABLE, "Partition " + id + " is recovering from a failure."));
    } else {
      held.add(request);
    }
  }

  private boolean mayLead() {
    return assignment.leads() && (healing == null || assignment.isOnlyCopy());
  }

  private void onAssign(Assignment next) throws IOException {
    assignment = next;
    if (closing == null) {
      if (roles != null) {
        roles.assign(next);
      }
      stand();
      serveHeld();
      proceed();
    }
  }

  /** Takes part in an election that compares logs. One that is being given up counts as empty. */
  private void stand() {
    if (roles != null) {
      candidacy.report(assignment, Optional.of(roles.replica().log()));
    } else if (healing != null && !assignment.isReliedOn()) {
      candidacy.report(assignment, Optional.empty());
    }
  }

  private void onFlushEnded(Command result) {
    if (roles == null) {
      diskBusy = false;
      files.distrust();
      proceed();
    } else if (result instanceof Flushed flushed) {
      roles.onFlushed(flushed.flush());
      proceed();
    } else if (result instanceof FlushFailed failed) {
      roles.replica().onFlushFailed();
      recover(failed.cause());
    }
  }

  /** If opening raised the epoch, the catalog has told this actor so by now. */
  private void onOpened(Log log) throws IOException {
    diskBusy = false;
    refusal = null;
    if (closing != null) {
      proceed();
      return;
    }
    var replica = new Replica(id, log, files, assignment.settings(), host, self);
    replica.configure(assignment.settings());
    var opened = new Roles(replica, this::serveAgain);
    roles = opened;
    opened.assign(assignment);
    opened.review();
    stand();
    serveHeld();
  }

  private void onOpenFailed(Fault fault) {
    host.counts().storageFailures.increment();
    diskBusy = false;
    if (fault.kind() == Kind.DAMAGED) {
      healing = new Healing(id, fault, host.catalog(), files, false);
    } else if (closing == null) {
      reopenAlarm.ringWithin(backoff.nextMs());
    }
    if (refusal == null && healing == null) {
      LOG.error(fault.getMessage());
    }
    refusal = fault;
    serveHeld();
    proceed();
  }

  private void onUnreadable(Unreadable read) {
    if (read.fault().kind() == Kind.DAMAGED) {
      host.counts().storageFailures.increment();
    }
    boolean curable = read.fault().kind() == Kind.DAMAGED && !assignment.isOnlyCopy();
    if (curable && roles != null && roles.replica() == read.replica()) {
      heal(read.fault());
    }
    read.reader().tell(curable ? Assignment.notLeader(id) : read.fault());
  }

  private void onClose(Close close) {
    closing = close;
    reopenAlarm.clear();
    candidacy.stop();
    if (close.why().kind() == Kind.NOT_LEADER) {
      resign(StorageFaults.deposed(id));
    } else if (close.deletes()) {
      resign(close.why());
    } else if (roles != null) {
      roles.stopFollowing();
    }
    proceed();
  }

  private void onReopenDue() {
    reopenAlarm.clear();
    proceed();
  }

  private void recover(Throwable cause) {
    host.counts().storageFailures.increment();
    LOG.warn("Partition {} failed, and recovers from what is known to be on disk", id, cause);
    resign(StorageFaults.doubt(id, cause));
    files.distrust();
    if (files.isFresh(host.settings().maxReopenBackoffMs()) && closing == null) {
      reopenAlarm.ringWithin(backoff.nextMs());
    } else {
      backoff.reset();
    }
    proceed();
  }

  private void heal(Fault damage) {
    healing = new Healing(id, damage, host.catalog(), files, true);
    resign(StorageFaults.deposed(id));
    files.distrust();
    serveHeld();
    proceed();
  }

  private void resign(Fault why) {
    var open = roles;
    if (open != null) {
      roles = null;
      diskBusy = open.replica().isFlushing();
      held.addAll(open.stop(why));
    }
  }

  /** Takes the next step towards serving, or towards the end, unless the disk is still at work. */
  private void proceed() {
    if (diskBusy || (roles != null && (closing == null || roles.replica().isFlushing()))) {
      return;
    }
    if (closing != null) {
      finish(closing);
    } else if (!reopenAlarm.isSet()) {
      healOrOpen();
    }
  }

  private void healOrOpen() {
    if (healing != null && !healing.isOver(assignment)) {
      healing.nextStep(assignment).ifPresent(this::awaitHealing);
      stand();
    } else {
      refusal = healing == null ? refusal : null;
      healing = null;
      diskBusy = true;
      files
          .open(assignment)
          .whenComplete(
              (log, failure) ->
                  self.tell(failure == null ? new Opened(log) : new OpenFailed(Fault.of(failure))));
    }
  }

  private void awaitHealing(CompletionStage<?> step) {
    diskBusy = true;
    step.whenComplete(
        (done, failure) ->
            later(
                () -> {
                  diskBusy = false;
                  if (failure != null && closing == null) {
                    reopenAlarm.ringWithin(backoff.nextMs());
                  }
                  proceed();
                }));
  }

  private void finish(Close close) {
    resign(new Fault(Kind.OUTCOME_UNKNOWN, "The engine closed before " + id + " had answered."));
    serveHeld();
    diskBusy = true;
    (close.deletes() ? files.delete() : files.close())
        .whenComplete(
            (done, failure) -> {
              if (failure != null) {
                LOG.warn(
                    "Partition {} did not end cleanly; the next start sees to it", id, failure);
              }
              close.replyTo().complete(null);
            });
  }

  /** Each is served, refused or held again, as things stand now. */
  private void serveHeld() {
    var waiting = List.copyOf(held);
    held.clear();
    waiting.forEach(this::serveAgain);
  }

  private void serveAgain(Request request) {
    try {
      receive(request);
    } catch (RuntimeException e) {
      failed(request, e);
    }
  }

  private Optional<Leader> leader() {
    return Optional.ofNullable(roles == null ? null : roles.leader());
  }

  private void later(Turn turn) {
    self.tell(new Take(turn));
  }

  private Fault closed() {
    return closing != null ? closing.why() : Close.engineClosed();
  }
}
