package dev.suvanto.engine.producer;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.RefusedException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** Accounts for the memory of one engine's unacknowledged records. Thread-safe. */
public final class SendBuffer {
  /** More than this in flight makes no disk faster, and gives the collector more to copy. */
  private static final long MAX_USEFUL_BYTES = 128 << 20;

  private static final CompletionStage<Void> WRITABLE = completedStage(null);

  private final long limitBytes;
  private final long writableBytes;
  private final Executor handlers;
  private final AtomicLong usedBytes = new AtomicLong();
  private final AtomicBoolean warned = new AtomicBoolean();
  private final Queue<CompletableFuture<Void>> waiting = new ConcurrentLinkedQueue<>();

  SendBuffer(long limitBytes, Executor handlers) {
    this.limitBytes = limitBytes;
    this.handlers = handlers;
    writableBytes = Math.min(limitBytes / 2, MAX_USEFUL_BYTES);
  }

  /** What a sender may add at once when it is writable, given that batches grow by doubling. */
  public long maxBurstBytes() {
    return limitBytes / 8;
  }

  boolean isWritable() {
    return usedBytes.get() <= writableBytes;
  }

  /** How much of a guess may be reserved before it is needed. Guesses never fill the buffer. */
  int affordable(int guessBytes) {
    return (int) Math.max(0, Math.min(guessBytes, (limitBytes / 2 - usedBytes.get()) / 4));
  }

  /** Completes on a handler thread, unless it is complete already. */
  public CompletionStage<Void> whenWritable() {
    if (isWritable()) {
      return WRITABLE;
    }
    var writable = new CompletableFuture<Void>();
    waiting.add(writable);
    wakeIfWritable();
    return writable;
  }

  /**
   * Takes room for more records.
   *
   * @throws RefusedException if there is none
   */
  void reserve(long bytes) {
    if (usedBytes.addAndGet(bytes) > limitBytes) {
      release(bytes);
      throw full();
    }
  }

  void release(long bytes) {
    usedBytes.addAndGet(-bytes);
    wakeIfWritable();
  }

  /** Each waiter gets a task of its own, since it may keep the thread to go on sending. */
  public long usedBytes() {
    return usedBytes.get();
  }

  public long limitBytes() {
    return limitBytes;
  }

  private void wakeIfWritable() {
    while (!waiting.isEmpty() && isWritable()) {
      var woken = waiting.poll();
      if (woken != null) {
        handlers.execute(() -> woken.complete(null));
      }
    }
  }

  private RefusedException full() {
    var message =
        "The send buffer's %,d bytes are full of records that are not yet acknowledged, so the record was refused. Wait for Topic.whenWritable(), send through Topic.sink(), or raise suvanto.producer.buffer-size."
            .formatted(limitBytes);
    if (!warned.getAndSet(true)) {
      LoggerFactory.getLogger(SendBuffer.class).warn(message);
    }
    return new RefusedException(RefusedException.Reason.BUFFER_FULL, message);
  }
}
