package dev.suvanto.mirror.run;

import dev.suvanto.RefusedException;
import dev.suvanto.actors.group.MemberEvent;
import dev.suvanto.actors.group.MemberSpec;
import dev.suvanto.actors.group.Membership;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.connector.Attempt;
import dev.suvanto.mirror.copy.Copier;
import dev.suvanto.mirror.copy.Order;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * One membership of a mirror's group, whose only partition is the mirror's own topic. The member
 * that is given it copies, on a thread of its own, since Kafka's clients block. The group only
 * chooses: it is the transactional id that keeps a former owner from writing.
 */
final class Tenure implements Attempt, Copier.Owner {
  private static final Duration RELEASE_DEADLINE = Duration.ofMinutes(1);

  /** What the copier last reported. */
  record Gauge(int partitions, long lag) {}

  private final EngineContext engine;
  private final Order order;
  private final LongAdder records;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> done = new CompletableFuture<>();

  /** Fails if the end was not asked for. */
  private final CompletableFuture<Void> ending = new CompletableFuture<>();

  private final AtomicReference<@Nullable CompletableFuture<Void>> wish = new AtomicReference<>();
  private final CompletableFuture<Void> copied = new CompletableFuture<>();
  private volatile @Nullable CompletableFuture<Void> goal;
  private volatile @Nullable Gauge gauge;
  private boolean owning;

  Tenure(EngineContext engine, Order order, LongAdder records) {
    this.engine = engine;
    this.order = order;
    this.records = records;
  }

  Tenure join() {
    var spec = new MemberSpec("mirror", Set.of(order.ledger().name()), RELEASE_DEADLINE);
    if (order.once()) {
      caughtUp().thenRun(this::stop);
    }
    Membership member = engine.node().groups().join(order.group(), spec, this::onEvent);
    ending.whenComplete((asked, failure) -> onEnding());
    copied
        .handle((nothing, failure) -> engine.toUser(member.leave()))
        .thenCompose(leaving -> leaving.exceptionally(unheard -> null))
        .thenCompose(left -> copied)
        .thenCompose(whole -> ending)
        .whenComplete((nothing, failure) -> finish(failure));
    return this;
  }

  synchronized boolean isOwner() {
    return owning;
  }

  Optional<Gauge> gauge() {
    return Optional.ofNullable(gauge);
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
    var mine = new CompletableFuture<Void>();
    var earlier = wish.compareAndExchange(null, mine);
    if (done.isDone()) {
      abandon(wish.getAndSet(null));
    }
    return earlier == null ? mine : earlier;
  }

  @Override
  public void stop() {
    ending.complete(null);
  }

  @Override
  public boolean isStopping() {
    return ending.isDone();
  }

  @Override
  public @Nullable CompletableFuture<Void> takeGoal() {
    goal = wish.getAndSet(null);
    return goal;
  }

  @Override
  public void progressed(long copiedRecords, int partitions, long lag) {
    records.add(copiedRecords);
    gauge = new Gauge(partitions, lag);
    ready.complete(null);
  }

  @Override
  public void refreshed() {
    gauge().ifPresent(known -> new Listings(engine).copying(order, known));
  }

  private void onEvent(MemberEvent event) {
    if (event instanceof MemberEvent.Assigned assigned) {
      if (assigned.partitions().isEmpty()) {
        ready.complete(null);
      } else {
        own();
      }
    } else if (event instanceof MemberEvent.Failed failed) {
      ending.completeExceptionally(failed.fault());
    } else if (event instanceof MemberEvent.Lost lost) {
      ending.completeExceptionally(passing("It has lost its place in its group: " + lost.why()));
    } else if (event instanceof MemberEvent.Revoke) {
      ending.completeExceptionally(passing("Another node takes over."));
    }
  }

  private synchronized void own() {
    if (!owning && !ending.isDone()) {
      owning = true;
      var thread = new Thread(this::copy, "suvanto-mirror-" + order.name());
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void onEnding() {
    if (!isOwner()) {
      copied.complete(null);
    }
  }

  private void copy() {
    try {
      Copier.run(engine, order, this);
      copied.complete(null);
    } catch (Throwable failure) {
      copied.completeExceptionally(failure);
    }
  }

  private void finish(@Nullable Throwable failure) {
    if (failure == null) {
      done.complete(null);
    } else {
      done.completeExceptionally(failure);
    }
    abandon(wish.getAndSet(null));
    abandon(goal);
  }

  private static void abandon(@Nullable CompletableFuture<Void> waiting) {
    if (waiting != null) {
      waiting.completeExceptionally(passing("The mirror has stopped copying."));
    }
  }

  private static RefusedException passing(String why) {
    return new RefusedException(RefusedException.Reason.UNAVAILABLE, why);
  }
}
