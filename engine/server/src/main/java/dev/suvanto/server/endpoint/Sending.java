package dev.suvanto.server.endpoint;

import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.Outgoing;
import dev.suvanto.Topic;
import dev.suvanto.server.api.ProducerCalls.Item;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Writes to a topic of an engine in this process. */
public final class Sending implements Writing {
  /** Far below the half of the send buffer that {@link Topic#whenWritable} promises. */
  private static final int BYTES_BETWEEN_WAITS = 128 << 10;

  private static final int RECORD_OVERHEAD_BYTES = 32;
  private static final int MAX_UNCOUNTED = 100_000;

  private final Topic<byte[], byte[]> topic;

  /** Only the oldest is made a future, since a batch that somebody waits for stops gathering. */
  private final Queue<CompletionStage<?>> uncounted = new ArrayDeque<>();

  private @Nullable CompletableFuture<?> oldest;
  private long bytesSinceWait;
  private long written;
  private long unknown;
  private @Nullable Throwable failure;
  private boolean ended;

  public Sending(Topic<byte[], byte[]> topic) {
    this.topic = topic;
  }

  @Override
  public void check(Item record) {
    topic.check(Outgoing.of(record.key(), record.value()));
  }

  @Override
  public synchronized boolean send(Item record) {
    bytesSinceWait += record.sizeBytes() + RECORD_OVERHEAD_BYTES;
    if (bytesSinceWait > BYTES_BETWEEN_WAITS && !ended) {
      bytesSinceWait = 0;
      topic.whenWritable().toCompletableFuture().join();
    }
    while (!uncounted.isEmpty() && (oldest().isDone() || uncounted.size() >= MAX_UNCOUNTED)) {
      countOldest();
    }
    if (ended || failure != null) {
      return false;
    }
    Outgoing<byte[], byte[]> untimed = Outgoing.of(record.key(), record.value());
    Long timeMs = record.timestampMs();
    uncounted.add(topic.send(timeMs == null ? untimed : untimed.at(Instant.ofEpochMilli(timeMs))));
    return true;
  }

  @Override
  public synchronized Outcome end() {
    ended = true;
    while (!uncounted.isEmpty()) {
      countOldest();
    }
    return new Outcome(written, unknown, failure);
  }

  private CompletableFuture<?> oldest() {
    if (oldest == null) {
      oldest = uncounted.element().toCompletableFuture();
    }
    return oldest;
  }

  private void countOldest() {
    var send = oldest();
    uncounted.remove();
    oldest = null;
    try {
      send.join();
      written++;
    } catch (CompletionException e) {
      unknown += e.getCause() instanceof OutcomeUnknownException ? 1 : 0;
      failure = failure == null ? e : failure;
    }
  }
}
