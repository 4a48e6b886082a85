package dev.suvanto.streams.run;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Suvanto;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.Failures;
import dev.suvanto.streams.job.Job;
import dev.suvanto.streams.job.JobOptions;
import dev.suvanto.streams.job.JobStatus;
import dev.suvanto.streams.query.Queries;
import dev.suvanto.streams.task.Setup;
import dev.suvanto.streams.task.Turns;
import dev.suvanto.streams.topology.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A job's handle, and the actor that starts it, starts it again when its plan is outdated, and ends
 * it.
 */
final class RunningJob implements Job {
  private static final Logger LOG = LoggerFactory.getLogger(Job.class);
  private static final Duration RETRY_WAIT = Duration.ofMillis(500);

  private final Suvanto engine;
  private final EngineContext context;
  private final Topology topology;
  private final JobOptions options;
  private final Runnable onEnd;
  private final Ref<Runnable> self;
  private final Turns calls;
  private final CompletableFuture<Void> started = new CompletableFuture<>();
  private final CompletableFuture<Void> done = new CompletableFuture<>();

  /** Completes like {@link #done}, unless the job ends without having read to its end. */
  private final CompletableFuture<Void> finished = new CompletableFuture<>();

  private final List<CompletableFuture<Void>> waiters = new ArrayList<>();
  private Turns attempt;
  private Cancellable onClose = Cancellable.NOTHING;
  private Cancellable pause = Cancellable.NOTHING;
  private @Nullable CompletionStage<Setup> preparing;
  private @Nullable Tenure tenure;

  /** Completes when the last attempt holds nothing any more. */
  private CompletionStage<Void> vacated = completedStage(null);

  private boolean between;
  private boolean ending;

  private RunningJob(Suvanto engine, Topology topology, JobOptions options, Runnable onEnd) {
    this.engine = engine;
    this.topology = topology;
    this.options = options;
    this.onEnd = onEnd;
    context = ((Engine) engine).context();
    self = context.stage().spawn("job", Lane.HANDLER, ref -> Runnable::run);
    calls = new Turns(self, failure -> end(Failures.translate(failure)));
    attempt = new Turns(self, this::failed);
  }

  static Job start(Suvanto engine, Topology topology, JobOptions options, Runnable onEnd) {
    var job = new RunningJob(engine, topology, options, onEnd);
    job.calls.execute(
        () -> {
          job.onClose = job.context.onClose(job::stop);
          job.launch();
        });
    return job;
  }

  private void launch() {
    between = false;
    attempt = new Turns(self, this::failed);
    var turns = attempt;
    var prepared = new Launch(engine, topology, options).prepare();
    preparing = prepared;
    turns.after(
        prepared,
        setup ->
            turns.after(
                Crew.warmTasks(setup),
                warm -> {
                  var begun = new Tenure(this, setup, warm, turns);
                  tenure = begun;
                  begun.crew.joined.thenRun(() -> started.complete(null));
                  waiters.forEach(begun::await);
                }));
  }

  private void failed(Throwable failure) {
    var cause = Failures.translate(Turns.causeOf(failure));
    boolean passes =
        cause instanceof RefusedException refused
            ? refused.reason() == Reason.UNAVAILABLE || refused.reason() == Reason.BUFFER_FULL
            : cause instanceof OutcomeUnknownException
                && (Turns.causeOf(failure) instanceof SuvantoException
                    || Turns.causeOf(failure) instanceof Fault);
    if (passes) {
      LOG.warn("Pipeline '{}' starts again: {}", name(), cause.getMessage());
      startAgain();
    } else {
      end(cause);
    }
  }

  void startAgain() {
    if (!between && !ending) {
      between = true;
      calls.after(
          vacate(),
          free -> {
            if (!ending) {
              pause =
                  context.stage().clock().schedule(RETRY_WAIT, () -> calls.execute(this::relaunch));
            }
          });
    }
  }

  private void relaunch() {
    if (!ending) {
      launch();
    }
  }

  private CompletionStage<Void> vacate() {
    var turns = attempt;
    if (tenure != null) {
      vacated = tenure.end().thenRunAsync(turns::end, self::tell);
    } else if (preparing != null) {
      turns.end();
      vacated = preparing.thenAccept(Setup::closeGlobals).exceptionally(failure -> null);
    }
    tenure = null;
    preparing = null;
    return vacated;
  }

  /** A bounded run has reached its end on every node. */
  void finish() {
    if (!ending) {
      close(null, true);
    }
  }

  void end(SuvantoException why) {
    close(why, false);
  }

  private void close(@Nullable SuvantoException why, boolean atEnd) {
    if (ending) {
      return;
    }
    ending = true;
    pause.cancel();
    if (why != null) {
      LOG.error("{}", why.getMessage());
    }
    vacate()
        .thenRun(
            () -> {
              onClose.cancel();
              onEnd.run();
              self.stop();
              var early =
                  why != null
                      ? why
                      : new RefusedException(
                          Reason.CLOSED, "Pipeline '" + name() + "' has stopped.");
              if (atEnd) {
                started.complete(null);
                finished.complete(null);
              } else {
                started.completeExceptionally(early);
                finished.completeExceptionally(early);
              }
              if (why == null) {
                done.complete(null);
              } else {
                done.completeExceptionally(why);
              }
            });
  }

  @Override
  public String name() {
    return topology.name();
  }

  @Override
  public JobOptions options() {
    return options;
  }

  @Override
  public CompletionStage<Void> started() {
    return context.toUser(started);
  }

  @Override
  public CompletionStage<Void> caughtUp() {
    var caughtUp = new CompletableFuture<Void>();
    calls.execute(
        () -> {
          waiters.removeIf(CompletableFuture::isDone);
          waiters.add(caughtUp);
          if (tenure != null) {
            tenure.await(caughtUp);
          }
        });
    return context.toUser(caughtUp.acceptEither(finished, either -> {}));
  }

  @Override
  public CompletionStage<JobStatus> status() {
    return started()
        .exceptionally(stopped -> null)
        .thenCompose(up -> Jobs.of(engine).status(name()));
  }

  @Override
  public Queries queries() {
    return Queries.of(engine, name()).after(started);
  }

  @Override
  public void resume() {
    calls.execute(
        () -> {
          if (tenure != null) {
            tenure.crew.resume();
          }
        });
  }

  @Override
  public CompletionStage<Void> stop() {
    calls.execute(() -> close(null, false));
    return context.toUser(done.exceptionally(failure -> null)).exceptionally(gone -> null);
  }

  @Override
  public CompletionStage<Void> done() {
    return done.isDone() ? done.minimalCompletionStage() : context.toUser(done);
  }

  @Override
  public CompletionStage<Job> reprocess() {
    var jobs = Jobs.of(engine);
    return stop()
        .thenCompose(stopped -> jobs.reset(name()))
        .thenApply(reset -> jobs.launch(topology, options));
  }
}
