package dev.suvanto.engine.consumer;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.CommitMode;
import dev.suvanto.PartitionProgress;
import dev.suvanto.Position;
import dev.suvanto.ReadFailedException;
import dev.suvanto.Start;
import dev.suvanto.Subscription;
import dev.suvanto.TopicPartition;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.transaction.Claimant;
import dev.suvanto.engine.transaction.Staging;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The users' side of a {@link Session}. */
final class RunningSubscription<K, V> implements Subscription, Claimant {
  final Session<K, V> session;
  private final EngineContext engine;
  private final CompletionStage<Void> done;

  RunningSubscription(Session<K, V> session) {
    this.session = session;
    engine = session.consumers.engine();
    done = engine.toUser(session.done);
  }

  @Override
  public CompletionStage<Void> ready() {
    return engine.toUser(session.holdings.ready);
  }

  @Override
  public Set<TopicPartition> assignment() {
    return session.holdings.snapshot().partitions();
  }

  @Override
  public CompletionStage<Set<TopicPartition>> whenAssigned(Predicate<Set<TopicPartition>> wanted) {
    return firstThatFits(completedFuture(session.holdings.snapshot()), wanted);
  }

  private CompletionStage<Set<TopicPartition>> firstThatFits(
      CompletionStage<Holdings.Snapshot> from, Predicate<Set<TopicPartition>> wanted) {
    return engine
        .toUser(from)
        .thenCompose(
            now ->
                wanted.test(now.partitions())
                    ? completedFuture(now.partitions())
                    : firstThatFits(now.next(), wanted));
  }

  @Override
  public List<PartitionProgress> status() {
    return session.turns.call(
        () ->
            session.holdings.feeds().stream()
                .filter(Feed::held)
                .map(feed -> feed.progress(session.traffic.paused(feed)))
                .toList());
  }

  @Override
  public CompletionStage<ReadFailedException> whenStopped() {
    return engine.toUser(session.firstStop);
  }

  @Override
  public CompletionStage<Void> seek(TopicPartition partition, Start to) {
    requireNonNull(to);
    return onceReady(() -> seek(held(partition), to));
  }

  @Override
  public CompletionStage<Void> seek(Start to) {
    requireNonNull(to);
    return onceReady(
        () ->
            CompletableFuture.allOf(
                session.holdings.feeds().stream()
                    .filter(feed -> feed.hold == Feed.Hold.OWNED)
                    .map(feed -> seek(feed, to).toCompletableFuture())
                    .toArray(CompletableFuture<?>[]::new)));
  }

  private CompletionStage<Void> seek(Feed<K, V> feed, Start to) {
    if (!session.running()) {
      throw session.ended();
    }
    if (feed.hold != Feed.Hold.OWNED) {
      throw notHeld(feed.name);
    }
    return session.moves.seek(feed, to);
  }

  @Override
  public void pause() {
    change(
        () -> {
          session.traffic.pause(true);
          session.holdings.feeds().forEach(session.traffic::review);
        });
  }

  @Override
  public void pause(TopicPartition partition) {
    change(
        () -> {
          session.traffic.pausedPartitions.add(partition);
          Optional.ofNullable(session.holdings.held(partition)).ifPresent(session.traffic::review);
        });
  }

  @Override
  public void resume() {
    change(
        () -> {
          session.traffic.pause(false);
          session.traffic.pausedPartitions.clear();
          session.holdings.feeds().forEach(this::restart);
        });
  }

  @Override
  public void resume(TopicPartition partition) {
    change(
        () -> {
          session.traffic.pausedPartitions.remove(partition);
          Optional.ofNullable(session.holdings.held(partition)).ifPresent(this::restart);
        });
  }

  private void restart(Feed<K, V> feed) {
    if (session.running()) {
      feed.failure = null;
      session.traffic.review(feed);
    }
  }

  @Override
  public CompletionStage<Void> commit(Position handled) {
    return ask(
        () -> {
          var feed = byHand(handled);
          return session.ledger.commit(feed, session.ledger.after(feed, handled.offset()));
        });
  }

  @Override
  public Staging after(Position handled) {
    return session.turns.call(
        () -> {
          var feed = byHand(handled);
          return session.ledger.staging(
              Map.of(feed.id, session.ledger.after(feed, handled.offset())));
        });
  }

  private Feed<K, V> byHand(Position handled) {
    if (session.plan.commitMode != CommitMode.BY_HAND) {
      throw new Fault(
          Fault.Kind.INVALID,
          "Only a member of a group with commit(CommitMode.BY_HAND) commits by hand.");
    }
    return held(new TopicPartition(handled.topic(), handled.partition()));
  }

  @Override
  public CompletionStage<Void> drain() {
    change(() -> session.drain(null));
    return done;
  }

  @Override
  public void abandon() {
    change(() -> session.abort(new Fault(Fault.Kind.CLOSED, "The subscription was abandoned.")));
  }

  @Override
  public CompletionStage<Void> done() {
    return done;
  }

  private Feed<K, V> held(TopicPartition partition) {
    var feed = session.holdings.held(partition);
    if (feed == null) {
      throw notHeld(partition);
    }
    return feed;
  }

  private static Fault notHeld(TopicPartition partition) {
    return new Fault(
        Fault.Kind.FENCED,
        "The subscription does not hold %s, so its position is unchanged.".formatted(partition));
  }

  private void change(Runnable step) {
    session.turns.call(
        () -> {
          step.run();
          return true;
        });
  }

  /** Takes effect at once if it can, so that a handler's own seek comes before its next entry. */
  private CompletionStage<Void> onceReady(Supplier<CompletionStage<Void>> request) {
    return engine.toUser(
        session.turns.call(
            () ->
                session.holdings.ready.isDone() || !assignment().isEmpty()
                    ? attempt(request)
                    : session.holdings.ready.thenCompose(nothing -> request.get())));
  }

  private CompletionStage<Void> ask(Supplier<CompletionStage<Void>> request) {
    return engine.toUser(session.turns.call(() -> attempt(request)));
  }

  private static CompletionStage<Void> attempt(Supplier<CompletionStage<Void>> request) {
    return completedFuture(request).thenCompose(Supplier::get);
  }
}
