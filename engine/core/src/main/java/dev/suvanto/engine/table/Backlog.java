package dev.suvanto.engine.table;

import dev.suvanto.FellBehindException;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The changes that one subscriber has yet to take. The table's actor adds to it without ever
 * waiting, and one thread at a time takes from it.
 *
 * <p>The content, and the outcome of a rebuild or of retention, can be as large as the table. Those
 * are queued as pairs of snapshots, and two such pairs at a time do not count against the limit.
 */
final class Backlog {
  private static final int FREE_DIFFERENCES = 2;

  private record Part(Iterator<RawChange> changes, long sizeBytes, boolean free) {}

  private static final Part NOTHING = new Part(Collections.emptyIterator(), 0, false);

  private final String topic;
  private final long limitBytes;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final Queue<Part> parts = new ArrayDeque<>();
  private volatile boolean begun;
  private long queuedBytes;
  private int freeParts;
  private @Nullable Runnable onMore;

  /** The part that the subscriber is in. Only its thread touches it. */
  private Part current = NOTHING;

  Backlog(String topic, long limitBytes) {
    this.topic = topic;
    this.limitBytes = limitBytes;
    ended.whenComplete((nothing, failure) -> wake());
  }

  /** Complete once no more changes will be added. */
  CompletableFuture<Void> ended() {
    return ended;
  }

  /** Notes that the subscription has been asked for. If it has ended by now, it was refused. */
  void begin() {
    begun = !ended.isDone();
  }

  /** Why it was refused, or why it has ended, unless that was by closing something. */
  Optional<Throwable> failure() {
    return ended
        .handle((nothing, failure) -> Optional.ofNullable(failure))
        .getNow(Optional.empty())
        .filter(
            e ->
                !(begun
                    && e instanceof RefusedException refused
                    && refused.reason() == Reason.CLOSED));
  }

  void addChanges(List<RawChange> changes, long sizeBytes) {
    add(changes.iterator(), sizeBytes, false);
  }

  void addDifference(Snapshot before, Snapshot after) {
    add(after.since(before), before.entries().heldBytes() + after.entries().heldBytes(), true);
  }

  private void add(Iterator<RawChange> changes, long sizeBytes, boolean isDifference) {
    if (enqueue(changes, sizeBytes, isDifference)) {
      wake();
    } else {
      ended.completeExceptionally(
          new FellBehindException(
              "A subscriber to the table of topic '%s' fell more than %d bytes of changes behind, and gets no more. Subscribe again with the content, or raise suvanto.table.subscriber-buffer."
                  .formatted(topic, limitBytes)));
    }
  }

  private synchronized boolean enqueue(
      Iterator<RawChange> changes, long sizeBytes, boolean isDifference) {
    if (ended.isDone()) {
      return true;
    }
    boolean free = isDifference && freeParts < FREE_DIFFERENCES;
    if (free) {
      freeParts++;
    } else if (queuedBytes > 0 && queuedBytes + sizeBytes > limitBytes) {
      parts.clear();
      return false;
    } else {
      queuedBytes += sizeBytes;
    }
    parts.add(new Part(changes, sizeBytes, free));
    return true;
  }

  /** The next change, or null if there is none for now. */
  @Nullable RawChange poll() {
    while (!current.changes().hasNext()) {
      if (!nextPart()) {
        return null;
      }
    }
    return current.changes().next();
  }

  private synchronized boolean nextPart() {
    if (current.free()) {
      freeParts--;
    } else {
      queuedBytes -= current.sizeBytes();
    }
    var next = parts.poll();
    current = next == null ? NOTHING : next;
    return next != null;
  }

  /** Runs a short task once, on any thread, as soon as there is a change to poll or an end. */
  void whenMore(Runnable task) {
    synchronized (this) {
      if (parts.isEmpty() && !ended.isDone()) {
        onMore = task;
        return;
      }
    }
    task.run();
  }

  /** Ends it and frees what it holds. For the subscriber's thread. */
  void discard() {
    ended.complete(null);
    synchronized (this) {
      parts.clear();
      current = NOTHING;
    }
  }

  private void wake() {
    Runnable task;
    synchronized (this) {
      task = onMore;
      onMore = null;
    }
    if (task != null) {
      task.run();
    }
  }
}
