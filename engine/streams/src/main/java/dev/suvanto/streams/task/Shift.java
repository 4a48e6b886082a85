package dev.suvanto.streams.task;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.OnError;
import dev.suvanto.Table;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Alarm;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.engine.transaction.TransactionalProducer;
import dev.suvanto.streams.plan.Names;
import dev.suvanto.streams.plan.Vertex;
import dev.suvanto.streams.progress.Checkpoint;
import dev.suvanto.streams.progress.Progress;
import dev.suvanto.streams.state.local.TaskState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A task at work, from a checkpoint until it stops or has to go back to one. Each turn takes a
 * slice of records through the operators. One commit may be under way while later records are
 * processed.
 */
final class Shift {
  private static final Logger LOG = LoggerFactory.getLogger(Shift.class);
  private static final int MAX_SLICE_RECORDS = 4_096;
  private static final long SLICE_MS = 20;
  private static final int MAX_TIMERS_PER_TURN = 256;
  private static final long LEASE_CHECK_MS = 100;

  private final Task task;
  private final Workplace at;
  private final Setup setup;
  private final Clock clock;
  private final TaskState state;
  private final Outbox outbox;
  private final Exits exits;
  private final Ledger ledger;
  private final Circuit circuit;
  private final Probes probes;
  private final Map<Vertex, Feed> feeds = new LinkedHashMap<>();
  private final Merge merge;
  private final Idleness idleness;
  private final Alarm alarm;

  private int sliceRecords = 1;
  private boolean turnQueued;
  private boolean stateIsFull;
  private boolean timerFired;
  private boolean wantsCommit;
  private boolean halted;
  private long lastCommitMs;
  private List<Checkpoint.Lane> flushedLanes = List.of();
  private @Nullable CompletionStage<Void> committing;
  private @Nullable CompletableFuture<Void> finishing;

  Shift(
      Task task, Workplace at, TaskState state, TransactionalProducer producer, Progress progress) {
    this.task = task;
    this.at = at;
    this.state = state;
    setup = at.setup();
    clock = setup.clock();
    outbox = new Outbox(at, producer);
    exits = new Exits(at, outbox, task.routes);
    ledger = new Ledger(at, task.membership, progress);
    var fittings = new Fittings(at, state, progress, exits, ledger, () -> wantsCommit = true);
    circuit = new Circuit(at.section(), fittings, at.inHand());
    probes = new Probes(setup, at.turns());
    at.section().entries().forEach(v -> feeds.put(v, new Feed(at, v, progress, circuit, probes)));
    merge = new Merge(List.copyOf(feeds.values()), probes);
    merge.lanes().forEach(lane -> task.setbacks.bar(lane, lane.position().offset() - 1));
    idleness = new Idleness(merge.lanes(), task.elsewhere, setup.options(), probes);
    alarm = new Alarm(clock, () -> at.turns().execute(this::onAlarm));
    lastCommitMs = clock.monotonicMs() - quietIntervalMs();
  }

  void start() {
    at.turns().afterEach(this::turn);
    at.turns()
        .execute(
            () -> {
              feeds.values().forEach(Feed::raiseStation);
              circuit.advance();
            });
  }

  /** Takes no more records, and completes when those it has taken are committed. */
  CompletionStage<Void> finish() {
    if (finishing == null) {
      finishing = new CompletableFuture<>();
      again();
    }
    return finishing;
  }

  /** Tries again the record that it has given up on. */
  void resume() {
    halted = false;
    merge.lanes().forEach(lane -> lane.barrier = Lane.NO_OFFSET);
    again();
  }

  void again() {
    if (!turnQueued) {
      turnQueued = true;
      at.turns().execute(() -> turnQueued = false);
    }
  }

  /**
   * Ends the shift at once. The stage completes when its commit, if one is under way, has succeeded
   * and shows in the stores, and all later work is aborted.
   */
  CompletionStage<Void> close() {
    alarm.clear();
    feeds.values().forEach(Feed::close);
    try {
      circuit.close();
    } catch (Throwable e) {
      LOG.warn("A step of pipeline '{}' failed to close", setup.plan().name(), e);
    }
    var aborted = outbox.abort();
    return commitUnderWay().thenCompose(done -> aborted);
  }

  CompletionStage<Void> commitUnderWay() {
    return committing == null ? completedStage(null) : committing;
  }

