package dev.suvanto.sql.capture;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.suvanto.engine.Failures;
import java.sql.SQLException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.PGReplicationStream;

/**
 * All waiting of a capture's thread. Meanwhile it tells the database that the stream is alive, or a
 * long truncation would outlast {@code wal_sender_timeout} on every try.
 */
final class Pulse {
  private static final long INTERVAL_MS = 250;

  private final CompletableFuture<?> ending;
  private @Nullable PGReplicationStream stream;
  private long lastMs = nowMs();

  /** Once {@code ending} is complete, each call throws {@link CancellationException}. */
  Pulse(CompletableFuture<?> ending) {
    this.ending = ending;
  }

  /** Real time, as the database has it. */
  static long nowMs() {
    return System.nanoTime() / 1_000_000;
  }

  void keepAlive(@Nullable PGReplicationStream open) {
    stream = open;
  }

  void beat() throws SQLException {
    if (ending.isDone()) {
      throw new CancellationException("The capture is ending");
    }
    if (stream != null && nowMs() - lastMs >= INTERVAL_MS) {
      lastMs = nowMs();
      stream.forceUpdateStatus();
    }
  }

  void rest(long durationMs) throws SQLException {
    LockSupport.parkNanos(MILLISECONDS.toNanos(durationMs));
    beat();
  }

  <T extends @Nullable Object> T await(CompletionStage<T> stage) throws SQLException {
    var future = stage.toCompletableFuture();
    var waiter = Thread.currentThread();
    var unused = future.whenComplete((result, failure) -> LockSupport.unpark(waiter));
    beat();
    while (!future.isDone()) {
      rest(INTERVAL_MS);
    }
    try {
      return future.join();
    } catch (RuntimeException failure) {
      throw Failures.translate(failure);
    }
  }
}
