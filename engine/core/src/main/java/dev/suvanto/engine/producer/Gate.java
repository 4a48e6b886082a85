package dev.suvanto.engine.producer;

import dev.suvanto.SuvantoException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What all handles on one topic name share. It holds sends, in order, until the topic has been
 * created, so that a later send through any handle cannot overtake them. It also remembers the
 * latest failure, for {@code flush}. Thread-safe.
 */
final class Gate {
  private record Held(CompletableFuture<?> awaited, Supplier<Runnable> pass) {}

  /** One occurrence, told from the next by identity. */
  static final class Failure {
    final SuvantoException cause;

    Failure(SuvantoException cause) {
      this.cause = cause;
    }
  }

  private final String topic;
  private final Callbacks handlers;
  private final Consumer<SuvantoException> onFailure;
  private final Deque<Held> held = new ArrayDeque<>();
  private volatile boolean open = true;
  private volatile @Nullable Failure lastFailure;
  private boolean stopped;

  Gate(String topic, Callbacks handlers, Consumer<SuvantoException> onFailure) {
    this.onFailure = onFailure;
    this.topic = topic;
    this.handlers = handlers;
  }

  String topic() {
    return topic;
  }

  /** Whether nothing is held, so that a send may go straight to its batch. */
  boolean isOpen() {
    return open;
  }

  /**
   * Calls {@code pass} once {@code awaited} is done, or the engine has stopped, and all that was
   * held before has passed. What it returns is run without the gate's lock, and may call users.
   */
  void hold(CompletableFuture<?> awaited, Supplier<Runnable> pass) {
    synchronized (this) {
      held.add(new Held(awaited, pass));
      if (!open) {
        return;
      }
      open = false;
    }
    release();
  }

  /** Completes when all that is held now has passed. */
  CompletableFuture<Void> whenPassed() {
    var passed = new CompletableFuture<Void>();
    hold(CompletableFuture.completedFuture(this), () -> () -> passed.complete(null));
    return passed;
  }

  void stop() {
    synchronized (this) {
      stopped = true;
    }
    handlers.execute(this::release);
  }

  void note(SuvantoException failure) {
    lastFailure = new Failure(failure);
    onFailure.accept(failure);
  }

  @Nullable Failure lastFailure() {
    return lastFailure;
  }

  private void release() {
    var afterwards = new ArrayList<Runnable>();
    // The lock is kept throughout, or a busy sender could keep the gate shut for ever.
    synchronized (this) {
      while (!held.isEmpty() && (stopped || held.element().awaited().isDone())) {
        afterwards.add(held.remove().pass().get());
      }
      open = held.isEmpty();
      if (!open) {
        held.element().awaited().whenCompleteAsync((value, failure) -> release(), handlers);
      }
    }
    handlers.answerEach(afterwards, Runnable::run);
  }
}