  /** The turn that follows does the work, and sets the alarm again. */
  private void onAlarm() {
    alarm.clear();
  }

  private void turn() {
    long nowMs = clock.monotonicMs();
    long dueMs = ledger.review(nowMs);
    if (!task.membership.inForce()) {
      alarm.ringBy(nowMs + LEASE_CHECK_MS);
      return;
    }
    boolean busy = !outbox.hasRoom() || exits.awaitsTopic() || (stateIsFull && committing != null);
    if (!halted) {
      var first = merge.lanes().get(0);
      task.reports.working(first.feed.partition, first.position().offset());
    }
    if (!busy && !halted && finishing == null) {
      busy = process(nowMs);
      dueMs = Math.min(dueMs, Math.min(fireWallTimers(nowMs), idleness.review(nowMs)));
      dueMs = Math.min(dueMs, faceSetback(nowMs));
      stateIsFull = state.afterBatch();
      feeds.values().forEach(Feed::supply);
      probes.ask();
    }
    busy |= probes.isAsking() || feeds.values().stream().anyMatch(Feed::expectsMore);
    alarm.ringBy(Math.min(dueMs, considerCommit(nowMs, busy)));
    if (!halted) {
      reportRest();
    }
  }

  private void reportRest() {
    for (var lane : merge.lanes()) {
      if (lane.atBarrier()) {
        var why = task.setbacks.account(lane, "Its task waits before that record.");
        task.reports.backingOff(
            why.position(), task.setbacks.at(lane).sinceMs(), String.valueOf(why.getMessage()));
        return;
      }
    }
    task.reports.idle();
  }

  /** Says whether there may be more. A slice shrinks if steps are slow, to keep commits on time. */
  private boolean process(long nowMs) {
    boolean more;
    try {
      more = merge.run(sliceRecords) == sliceRecords;
    } catch (RecordFailure failure) {
      if (!setup.globals().values().stream().allMatch(Table::isReady)) {
        throw new Interruption(failure.reason); // It is being rebuilt, which is no record's fault.
      }
      task.setbacks.note(failure, nowMs, clock.nowMs());
      if (failure.hadEffect) {
        throw new Replay();
      }
      more = true;
    }
    if (clock.monotonicMs() - nowMs > SLICE_MS) {
      sliceRecords = Math.max(1, sliceRecords / 2);
    } else if (more) {
      sliceRecords = Math.min(MAX_SLICE_RECORDS, 2 * sliceRecords);
    }
    if (more) {
      again();
    }
    return more;
  }

  private long fireWallTimers(long nowMs) {
    long wallMs = clock.nowMs();
    for (int i = 0; i < MAX_TIMERS_PER_TURN && circuit.fireWallTimer(wallMs); i++) {
      timerFired = true;
    }
    long nextMs = circuit.wallTimers().nextMs();
    return nextMs == Long.MAX_VALUE
        ? nextMs
        : nowMs + Math.max(0, Math.min(nextMs - wallMs, Integer.MAX_VALUE));
  }

  /**
   * Deals with a lane that stands before a record which has failed. All before that record is
   * committed before it is tried again or given up on.
   */
  private long faceSetback(long nowMs) {
    var lane = merge.lanes().stream().filter(Lane::atBarrier).findFirst().orElse(null);
    if (lane == null) {
      return Long.MAX_VALUE;
    }
    var suspect = task.setbacks.at(lane);
    var policy = setup.options().errorPolicy();
    boolean retries = task.setbacks.mayRetry(suspect);
    if (!retries
        && (policy.outcome() == OnError.Outcome.SKIP || policy.deadLetterTopic().isPresent())) {
      passOver(lane, policy);
      wantsCommit |= suspect.hadEffect();
    } else if (committing != null || !lanes().equals(flushedLanes)) {
      wantsCommit = true;
    } else if (!retries) {
      halted = true;
      task.giveUp(
          task.setbacks.account(
              lane, "Its task has stopped before that record, and all before it is committed."));
    } else if (nowMs < suspect.notBeforeMs()) {
      return suspect.notBeforeMs();
    } else {
      task.setbacks.bar(lane, lane.barrier);
      again();
    }
    return Long.MAX_VALUE;
  }

