package dev.suvanto.server.client;

import dev.suvanto.SuvantoException;
import dev.suvanto.server.api.Call;
import dev.suvanto.server.api.Call.Nothing;
import dev.suvanto.server.api.CursorCalls;
import dev.suvanto.server.api.CursorCalls.Page;
import dev.suvanto.server.api.CursorCalls.Progress;
import dev.suvanto.server.endpoint.Daemons;
import dev.suvanto.server.endpoint.Printing;
import dev.suvanto.server.output.Results;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Prints a cursor's pages, and counts one as done only when standard output has taken it. */
final class RemotePrinting implements Printing {
  private static final int RENEWALS_PER_LEASE = 4;

  private final Requests requests;
  private final String id;
  private final Results out;
  private final CompletableFuture<Void> done;

  /** Keeps the cursor while a pager holds up the output. */
  private final ScheduledExecutorService renewals =
      Executors.newSingleThreadScheduledExecutor(new Daemons("suvanto-renew"));

  private long pagesDone;
  private volatile boolean finishing;

  RemotePrinting(Requests requests, CursorCalls.Opened cursor, Results out, Executor threads) {
    this.requests = requests;
    this.out = out;
    id = cursor.id();
    long intervalMs = Math.max(1, cursor.leaseMs() / RENEWALS_PER_LEASE);
    renewals.scheduleWithFixedDelay(this::renew, intervalMs, intervalMs, TimeUnit.MILLISECONDS);
    done = CompletableFuture.runAsync(this::printPages, threads);
  }

  @Override
  public CompletionStage<?> done() {
    return done;
  }

  @Override
  public void finish() {
    boolean over = done.isDone();
    Progress progress = stop();
    renewals.shutdown();
    if (over && done.isCompletedExceptionally()) {
      tryOnce(CursorCalls.CLOSE, progress);
      done.join();
    } else {
      requests.persistently(CursorCalls.CLOSE, id, progress);
    }
  }

  /** Waits for a page that is being printed. */
  private Progress stop() {
    finishing = true;
    synchronized (this) {
      return new Progress(pagesDone);
    }
  }

  private void printPages() {
    Page page;
    do {
      page = requests.persistently(CursorCalls.NEXT, id, new Progress(pagesDone));
    } while (print(page.lines()) && !page.end());
  }

  private synchronized boolean print(byte[] lines) {
    if (!finishing && lines.length > 0) {
      out.lines(lines);
      out.flush();
      pagesDone++;
    }
    return !finishing;
  }

  private void renew() {
    tryOnce(CursorCalls.RENEW, new Nothing());
  }

  private <Q> void tryOnce(Call<Q, ?> call, Q body) {
    try {
      requests.once(call, id, body);
    } catch (SuvantoException ignored) {
      // Whatever is wrong, the printing itself meets it and reports it.
    }
  }
}
