package dev.suvanto.actors.catalog;

import dev.suvanto.actors.fault.Fault;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The calls that wait for the catalog. Any thread adds, and the actor takes. They are kept outside
 * its mailbox, which has no limit and drops messages without a word once the actor has stopped.
 */
final class Calls {
  private final int limit;
  private final Queue<Call<?>> waiting;
  private final AtomicInteger unanswered = new AtomicInteger();
  private volatile @Nullable Fault shutBy;

  Calls(int limit) {
    this.limit = limit;
    waiting = new LinkedBlockingQueue<>(limit);
  }

  /** Throws a {@link Fault} if the call is not taken. */
  synchronized void add(Call<?> call) {
    if (shutBy != null) {
      throw shutBy;
    }
    if (!waiting.offer(call)) {
      throw new Fault(
          Fault.Kind.UNAVAILABLE,
          "%s calls are already waiting for the catalog, so this one was not taken. Try again when some have finished, or raise suvanto.catalog.max-waiting."
              .formatted(limit));
    }
    unanswered.incrementAndGet();
    var unused = call.reply().whenComplete((answer, failure) -> unanswered.decrementAndGet());
  }

  /** Whether calls are being taken, and all that were have been answered. */
  boolean quiet() {
    return shutBy == null && unanswered.get() == 0;
  }

  @Nullable Call<?> peek() {
    return waiting.peek();
  }

  void remove() {
    waiting.remove();
  }

  /** Refuses later calls, with the first reason that was given. */
  synchronized void shut(Fault reason) {
    if (shutBy == null) {
      shutBy = reason;
    }
  }

  /** Fails those that wait now, but not the calls that their callers make on hearing of it. */
  void failAll(Fault fault) {
    for (int left = waiting.size(); left > 0; left--) {
      waiting.remove().fail(fault);
    }
  }
}
