package dev.suvanto.engine.table;

import dev.suvanto.Table;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Hands a backlog's changes to a listener, on one handler thread at a time. */
final class ListenerWatch implements Table.Watch {
  /** After this many changes the thread goes back to its pool, so that others get a turn. */
  private static final int CHANGES_PER_TURN = 4_096;

  private final Backlog backlog;
  private final Consumer<RawChange> listener;
  private final Executor handlers;
  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private volatile boolean closed;

  ListenerWatch(Backlog backlog, Consumer<RawChange> listener, Executor handlers) {
    this.backlog = backlog;
    this.listener = listener;
    this.handlers = handlers;
  }

  ListenerWatch start() {
    backlog.whenMore(this::schedule);
    return this;
  }

  @Override
  public CompletionStage<Void> done() {
    return done.copy();
  }

  @Override
  public void close() {
    closed = true;
    backlog.ended().complete(null);
  }

  private void schedule() {
    handlers.execute(this::deliver);
  }

  private void deliver() {
    try {
      for (int i = 0; i < CHANGES_PER_TURN; i++) {
        boolean ended = backlog.ended().isDone();
        var change = closed || (ended && backlog.failure().isEmpty()) ? null : backlog.poll();
        if (change != null) {
          listener.accept(change);
        } else if (ended || closed) {
          backlog.discard();
          backlog.failure().ifPresentOrElse(done::completeExceptionally, () -> done.complete(null));
          return;
        } else {
          backlog.whenMore(this::schedule);
          return;
        }
      }
      schedule();
    } catch (Throwable failure) {
      backlog.discard();
      done.completeExceptionally(failure);
    }
  }
}
