package dev.suvanto.engine.producer;

import dev.suvanto.Position;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.stage.UserFuture;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What became of one batch. It holds none of the batch's bytes, so users may keep it. */
final class Outcome {
  /** With more futures than this, one more wake-up costs less than looking for blocked threads. */
  private static final int MAX_OFFERED = 32;

  private record Waiter(int index, UserFuture<Position> future) {}

  private final PartitionId partition;
  private final Callbacks handlers;
  private final Runnable onAwaited;
  private volatile boolean awaited;
  private @Nullable List<Waiter> waiters;
  private long baseOffset;
  private @Nullable SuvantoException failure;
  private volatile boolean settled;

  Outcome(PartitionId partition, Callbacks handlers, Runnable onAwaited) {
    this.onAwaited = onAwaited;
    this.partition = partition;
    this.handlers = handlers;
  }

  int partition() {
    return partition.index();
  }

  /** Whether somebody has asked for a record's result. */
  boolean isAwaited() {
    return awaited;
  }

  CompletableFuture<Position> futureOf(int index) {
    var future = watch(index);
    if (!settled && !awaited) {
      awaited = true;
      onAwaited.run();
    }
    return future;
  }

  /** For those who can wait for the batch's turn in a flood. */
  CompletableFuture<Position> watch(int index) {
    var waiter = new Waiter(index, new UserFuture<>());
    if (settled || !enlist(waiter)) {
      answer(waiter);
    }
    return waiter.future();
  }

  /** Completes, never with a failure, when the batch's fate is known. */
  CompletableFuture<Void> whenSettled() {
    return futureOf(0).handle((position, failed) -> null);
  }

  /** Meaningful once settled. */
  @Nullable SuvantoException failure() {
    return failure;
  }

  /** Meaningful once stored. */
  Position positionOf(int index) {
    return new Position(partition.topic(), partition.index(), baseOffset + index);
  }

  static CompletableFuture<Void> whenAllSettled(Stream<Outcome> outcomes) {
    return CompletableFuture.allOf(
        outcomes.map(Outcome::whenSettled).toArray(CompletableFuture<?>[]::new));
  }

  void stored(long offset) {
    baseOffset = offset;
    settle();
  }

  void failed(SuvantoException cause) {
    failure = cause;
    settle();
  }

  private synchronized boolean enlist(Waiter waiter) {
    if (settled) {
      return false;
    }
    if (waiters == null) {
      waiters = new ArrayList<>();
    }
    waiters.add(waiter);
    return true;
  }

  private synchronized void settle() {
    settled = true;
    var toAnswer = waiters;
    waiters = null;
    if (toAnswer == null) {
      return;
    }
    if (toAnswer.size() <= MAX_OFFERED) {
      toAnswer.removeIf(waiter -> waiter.future().offerToWaiter(() -> answer(waiter)));
    }
    if (!toAnswer.isEmpty()) {
      handlers.execute(() -> handlers.answerEach(toAnswer, this::answer));
    }
  }

  private void answer(Waiter waiter) {
    if (failure == null) {
      waiter.future().complete(positionOf(waiter.index()));
    } else {
      waiter.future().completeExceptionally(failure);
    }
  }
}
