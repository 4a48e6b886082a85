package dev.suvanto.server.http;

import dev.suvanto.RefusedException;
import dev.suvanto.server.api.CursorCalls.Page;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The page or two between a reading and its client. See {@link CursorCalls}. Thread-safe. */
final class Cursor {
  /** How long a request waits for a page. */
  private static final long WAIT_MS = 1000;

  /** {@code more} lets the reading offer its next page. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Offer(byte[] lines, Runnable more) {}

  private final boolean readsAhead;
  private final CompletableFuture<Void> closing = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private final Queue<Offer> pages = new ArrayDeque<>();
  private CompletableFuture<Boolean> news = new CompletableFuture<>();
  private long pagesDone;
  private boolean ended;
  private @Nullable Throwable failure;

  /**
   * A cursor that reads ahead has its next page made while the client takes the present one. That
   * is wrong for a group, which commits a page when it is asked for more.
   */
  Cursor(boolean readsAhead) {
    this.readsAhead = readsAhead;
  }

  /** Called again only once {@code more} has been run. */
  synchronized void offer(byte[] lines, Runnable more) {
    pages.add(new Offer(lines, more));
    if (readsAhead && pages.size() == 1) {
      more.run();
    }
    wake();
  }

  /** The reading has let go of all that it held, and offers no more. */
  void end(@Nullable Throwable why) {
    mark(why);
    if (why == null) {
      released.complete(null);
    } else {
      released.completeExceptionally(why);
    }
  }

  /** Tells the reading to stop, and then to call {@link #end}. */
  CompletionStage<Void> closing() {
    return closing;
  }

  synchronized CompletionStage<Page> next(long done) {
    acknowledge(done);
    news.complete(false);
    news = new CompletableFuture<>();
    if (!pages.isEmpty() || ended) {
      return CompletableFuture.completedStage(present());
    }
    return news.completeOnTimeout(false, WAIT_MS, TimeUnit.MILLISECONDS)
        .thenApply(any -> present());
  }

  /** Completes when the reading has ended, and fails if it did. */
  CompletionStage<Void> close(long done) {
    try {
      acknowledge(done);
    } finally {
      abort();
    }
    return released;
  }

  /** A client that still waits must not take this for the end of its topic. */
  void abort() {
    mark(
        new RefusedException(
            RefusedException.Reason.CLOSED, "The server closed the cursor before its end."));
    closing.complete(null);
  }

  private void mark(@Nullable Throwable why) {
    synchronized (this) {
      if (!ended) {
        ended = true;
        failure = why;
      }
    }
    wake();
  }

  private synchronized void wake() {
    news.complete(true);
  }

  private synchronized void acknowledge(long done) {
    if (done == pagesDone + 1 && !pages.isEmpty()) {
      pagesDone = done;
      Offer finished = pages.remove();
      Offer releasing = readsAhead ? pages.peek() : finished;
      if (releasing != null) {
        releasing.more().run();
      }
    } else if (done != pagesDone) {
      throw new RefusedException(
          RefusedException.Reason.CONFLICT,
          "'pagesDone' is %d, but the cursor has given %d."
              .formatted(done, pagesDone + (pages.isEmpty() ? 0 : 1)));
    }
  }

  private synchronized Page present() {
    if (!pages.isEmpty()) {
      return new Page(pages.element().lines(), false);
    }
    if (failure != null) {
      throw new CompletionException(failure);
    }
    return new Page(new byte[0], ended);
  }
}
