package dev.suvanto.server.http;

import dev.suvanto.RefusedException;
import dev.suvanto.server.api.CursorCalls.Page;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The one page between a reading and its client. See {@link CursorCalls}. Thread-safe. */
final class Cursor {
  /** How long a request waits for a page. */
  private static final long WAIT_MS = 1000;

  private final CompletableFuture<Void> closing = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private CompletableFuture<Boolean> news = new CompletableFuture<>();
  private long pagesDone;
  private byte @Nullable [] page;
  private Runnable onPageDone = () -> {};
  private boolean ended;
  private @Nullable Throwable failure;

  /** Called again only once {@code onDone} has been run. */
  void offer(byte[] lines, Runnable onDone) {
    synchronized (this) {
      page = lines;
      onPageDone = onDone;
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
    if (page != null || ended) {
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
    if (done == pagesDone + 1 && page != null) {
      pagesDone = done;
      page = null;
      onPageDone.run();
    } else if (done != pagesDone) {
      throw new RefusedException(
          RefusedException.Reason.CONFLICT,
          "'pagesDone' is %d, but the cursor has given %d."
              .formatted(done, pagesDone + (page == null ? 0 : 1)));
    }
  }

  private synchronized Page present() {
    if (page != null) {
      return new Page(page, false);
    }
    if (failure != null) {
      throw new CompletionException(failure);
    }
    return new Page(new byte[0], ended);
  }
}
