package dev.suvanto.streams.task;

import static dev.suvanto.actors.stage.Lane.HANDLER;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.OnError;
import dev.suvanto.Position;
import dev.suvanto.ReadFailedException;
import dev.suvanto.RefusedException;
import dev.suvanto.actors.group.Membership;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.engine.Failures;
import dev.suvanto.engine.transaction.OpenTransaction;
import dev.suvanto.engine.transaction.TransactionalProducer;
import dev.suvanto.streams.plan.Names;
import dev.suvanto.streams.plan.Section;
import dev.suvanto.streams.plan.Vertex;
import dev.suvanto.streams.progress.Checkpoint;
import dev.suvanto.streams.progress.Progress;
import dev.suvanto.streams.state.StateFailedException;
import dev.suvanto.streams.state.local.NodeState;
import dev.suvanto.streams.state.local.TaskState;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The actor of one partition of one section on one node, as its owner or as a standby. It runs
 * among the handlers, since steps are users' code. Its public calls are for any thread.
 *
 * <p>An owner first fences its predecessor's producer, and only then reads its checkpoint and
 * restores its stores. Whatever goes wrong later, it goes back to its last commit: by a rollback
 * after a step has failed, and by starting over after trouble of the engine's.
 */
public final class Task {
  private static final Logger LOG = LoggerFactory.getLogger(Task.class);
  private static final long FIRST_WAIT_MS = 50;
  private static final long LONGEST_WAIT_MS = 5_000;
  private static final int QUIET_INTERRUPTIONS = 3;

  final Membership membership;
  final Reports reports;
  final Setbacks setbacks;
  final Routes routes;
  final Map<Vertex, Long> elsewhere = new HashMap<>();
  private final Setup setup;
  private final Section section;
  private final int partition;
  private final Consumer<Optional<ReadFailedException>> onStanding;
  private final Ref<Runnable> self;

  private Turns turns;
  private boolean owns;
  private boolean gaveUp;
  private int interruptions;
  private int stepFailures;
  private Cancellable pause = Cancellable.NOTHING;
  private CompletionStage<Void> closed = completedStage(null);
  private @Nullable CompletableFuture<Void> releasing;
  private @Nullable TaskState state;
  private @Nullable TransactionalProducer producer;
  private @Nullable Shift shift;

  /**
   * The topics are those that it reads. The consumer is told when the task gives up, and when it
   * tries again.
   */
  public Task(
      Setup setup,
      Section section,
      List<String> topics,
      int partition,
      Membership membership,
      Consumer<Optional<ReadFailedException>> onStanding) {
    this.setup = setup;
    this.section = section;
    this.partition = partition;
    this.membership = membership;
    this.onStanding = onStanding;
    reports =
        new Reports(
            membership,
            topics.stream()
                .map(setup::topic)
                .filter(topic -> partition < topic.partitions().size())
                .map(topic -> topic.partition(partition))
                .toList(),
            setup.clock());
    setbacks = new Setbacks(setup.plan().name(), setup.options().errorPolicy());
    routes = new Routes(setup.context());
    self = setup.context().stage().spawn("task", HANDLER, ref -> Runnable::run);
    turns = new Turns(self, this::failed);
  }

  /** Follows the stores' changelogs. Only for a task that is new. */
  public void standBy() {
    inTurn(() -> later(0, () -> openState().follow()));
  }

  /** Becomes the owner. */
  public void own() {
    inTurn(
        () -> {
          owns = true;
          var unused = closeShift();
          open();
        });
  }

  /** Goes back to its last commit, to take up a newer manifest. */
  public void reconsider() {
    inTurn(
        () -> {
          if (owns && releasing == null) {
            startOver(0);
          }
        });
  }

  public void resume() {
    inTurn(
        () -> {
          if (gaveUp && releasing == null) {
            clearStanding();
            stepFailures = 0;
            setbacks.forget();
            routes.forget();
            if (shift == null) {
              startOver(0);
            } else {
              shift.resume();
            }
          }
        });
  }

  /** A source of another task has come to an event time. */
  public void saw(Vertex source, long timeMs) {
    inTurn(
        () -> {
          elsewhere.merge(source, timeMs, Math::max);
          if (shift != null) {
            shift.again();
          }
        });
  }

  /** Ends the task, after a last commit if asked to. The stage does not fail. */
  public CompletionStage<Void> release(boolean commits) {
    var released = new CompletableFuture<Void>();
    inTurn(
        () -> {
          releasing = released;
          if (commits && shift != null) {
            shift.finish().thenRunAsync(this::end, this::inTurn);
          } else {
            end();
          }
        });
    return released;
  }

  /** Completes when the commit that is under way, if any, has ended. The stage does not fail. */
  public CompletionStage<Void> settled() {
    var settled = new CompletableFuture<Void>();
    inTurn(
        () -> {
          CompletionStage<Void> commit =
              shift == null ? completedStage(null) : shift.commitUnderWay();
          commit.whenComplete((done, failure) -> settled.complete(null));
        });
    return settled;
  }

  /** Cuts short a release that waits for its last commit. */
  public void abandon() {
    inTurn(this::end);
  }

  void inTurn(Runnable work) {
    self.tell(work);
  }

  private void end() {
    var released = releasing;
    if (released != null && !released.isDone()) {
      closeAll();
      closed.thenCompose(done -> self.stop()).thenRun(() -> released.complete(null));
    }
  }

  private TaskState openState() {
    if (state == null) {
      state = NodeState.of(setup.context(), setup.plan().name()).task(partition, section.stores());
    }
    return state;
  }

  private void open() {
    if (interruptions < QUIET_INTERRUPTIONS) {
      reports.restoring("");
    }
    turns.after(closed, done -> fence());
  }

