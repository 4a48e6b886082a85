package dev.suvanto.engine.table;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.SuvantoException;
import dev.suvanto.engine.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One handle's hold on a shared table, from before its topic is found until it is closed. Requests
 * reach the table in the order in which they were made. Thread-safe.
 */
final class TableLink {
  private final String topic;
  private final TableSettings settings;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final List<Request> early = new ArrayList<>();
  private @Nullable SharedTable attached;
  private @Nullable SuvantoException closed;

  /** The table, while this handle may read it. */
  private volatile @Nullable SharedTable serving;

  TableLink(String topic, TableSettings settings) {
    this.topic = topic;
    this.settings = settings;
  }

  CompletionStage<Void> ready() {
    var failure = failure();
    return failure == null ? ready : CompletableFuture.failedStage(failure);
  }

  /** Null unless the handle is ready, and neither it nor the table has ended. */
  @Nullable Contents contentsIfReady() {
    var table = serving;
    return table == null ? null : table.contents();
  }

  Contents contents() {
    var contents = contentsIfReady();
    if (contents == null) {
      throw refusal();
    }
    return contents;
  }

  /** Made anew for each call, so that its stack trace shows the caller. */
  private SuvantoException refusal() {
    var failure = failure();
    if (failure == null) {
      return new RefusedException(
          Reason.UNAVAILABLE,
          "The table of topic '%s' is still loading, so it cannot tell yet which keys are absent. Wait for ready() before reading."
              .formatted(topic));
    }
    var message = String.valueOf(failure.getMessage());
    return failure instanceof RefusedException refused
        ? new RefusedException(refused.reason(), message, failure.getCause())
        : new SuvantoException(message, failure.getCause());
  }

  private synchronized @Nullable SuvantoException failure() {
    return closed != null || attached == null ? closed : attached.ending();
  }

  synchronized void submit(Request request) {
    if (closed != null) {
      request.answer().completeExceptionally(closed);
    } else if (attached != null) {
      attached.submit(request, this);
    } else if (early.size() < settings.maxWaiting()) {
      early.add(request);
    } else {
      request.answer().completeExceptionally(SharedTable.tooManyWaiting(topic, settings));
    }
  }

  /** Takes over a hold on the table. */
  synchronized void attach(SharedTable table) {
    if (closed != null) {
      table.release(this, closed);
      return;
    }
    attached = table;
    early.forEach(this::submit);
    early.clear();
    var caughtUp = new CompletableFuture<Contents>();
    caughtUp.whenComplete((contents, failure) -> onCaughtUp(failure));
    submit(new Request.CatchUp(caughtUp));
  }

  private synchronized void onCaughtUp(@Nullable Throwable failure) {
    if (failure == null) {
      serving = attached;
      ready.complete(null);
    } else {
      close(Failures.translate(failure));
    }
  }

  synchronized void close(SuvantoException why) {
    if (closed != null) {
      return;
    }
    closed = why;
    serving = null;
    ready.completeExceptionally(why);
    early.forEach(request -> request.answer().completeExceptionally(why));
    early.clear();
    if (attached != null) {
      attached.release(this, why);
      attached = null;
    }
  }
}
