package dev.suvanto.server.cli;

import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.Outgoing;
import dev.suvanto.Topic;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Sends records no faster than a topic takes them, and counts what became of each. Thread-safe, so
 * that it can be ended while its sender waits for input.
 */
final class Sending {
  /** Far below the half of the send buffer that {@link Topic#whenWritable} promises. */
  private static final int BYTES_BETWEEN_WAITS = 128 << 10;

  private static final int RECORD_OVERHEAD_BYTES = 32;
  private static final int MAX_UNCOUNTED = 100_000;

  /** {@code failure} is the first, if any send failed. */
  record Outcome(long written, long unknown, @Nullable Throwable failure) {}

  private final Topic<byte[], byte[]> topic;
  private final Queue<CompletableFuture<?>> uncounted = new ArrayDeque<>();
  private long bytesSinceWait;
  private long written;
  private long unknown;
  private @Nullable Throwable failure;
  private boolean ended;

  Sending(Topic<byte[], byte[]> topic) {
    this.topic = topic;
  }

  /** Sends a record, unless a send has failed or sending has ended, and says whether it did. */
  synchronized boolean send(Outgoing<byte[], byte[]> record, int sizeBytes) {
    bytesSinceWait += sizeBytes + RECORD_OVERHEAD_BYTES;
    if (bytesSinceWait > BYTES_BETWEEN_WAITS && !ended) {
      bytesSinceWait = 0;
      topic.whenWritable().toCompletableFuture().join();
    }
    while (!uncounted.isEmpty()
        && (uncounted.element().isDone() || uncounted.size() >= MAX_UNCOUNTED)) {
      count(uncounted.remove());
    }
    if (ended || failure != null) {
      return false;
    }
    uncounted.add(topic.send(record).toCompletableFuture());
    return true;
  }

  /** Waits until every send has been acknowledged or has failed. */
  synchronized Outcome end() {
    ended = true;
    while (!uncounted.isEmpty()) {
      count(uncounted.remove());
    }
    return new Outcome(written, unknown, failure);
  }

  private void count(CompletableFuture<?> send) {
    try {
      send.join();
      written++;
    } catch (CompletionException e) {
      unknown += e.getCause() instanceof OutcomeUnknownException ? 1 : 0;
      failure = failure == null ? e : failure;
    }
  }
}