  private void fence() {
    if (!membership.inForce()) {
      later(FIRST_WAIT_MS, this::fence);
      return;
    }
    var timeout = setup.options().commitInterval().plus(setup.settings().transactionTimeout());
    var id = Names.producer(setup.plan().name(), section.name(), partition);
    var opened = setup.context().transactions().open(id, timeout);
    producer = opened;
    turns.after(
        opened.ready(),
        ready -> {
          var restoring = openState().restore();
          turns.after(readProgress().thenCombine(restoring, (read, done) -> read), this::work);
        });
  }

  private CompletionStage<Progress> readProgress() {
    return Progress.read(setup.engine(), setup.plan().name());
  }

  private void work(Progress progress) {
    // Otherwise the pipeline was edited or reset, and the job is about to hear of it.
    if (producer != null && progress.manifest().filter(setup.manifest()::runsBeside).isPresent()) {
      var at = new Workplace(setup, section, partition, turns, new InHand());
      shift = new Shift(this, at, openState(), producer, progress);
      shift.start();
    }
  }

  void committed(TaskState flushed, OpenTransaction transaction, List<Checkpoint.Lane> lanes) {
    if (flushed.equals(state)) {
      var written = transaction.written();
      flushed.committed(
          topic -> requireNonNull(written.get(setup.topic(topic).partition(partition))));
      setbacks.committed(lanes);
      interruptions = 0;
    }
  }

  /** The steps have flushed at a second position since the last failure, which is then past. */
  void progressed() {
    stepFailures = 0;
  }

  void giveUp(ReadFailedException why) {
    LOG.error("{}", why.getMessage(), why.getCause());
    gaveUp = true;
    reports.stopped(why.position(), String.valueOf(why.getMessage()));
    onStanding.accept(Optional.of(why));
  }

  private void clearStanding() {
    gaveUp = false;
    onStanding.accept(Optional.empty());
  }

  private void failed(Throwable failure) {
    if (releasing != null) {
      LOG.warn("{} ends without a last commit", subject(), failure);
      end();
    } else if (failure instanceof Replay) {
      rollBack(0);
    } else if (failure instanceof ReadFailedException unreadable) {
      closeAll();
      giveUp(unreadable);
    } else if (failure instanceof Interruption interruption) {
      interrupted(interruption.reason);
    } else if (failure instanceof StateFailedException || !owns) {
      interrupted(failure);
    } else {
      stepFailed(failure);
    }
  }

  /** No record can be skipped to get past a step that fails on a timer, a watermark or a flush. */
  private void stepFailed(Throwable failure) {
    OnError policy = setup.options().errorPolicy();
    stepFailures++;
    if (stepFailures <= policy.retryCount()) {
      LOG.warn("{} goes back to its last commit: {}", subject(), Setbacks.text(failure));
      rollBack(setbacks.waitMs(stepFailures));
    } else {
      closeAll();
      giveUp(stopped(ReadFailedException.Reason.HANDLER, "a step fails between records", failure));
    }
  }

  private void interrupted(Throwable failure) {
    var reason =
        Failures.translate(failure) instanceof RefusedException refused
            ? refused.reason()
            : RefusedException.Reason.UNAVAILABLE;
    if (owns && (reason == RefusedException.Reason.DAMAGED || lostATopic())) {
      closeAll();
      giveUp(stopped(ReadFailedException.Reason.UNREADABLE, "a topic cannot be used", failure));
      return;
    }
    interruptions++;
    String why =
        "%s starts again from its last commit: %s".formatted(subject(), Setbacks.text(failure));
    LOG.warn("{}", why);
    if (owns && interruptions >= QUIET_INTERRUPTIONS) {
      reports.restoring(why);
    }
    startOver(Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS << Math.min(interruptions - 1, 10)));
  }

  private boolean lostATopic() {
    var catalog = setup.context().node().catalog().state();
    return setup.topics().values().stream().anyMatch(topic -> catalog.topic(topic.id()).isEmpty());
  }

  private ReadFailedException stopped(
      ReadFailedException.Reason reason, String what, Throwable cause) {
    return new ReadFailedException(
        reason,
        new Position(section.name(), partition, -1),
        "%s has stopped at its last commit, as %s: %s"
            .formatted(subject(), what, Setbacks.text(cause)),
        cause);
  }

  private String subject() {
    return "Task %s-%d of pipeline '%s'".formatted(section.name(), partition, setup.plan().name());
  }

  private void rollBack(long waitMs) {
    reports.restoring("");
    var settled = closeShift();
    turns.after(
        settled,
        done -> {
          openState().rollback();
          later(waitMs, () -> turns.after(readProgress(), this::work));
        });
  }

  private void startOver(long waitMs) {
    closeAll();
    routes.forget();
    if (gaveUp) {
      clearStanding();
    }
    later(waitMs, owns ? this::open : () -> turns.after(closed, done -> openState().follow()));
  }

  private void later(long waitMs, Runnable work) {
    var current = turns;
    if (waitMs == 0) {
      current.execute(work);
    } else {
      pause = setup.clock().schedule(Duration.ofMillis(waitMs), () -> current.execute(work));
    }
  }

  private CompletionStage<Void> closeShift() {
    pause.cancel();
    turns.end();
    turns = new Turns(self, this::failed);
    var ending = shift;
    shift = null;
    return ending == null ? completedStage(null) : ending.close();
  }

  private void closeAll() {
    var unused = closeShift();
    if (producer != null) {
      producer.close();
      producer = null;
    }
    if (state != null) {
      closed = state.close();
      state = null;
    }
  }
}
