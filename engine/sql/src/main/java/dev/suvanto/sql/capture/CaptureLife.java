package dev.suvanto.sql.capture;

import dev.suvanto.CommitMode;
import dev.suvanto.RefusedException;
import dev.suvanto.Subscription;
import dev.suvanto.engine.Engine;
import dev.suvanto.sql.connection.SqlFailures;
import dev.suvanto.sql.connector.Identity;
import dev.suvanto.sql.connector.Life;
import java.sql.SQLException;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * One instance of a capture, until its next failure. The member of the group that holds the one
 * partition of the checkpoints is the {@link Owner}, and the others stand by. The driver blocks, so
 * the work has a thread of its own.
 */
final class CaptureLife implements Life {
  private static final long STANDBY_REST_MS = 50;

  final Identity identity;
  final CaptureSettings settings;
  final Sessions sessions;
  final Progress progress = new Progress();
  final Pulse pulse;

  private final Engine engine;
  private final CapturePlan plan;
  private final LongAdder records;
  private final Subscription member;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> done = new CompletableFuture<>();

  /** The first reason to end: none for a stop. What that makes the thread throw is no news. */
  private final CompletableFuture<Void> ending = new CompletableFuture<>();

  CaptureLife(Engine engine, CapturePlan plan, Identity identity, LongAdder records) {
    this.engine = engine;
    this.plan = plan;
    this.identity = identity;
    this.records = records;
    settings = CaptureSettings.of(engine.context().config());
    sessions = new Sessions(plan.database());
    pulse = new Pulse(ending);
    member =
        engine
            .topic(Destination.checkpointsOf(identity.topic()))
            .group(identity.group())
            .commit(CommitMode.BY_HAND)
            .forEachBatch(checkpoints -> {});
  }

  Life start() {
    member.pause();
    member.done().whenComplete((left, failure) -> end(failure));
    var unused = ending.whenComplete((stopped, failure) -> sessions.close());
    if (plan.once()) {
      var unusedToo = progress.caughtUp().thenRun(this::stop);
    }
    var thread = new Thread(this::live, "suvanto-" + identity.name());
    thread.setDaemon(true);
    thread.start();
    return this;
  }

  String slotName() {
    return Slot.nameFor(engine, identity.topic());
  }

  @Override
  public CompletionStage<?> ready() {
    return ready;
  }

  @Override
  public CompletionStage<?> done() {
    return done;
  }

  @Override
  public CompletionStage<?> caughtUp() {
    return progress.caughtUp();
  }

  @Override
  public void resume() {} // It holds no record back: a row that fails ends it.

  @Override
  public void stop() {
    ending.complete(null);
  }

  @Override
  public OptionalLong lag() {
    return progress.lag();
  }

  private void live() {
    try {
      pulse.await(member.ready());
      var control = sessions.ordinary();
      standBy(control);
      member.whenAssigned(Set::isEmpty).thenRun(() -> end(replaced()));
      try (var destination = new Destination(engine, plan.spec(), settings, pulse, records)) {
        var owner = new Owner(this, control, destination);
        ready.complete(null);
        owner.run();
      }
    } catch (SQLException e) {
      end(SqlFailures.explain(plan.database(), e));
    } catch (Throwable failure) {
      end(failure);
    } finally {
      progress.end();
      member.drain().whenComplete((left, failure) -> finish());
    }
  }

  /** Until it is given the partition, it answers for the owner from that one's checkpoints. */
  private void standBy(Session control) throws SQLException {
    if (!member.assignment().isEmpty()) {
      return;
    }
    try (var checkpoints = engine.table(Destination.checkpointsOf(identity.topic()))) {
      pulse.await(checkpoints.ready());
      ready.complete(null);
      long nextMs = Pulse.nowMs();
      while (member.assignment().isEmpty()) {
        if (progress.isAsked() || Pulse.nowMs() >= nextMs) {
          nextMs = Pulse.nowMs() + settings.checkInterval().toMillis();
          progress.measure(control);
        }
        checkpoints.get(Destination.CHECKPOINT).ifPresent(progress::committed);
        pulse.rest(STANDBY_REST_MS);
      }
    }
  }

  private void end(@Nullable Throwable failure) {
    if (failure == null) {
      ending.complete(null);
    } else {
      ending.completeExceptionally(failure);
    }
  }

  private void finish() {
    var unused =
        ending.whenComplete(
            (stopped, failure) -> {
              if (failure == null) {
                done.complete(null);
              } else {
                done.completeExceptionally(failure);
              }
            });
  }

  private RefusedException replaced() {
    return new RefusedException(
        RefusedException.Reason.FENCED, "Another instance has taken over the capture.");
  }
}
