package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Change.TakeProducerIds;
import dev.suvanto.actors.catalog.NodeChange.Register;
import dev.suvanto.actors.catalog.raft.RaftFiles;
import dev.suvanto.actors.catalog.raft.StoredLog;
import dev.suvanto.actors.catalog.raft.Voter;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Carries the catalog on a node with no network, which is its only voter. It turns waiting calls
 * into proposals, one at a time: what arrives while one is being forced shares the next. After a
 * disk error it recovers from the files, as a start does.
 */
final class LoneActor implements Actor<Command> {
  private final Stage stage;
  private final Ref<Command> self;
  private final Folder folder;
  private final CatalogSettings settings;
  private final Desk desk;
  private final List<Call<?>> proposed = new ArrayList<>();
  private @Nullable RaftFiles files;
  private @Nullable Voter voter;
  private Proposal.@Nullable Id lastId;
  private boolean awaitingCommit;
  private boolean trimDue;
  private boolean closing;

  LoneActor(Stage stage, Ref<Command> self, Folder folder, CatalogSettings settings, Desk desk) {
    this.stage = stage;
    this.self = self;
    this.folder = folder;
    this.settings = settings;
    this.desk = desk;
  }

  @Override
  public void receive(Command command) {
    if (command instanceof Command.Step step) {
      step.task().run();
    } else if (command instanceof Command.Watch watch) {
      desk.watch(watch.watcher());
    } else if (command instanceof Command.Unwatch unwatch) {
      desk.unwatch(unwatch.watcher());
    } else if (command instanceof Command.Close) {
      closing = true;
    }
    try {
      advance();
    } catch (IOException e) {
      onFailure(e);
    }
  }

  @Override
  public void failed(Command command, RuntimeException fault) {
    onFailure(fault);
  }

  @Override
  public void stopped() {
    release();
    var closed = CatalogFaults.closed();
    desk.calls.shut(closed);
    failProposed(CatalogFaults.stoppedMidway());
    desk.shut(closed);
  }

  private void advance() throws IOException {
    if (files == null || voter == null) {
      if (!desk.started.isDone() || desk.calls.peek() != null) {
        open();
      }
    } else if (voter.failure() != null) {
      onFailure(voter.failure());
    } else if (!awaitingCommit) {
      if (trimDue) {
        trimDue = false;
        voter.trim();
      }
      proposeWaiting(files, voter);
    }
    if (closing && !awaitingCommit && desk.calls.peek() == null) {
      desk.drained.complete(null);
    }
  }

  private void open() throws IOException {
    var stored = new StoredLog(folder, desk.hasLogs() || desk.started.isDone());
    if (stored.standing().clustered()) {
      throw CatalogFaults.notAlone();
    }
    var opened = RaftFiles.open(stored, randomId(), settings.reservedBytes());
    files = opened;
    opened.found();
    var register = new Register(opened.identity(), randomId(), 0, 0, Optional.empty(), "", true);
    var changes = desk.started.isDone() ? List.<Change>of() : desk.opening(register);
    lastId = new Proposal.Id(opened.identity(), opened.run(), 0);
    var opening = new Proposal(lastId, changes).encode();
    long bytes = opening.length + StateFormat.expansionBytes(desk.internalPartitions(), 1);
    // A later start may live on the reserve.
    if (!opened.makeRoom(bytes) && opened.run() == 1) {
      throw CatalogFaults.diskFull(folder);
    }
    awaitingCommit = true;
    Executor steps = task -> self.tell(new Command.Step(task));
    voter = Voter.alone(stage, opened, steps, new CatalogMachine(this::onApplied), opening);
  }

  /**
   * Tries each call on the state that the calls before it would leave. One that changes nothing is
   * answered without a write, as soon as those before it have been.
   */
  private void proposeWaiting(RaftFiles files, Voter voter) throws IOException {
    var changes = new ArrayList<Change>();
    var calls = new ArrayList<Call<?>>();
    var state = desk.state;
    int bytes = 0;
    try {
      for (int taken = 0; Proposal.hasRoom(taken, bytes); taken++) {
        var call = desk.calls.peek();
        if (call == null) {
          break;
        }
        var change = call.change();
        boolean takesIds = change instanceof TakeProducerIds;
        var outcome =
            takesIds && !desk.producerIds.exhausted()
                ? new Outcome(state, null)
                : Outcome.of(change, state);
        if (!calls.isEmpty() && (takesIds || outcome.state() == state)) {
          break;
        }
        if (outcome.state() == state) {
          desk.calls.remove();
          call.finish(outcome);
          continue;
        }
        int grown = bytes + Proposal.sizeBytes(change);
        boolean fits = change.needsNoSpace() || files.makeRoom(grown + expansionBytes(outcome));
        desk.calls.remove();
        if (fits) {
          calls.add(call);
          changes.add(change);
          state = outcome.state();
          bytes = grown;
        } else {
          call.fail(CatalogFaults.diskFull(folder));
        }
      }
    } catch (IOException | RuntimeException e) {
      calls.forEach(call -> call.fail(CatalogFaults.unusable(folder, e)));
      throw e;
    }
    if (!calls.isEmpty() && lastId != null) {
      lastId = lastId.next();
      proposed.addAll(calls);
      awaitingCommit = true;
      voter.require(voter.propose(new Proposal(lastId, changes).encode()));
    } else if (desk.calls.peek() != null) {
      self.tell(new Command.Wake());
    }
  }

  private long expansionBytes(Outcome outcome) {
    var state = outcome.state();
    return StateFormat.expansionBytes(state.partitionCount(), state.nodes().size());
  }

  private void onApplied(Proposal.Id id, List<Outcome> outcomes, CatalogState after) {
    // Anything else is the replay of an earlier run, which the opening proposal follows.
    if (!id.equals(lastId)) {
      return;
    }
    awaitingCommit = false;
    trimDue = true;
    if (!desk.started.isDone()) {
      desk.checkOpening(outcomes, after);
      desk.start(after.node(id.proposer()).orElseThrow(), after);
    }
    for (int i = 0; i < proposed.size(); i++) {
      desk.publish(outcomes.get(i).state());
      proposed.get(i).finish(outcomes.get(i));
    }
    proposed.clear();
    desk.publish(after);
  }

  private void onFailure(Throwable cause) {
    boolean inDoubt = !proposed.isEmpty();
    release();
    var fault = CatalogFaults.unusable(folder, cause);
    if (!desk.started.isDone()) {
      desk.calls.shut(fault);
      desk.started.completeExceptionally(fault);
    }
    if (inDoubt) {
      failProposed(CatalogFaults.inDoubt(folder, cause));
      // Settles at once whether the proposal was stored. Later tries wait for a call.
      reopen();
    } else {
      desk.calls.failAll(fault);
    }
    self.tell(new Command.Wake());
  }

  private void reopen() {
    try {
      open();
    } catch (IOException | RuntimeException e) {
      onFailure(e);
    }
  }

  private void failProposed(Fault fault) {
    proposed.forEach(call -> call.fail(fault));
    proposed.clear();
  }

  private void release() {
    if (voter != null) {
      voter.stop();
    }
    var last = files;
    files = null;
    voter = null;
    awaitingCommit = false;
    trimDue = false;
    try {
      if (last != null) {
        last.close();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(LoneActor.class).warn("The catalog's files did not close", e);
    }
  }

  private UUID randomId() {
    return new UUID(stage.random().nextLong(), stage.random().nextLong());
  }
}
