package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.actors.partition.Command.Append;
import dev.suvanto.actors.partition.Command.Ask;
import dev.suvanto.actors.partition.Command.CancelFetch;
import dev.suvanto.actors.partition.Command.Close;
import dev.suvanto.actors.partition.Command.Configure;
import dev.suvanto.actors.partition.Command.Fetch;
import dev.suvanto.actors.partition.Command.FlushDue;
import dev.suvanto.actors.partition.Command.FlushFailed;
import dev.suvanto.actors.partition.Command.Flushed;
import dev.suvanto.actors.partition.Command.OpenFailed;
import dev.suvanto.actors.partition.Command.Opened;
import dev.suvanto.actors.partition.Command.ReopenDue;
import dev.suvanto.actors.partition.Command.Request;
import dev.suvanto.actors.partition.Command.UpkeepDue;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.persistence.log.DamagedLogException;
import dev.suvanto.persistence.storage.DiskFullException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The only writer of one log. It opens the log, hands requests to its {@link Leader}, and after any
 * failure starts again from what is on disk, in a new epoch. Its troubles are its own: no other
 * partition notices them.
 */
final class PartitionActor implements Actor<Command> {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionActor.class);
  private static final long FIRST_BACKOFF_MS = 50;

  private final PartitionId id;
  private final Host host;
  private final LogHandle files;
  private final Ref<Command> self;
  private final Alarm reopenAlarm;
  private TopicSettings settings;

  /** Present while the partition serves. */
  private @Nullable Leader leader;

  /** Why requests are turned away, between one failed try to open the log and the next. */
  private @Nullable Fault refusal;

  /** What waits for the log to open. The senders' own windows and credit bound it. */
  private final Deque<Request> held = new ArrayDeque<>();

  /** Whether another thread is opening or forcing the log, which must end before anything else. */
  private boolean diskBusy;

  private @Nullable Close closing;
  private long backoffMs;

  PartitionActor(
      PartitionId id, TopicSettings settings, Host host, LogHandle files, Ref<Command> self) {
    this.id = id;
    this.settings = settings;
    this.host = host;
    this.files = files;
    this.self = self;
    reopenAlarm = new Alarm(host.stage().clock(), () -> self.tell(new ReopenDue()));
    proceed();
  }

  @Override
  public void receive(Command command) {
    try {
      if (command instanceof Request request) {
        onRequest(request);
      } else if (command instanceof Flushed || command instanceof FlushFailed) {
        onFlushEnded(command);
      } else if (command instanceof CancelFetch cancel) {
        onCancel(cancel.fetch());
      } else if (command instanceof Opened opened) {
        onOpened(opened);
      } else if (command instanceof OpenFailed failed) {
        onOpenFailed(failed.fault());
      } else if (command instanceof ReopenDue) {
        reopenAlarm.clear();
        proceed();
      } else if (command instanceof Configure configure) {
        onConfigure(configure.settings());
      } else if (command instanceof Close close) {
        onClose(close);
      } else if (leader != null && command instanceof FlushDue) {
        leader.onFlushDue();
      } else if (leader != null && command instanceof UpkeepDue) {
        leader.review();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void failed(Command command, RuntimeException fault) {
    var cause = fault instanceof UncheckedIOException io ? io.getCause() : fault;
    if (command instanceof Request request) {
      request.refuse(StorageFaults.doubt(id, cause == null ? fault : cause));
    }
    recover(cause == null ? fault : cause);
  }

  @Override
  public void stopped() {
    reopenAlarm.clear();
    resign(new Fault(Kind.OUTCOME_UNKNOWN, "The engine stopped before " + id + " had answered."));
    refuseHeld(closed(), true);
  }

  private void onRequest(Request request) throws IOException {
    if (closing != null) {
      request.refuse(closed());
    } else if (leader != null) {
      serve(leader, request);
    } else if (refusal != null && !outlasts(request, refusal)) {
      request.refuse(refusal);
    } else if (request instanceof Ask<?> ask && ask.byCompactor() && files.isDistrusted()) {
      ask.refuse(new Fault(Kind.UNAVAILABLE, "Partition " + id + " is recovering from a failure."));
    } else {
      held.add(request);
    }
  }

  private void serve(Leader serving, Request request) throws IOException {
    if (request instanceof Append append) {
      serving.append(append);
    } else if (request instanceof Fetch fetch) {
      serving.fetch(fetch);
    } else if (request instanceof Ask<?> ask) {
      try {
        ask.takeOn(serving);
      } catch (Fault fault) {
        ask.refuse(fault);
      } catch (DiskFullException | DamagedLogException e) {
        ask.refuse(StorageFaults.refusal(id, e));
      }
    }
  }

  private void onCancel(Fetch fetch) {
    held.remove(fetch);
    if (leader != null) {
      leader.cancel(fetch);
    }
  }

  private void onConfigure(TopicSettings changed) throws IOException {
    settings = changed;
    if (leader != null) {
      leader.configure(changed);
    }
  }

  private void onFlushEnded(Command result) throws IOException {
    if (leader == null) {
      diskBusy = false;
      files.distrust();
      proceed();
    } else if (result instanceof Flushed flushed) {
      leader.onFlushed(flushed.flush());
      proceed();
    } else if (result instanceof FlushFailed failed) {
      leader.onFlushFailed();
      recover(failed.cause());
    }
  }

  private void onOpened(Opened opened) throws IOException {
    diskBusy = false;
    refusal = null;
    if (closing != null) {
      proceed();
      return;
    }
    leader = new Leader(id, opened.leaderEpoch(), opened.log(), settings, host, self);
    leader.configure(settings);
    var waiting = List.copyOf(held);
    held.clear();
    for (var request : waiting) {
      try {
        receive(request);
      } catch (RuntimeException e) {
        failed(request, e);
      }
    }
  }

  private void onOpenFailed(Fault fault) {
    diskBusy = false;
    if (refusal == null) {
      LOG.error(fault.getMessage());
    }
    refusal = fault;
    refuseHeld(fault, false);
    if (closing != null) {
      proceed();
    } else if (fault.kind() != Kind.DAMAGED) {
      reopenLater();
    }
  }

  private void onClose(Close close) {
    closing = close;
    reopenAlarm.clear();
    if (close.deleted()) {
      resign(closed());
    }
    proceed();
  }

  private void recover(Throwable cause) {
    LOG.warn("Partition {} failed, and recovers from what is known to be on disk", id, cause);
    resign(StorageFaults.doubt(id, cause));
    files.distrust();
    boolean failedAgain = files.isFresh(host.settings().maxReopenBackoffMs());
    if (failedAgain && closing == null) {
      reopenLater();
    } else {
      backoffMs = 0;
      proceed();
    }
  }

  private void reopenLater() {
    backoffMs =
        Math.min(Math.max(2 * backoffMs, FIRST_BACKOFF_MS), host.settings().maxReopenBackoffMs());
    reopenAlarm.ringWithin(backoffMs);
  }

  private void resign(Fault why) {
    if (leader != null) {
      diskBusy = leader.isFlushing();
      held.addAll(leader.resign(why));
      leader = null;
    }
  }

  /** Takes the next step towards serving, or towards the end, unless the disk is still at work. */
  private void proceed() {
    if (diskBusy || (leader != null && (closing == null || leader.isFlushing()))) {
      return;
    }
    if (closing != null) {
      finish(closing);
    } else if (!reopenAlarm.isSet()) {
      diskBusy = true;
      files
          .open(settings)
          .whenComplete(
              (opened, failure) ->
                  self.tell(failure == null ? opened : new OpenFailed(Fault.of(failure))));
    }
  }

  private void finish(Close close) {
    resign(new Fault(Kind.OUTCOME_UNKNOWN, "The engine closed before " + id + " had answered."));
    refuseHeld(closed(), true);
    diskBusy = true;
    (close.deleted() ? files.delete() : files.close())
        .whenComplete(
            (done, failure) -> {
              if (failure != null) {
                LOG.warn(
                    "Partition {} did not end cleanly; the next start sees to it", id, failure);
              }
              close.replyTo().complete(null);
            });
  }

  private void refuseHeld(Fault fault, boolean all) {
    var waiting = List.copyOf(held);
    held.clear();
    for (var request : waiting) {
      if (!all && outlasts(request, fault)) {
        held.add(request);
      } else {
        request.refuse(fault);
      }
    }
  }

  /** A reader that is prepared to wait sits out a trouble that can pass. */
  private static boolean outlasts(Request request, Fault fault) {
    return request instanceof Fetch fetch && fetch.request.waits() && fault.kind() != Kind.DAMAGED;
  }

  private Fault closed() {
    return closing != null && closing.deleted()
        ? new Fault(Kind.NOT_FOUND, "Topic '" + id.topic() + "' was deleted.")
        : new Fault(Kind.CLOSED, "The engine is closed.");
  }
}