  private void passOver(Lane lane, OnError policy) {
    String cause = Setbacks.text(task.setbacks.at(lane).cause());
    policy.deadLetterTopic().ifPresent(topic -> exits.deadLetter(topic, lane, cause));
    String fate =
        policy
            .deadLetterTopic()
            .map(topic -> "It goes to '" + topic + "'.")
            .orElse("It is skipped.");
    LOG.warn("{}", task.setbacks.account(lane, fate).getMessage());
    ledger.failed++;
    task.setbacks.bar(lane, lane.barrier);
    lane.pass();
    again();
  }

  private List<Checkpoint.Lane> lanes() {
    return merge.lanes().stream().map(Lane::checkpoint).toList();
  }

  private long quietIntervalMs() {
    return Math.min(
        setup.settings().quietCommitInterval().toMillis(),
        setup.options().commitInterval().toMillis());
  }

  /** Commits if that is due, and otherwise says when it will be. */
  private long considerCommit(long nowMs, boolean busy) {
    if (committing != null || exits.awaitsTopic()) {
      return Long.MAX_VALUE;
    }
    if (!timerFired && !stateIsFull && outbox.isEmpty() && lanes().equals(flushedLanes)) {
      if (finishing != null) {
        ledger.close();
        finishing.complete(null);
      }
      return Long.MAX_VALUE;
    }
    long dueMs =
        lastCommitMs + (busy ? setup.options().commitInterval().toMillis() : quietIntervalMs());
    if (nowMs < dueMs && !wantsCommit && !stateIsFull && finishing == null) {
      return dueMs;
    }
    commit(nowMs);
    return Long.MAX_VALUE;
  }

  private void commit(long nowMs) {
    circuit.flush(entry -> feed(entry).ended());
    if (exits.awaitsTopic()) {
      return;
    }
    state.advance(circuit::timeOf);
    var lanes = lanes();
    boolean moved = !lanes.equals(flushedLanes) || stateIsFull;
    boolean readersKnow = flushedLanes.isEmpty() && !timerFired && ledger.resumedAt(lanes);
    timerFired = false;
    wantsCommit = false;
    lastCommitMs = nowMs;
    if (!moved && outbox.isEmpty() && !state.hasChanges()) {
      again();
      return;
    }
    if (!readersKnow) {
      at.section().exits().stream().filter(Vertex::isRepartition).forEach(this::mark);
    }
    state.flush(
        (topic, key, value, timestampMs) ->
            outbox.internal(topic).add(at.partition(), timestampMs, key, value, List.of()));
    ledger.read += merge.lanes().stream().mapToLong(Lane::takeCount).sum();
    if (!flushedLanes.isEmpty() && moved) {
      task.progressed();
    }
    var checkpoint = ledger.checkpoint(lanes, circuit.watermarks(), exits.written());
    if (flushedLanes.isEmpty()) {
      ledger.leftBehind(checkpoint).ifPresent(left -> write(Progress.lastingKeyOf(left), left));
    }
    write(Progress.keyOf(checkpoint), checkpoint);
    flushedLanes = lanes;
    var positions = new LinkedHashMap<PartitionId, LogPosition>();
    feeds.values().forEach(feed -> positions.putIfAbsent(feed.partition, feed.position()));
    long repartitionedBytes =
        feeds.values().stream()
            .filter(feed -> feed.entry.isRepartition())
            .mapToLong(feed -> feed.fetchedBytes)
            .sum();
    committing =
        outbox
            .take()
            .thenCompose(
                transaction ->
                    transaction
                        .commit()
                        .thenRunAsync(
                            () -> {
                              ledger.count(checkpoint);
                              task.committed(state, transaction, lanes);
                            },
                            task::inTurn));
    at.turns()
        .after(
            committing,
            done -> {
              committing = null;
              stateIsFull = false;
              ledger.committed(positions, repartitionedBytes);
            });
  }

  private void write(byte[] key, Checkpoint checkpoint) {
    outbox
        .internal(Names.progress(setup.plan().name()))
        .add(0, clock.nowMs(), key, Progress.bytesOf(checkpoint), List.of());
  }

  private void mark(Vertex repartition) {
    var from = repartition.entries().stream().map(this::feed).toList();
    exits.mark(
        repartition,
        new Frames.Mark(
            circuit.watermarkAt(repartition),
            from.stream().mapToLong(Feed::consumed).sum(),
            from.stream().allMatch(Feed::ended)));
  }

  private Feed feed(Vertex entry) {
    return requireNonNull(feeds.get(entry));
  }
}
