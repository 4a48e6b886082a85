package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Change.CreateTopic;
import dev.suvanto.actors.catalog.Change.TakeProducerIds;
import dev.suvanto.actors.catalog.NodeChange.Register;
import dev.suvanto.actors.catalog.raft.Voter;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.storage.DiskFullException;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Carries the voter, and turns waiting calls into proposals, one at a time. What arrives while one
 * is being forced shares the next. After a disk error it recovers from the files, as a start does.
 */
final class CatalogActor implements Actor<CatalogActor.Command> {
  private static final int MAX_CHANGES_AT_ONCE = 256;

  /** Passed by one change at most, so that deletions fit in half of the least reserve. */
  private static final int MAX_PROPOSAL_BYTES = 12 << 10;

  sealed interface Command {}

  /** There may be calls to take, or a catalog to open. */
  record Wake() implements Command {}

  record Watch(Watcher watcher) implements Command {}

  record Unwatch(Watcher watcher) implements Command {}

  record Close() implements Command {}

  private record Step(Runnable task) implements Command {}

  /** One subscription. The same address may have several. */
  static final class Watcher {
    private final Address<CatalogState> address;

    Watcher(Address<CatalogState> address) {
      this.address = address;
    }
  }

  /** What the actor shares with its callers. */
  static final class Desk {
    final Calls calls;
    final ProducerIds producerIds = new ProducerIds();
    final CompletableFuture<NodeSession> started = new CompletableFuture<>();
    final CompletableFuture<Void> drained = new CompletableFuture<>();
    volatile CatalogState state = CatalogState.EMPTY;

    Desk(int maxWaiting) {
      calls = new Calls(maxWaiting);
    }
  }

  private final Stage stage;
  private final Ref<Command> self;
  private final Folder folder;
  private final List<String> logFolders;
  private final CatalogSettings settings;
  private final List<CreateTopic> internalTopics;
  private final Desk desk;
  private final Set<Watcher> watchers = new LinkedHashSet<>();
  private final List<Call<?>> proposed = new ArrayList<>();
  private @Nullable Voter voter;
  private Proposal.@Nullable Id lastId;
  private boolean awaitingCommit;
  private boolean trimDue;
  private boolean closing;

  CatalogActor(
      Stage stage,
      Ref<Command> self,
      Folder folder,
      List<String> logFolders,
      CatalogSettings settings,
      List<CreateTopic> internalTopics,
      Desk desk) {
    this.stage = stage;
    this.self = self;
    this.folder = folder;
    this.logFolders = logFolders;
    this.settings = settings;
    this.internalTopics = internalTopics;
    this.desk = desk;
  }

  @Override
  public void receive(Command command) {
    if (command instanceof Step step) {
      step.task().run();
    } else if (command instanceof Watch watch) {
      onWatch(watch.watcher());
    } else if (command instanceof Unwatch unwatch) {
      watchers.remove(unwatch.watcher());
    } else if (command instanceof Close) {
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
    desk.started.completeExceptionally(closed);
    desk.calls.failAll(closed);
    desk.drained.complete(null);
  }

  private void onWatch(Watcher watcher) {
    watchers.add(watcher);
    if (desk.state != CatalogState.EMPTY) {
      watcher.address.tell(desk.state);
    }
  }

  private void advance() throws IOException {
    if (voter == null) {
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
      proposeWaiting(voter);
    }
    if (closing && !awaitingCommit && desk.calls.peek() == null) {
      desk.drained.complete(null);
    }
  }

  private void open() throws IOException {
    boolean mustExist = !logFolders.isEmpty() || desk.started.isDone();
    var opened = Voter.open(folder, mustExist, randomId(), settings.reservedBytes());
    voter = opened;
    var changes = new ArrayList<Change>();
    int partitions = 0;
    if (!desk.started.isDone()) {
      changes.add(
          new Register(opened.identity(), randomId(), 0, 0, java.util.Optional.empty(), "", true));
      changes.add(ProducerIds.TAKE_BLOCK);
      for (var topic : internalTopics) {
        changes.add(topic);
        partitions += topic.partitions();
      }
    }
    lastId = new Proposal.Id(opened.identity(), opened.run(), 0);
    var opening = new Proposal(lastId, changes).encode();
    long bytes = opening.length + StateFormat.expansionBytes(partitions, 1);
    if (opened.run() == 1) {
      opened.makeRoom(bytes);
    } else {
      // A later start may live on the reserve.
      var unused = hasRoom(opened, bytes);
    }
    awaitingCommit = true;
    opened.start(
        stage, task -> self.tell(new Step(task)), new CatalogMachine(this::onApplied), opening);
  }

  /**
   * Tries each call on the state that the calls before it would leave. One that changes nothing is
   * answered without a write, as soon as those before it have been.
   */
  private void proposeWaiting(Voter voter) throws IOException {
    var changes = new ArrayList<Change>();
    var calls = new ArrayList<Call<?>>();
    var state = desk.state;
    int bytes = 0;
    try {
      for (int taken = 0; taken < MAX_CHANGES_AT_ONCE && bytes < MAX_PROPOSAL_BYTES; taken++) {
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
        boolean fits = change.needsNoSpace() || hasRoom(voter, grown + expansionBytes(outcome));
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
      voter.propose(new Proposal(lastId, changes).encode());
    } else if (desk.calls.peek() != null) {
      self.tell(new Wake());
    }
  }

  private long expansionBytes(Outcome outcome) {
    var state = outcome.state();
    return StateFormat.expansionBytes(state.partitionCount(), state.nodes().size());
  }

  private static boolean hasRoom(Voter voter, long bytes) throws IOException {
    try {
      voter.makeRoom(bytes);
      return true;
    } catch (DiskFullException e) {
      return false;
    }
  }

  private void onApplied(Proposal.Id id, List<Outcome> outcomes, CatalogState after) {
    // Anything else is the replay of an earlier run, which the opening proposal follows.
    if (!id.equals(lastId)) {
      return;
    }
    awaitingCommit = false;
    trimDue = true;
    if (!desk.started.isDone()) {
      onRegistered(id.proposer(), outcomes, after);
    }
    for (int i = 0; i < proposed.size(); i++) {
      publish(outcomes.get(i).state());
      proposed.get(i).finish(outcomes.get(i));
    }
    proposed.clear();
    publish(after);
  }

  private void onRegistered(UUID identity, List<Outcome> outcomes, CatalogState state) {
    for (var outcome : outcomes) {
      if (outcome.refusal() != null) {
        throw outcome.refusal();
      }
    }
    for (var log : logFolders) {
      if (!state.explains(log)) {
        throw CatalogFaults.unexplained(log);
      }
    }
    var node = state.node(identity).orElseThrow();
    desk.producerIds.refill(state);
    publish(state);
    desk.started.complete(new NodeSession(node.id(), node.incarnation()));
  }

  private void publish(CatalogState state) {
    if (state.version() > desk.state.version()) {
      desk.state = state;
      for (var watcher : watchers) {
        watcher.address.tell(state);
      }
    }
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
    self.tell(new Wake());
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
    var last = voter;
    voter = null;
    awaitingCommit = false;
    trimDue = false;
    try {
      if (last != null) {
        last.close();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(CatalogActor.class).warn("The catalog's files did not close", e);
    }
  }

  private UUID randomId() {
    return new UUID(stage.random().nextLong(), stage.random().nextLong());
  }
}
