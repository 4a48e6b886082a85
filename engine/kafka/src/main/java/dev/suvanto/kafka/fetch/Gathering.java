package dev.suvanto.kafka.fetch;

import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.connection.Budget;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Fills one fetch's reply, on the connection's thread.
 *
 * <p>First it sweeps the partitions for what they have now. Their answers are taken in the
 * request's order, since clients rotate that order to share the reply fairly, and only a few are
 * asked ahead, so little is read that will not fit. If the sweep brings less than the client's
 * minimum, it leaves a waiting fetch with each partition, until there is enough or the time is up.
 */
final class Gathering {
  /** How long a sweep waits for a partition, which may be between leaders. */
  private static final long PATIENCE_MS = 10_000;

  private static final int FIRST_AHEAD = 4;
  private static final int MOST_AHEAD = 16;

  /** What the client asked of the whole reply, within the limits. */
  record Terms(Isolation isolation, int minBytes, int maxBytes, long maxWaitNanos) {}

  private final Partitions partitions;
  private final Budget memory;
  private final ScheduledExecutorService thread;
  private final Terms terms;
  private final List<Portion> portions;
  private final long startNanos = System.nanoTime();
  private final Map<Portion, Cancellable> asked = new HashMap<>();

  /** The sweep's answers that wait for earlier ones, as the steps that take them. */
  private final Map<Portion, Runnable> arrived = new HashMap<>();

  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private @Nullable Future<?> timer;
  private int begun;
  private int swept;
  private int ahead = FIRST_AHEAD;
  private int bytes;
  private boolean ending;

  Gathering(
      Partitions partitions,
      Budget memory,
      ScheduledExecutorService thread,
      Terms terms,
      List<Portion> portions) {
    this.partitions = partitions;
    this.memory = memory;
    this.thread = thread;
    this.terms = terms;
    this.portions = portions;
  }

  /** Completes on the connection's thread, when every portion is in the reply. */
  CompletionStage<Void> start() {
    timer = thread.schedule(this::giveUp, PATIENCE_MS, TimeUnit.MILLISECONDS);
    sweep();
    return done;
  }

  private int roomBytes() {
    return (int) Math.min(Math.max(terms.maxBytes() - bytes, 0), memory.freeBytes());
  }

  private void sweep() {
    for (; swept < begun && arrived.containsKey(portions.get(swept)); swept++) {
      arrived.remove(portions.get(swept)).run();
    }
    for (; begun < portions.size() && (begun - swept < ahead || roomBytes() == 0); begun++) {
      var portion = portions.get(begun);
      if (roomBytes() > 0) {
        ask(portion, false, result -> onSwept(portion, () -> takeSwept(portion, result)));
      } else {
        glance(portion);
      }
    }
    if (swept == portions.size()) {
      waitForMore();
    }
  }

  /** A partition for which there is no room must still be told of. */
  private void glance(Portion portion) {
    partitions
        .glance(portion.id())
        .whenCompleteAsync(
            (status, failure) ->
                onSwept(
                    portion,
                    failure == null
                        ? () -> portion.note(status)
                        : () -> portion.fail(Refusal.of(failure).error())),
            thread);
  }

  private void onSwept(Portion portion, Runnable take) {
    if (!done.isDone()) {
      arrived.put(portion, take);
      sweep();
    }
  }

  /** Partitions with little to give are asked many at a time, and those with much a few. */
  private void takeSwept(Portion portion, FetchResult result) {
    int taken = take(portion, result);
    ahead = Math.min(MOST_AHEAD, taken == 0 ? 2 * ahead : 1 + roomBytes() / taken);
  }

  private void waitForMore() {
    long leftNanos = terms.maxWaitNanos() - (System.nanoTime() - startNanos);
    if (leftNanos <= 0
        || isEnough()
        || portions.stream().allMatch(Portion::isFull)
        || portions.stream().anyMatch(Portion::hasFailed)) {
      finish();
      return;
    }
    cancelTimer();
    timer = thread.schedule(this::finish, leftNanos, TimeUnit.NANOSECONDS);
    portions.forEach(this::await);
  }

  private void await(Portion portion) {
    if (!portion.isFull() && roomBytes() > 0) {
      ask(portion, true, result -> onAwaited(portion, result));
    }
  }

  private void onAwaited(Portion portion, FetchResult result) {
    take(portion, result);
    if (!isEnough() && !portion.isFull()) {
      await(portion);
    } else if (!ending) {
      // Behind the answers that have come with this one.
      ending = true;
      thread.execute(this::finish);
    }
  }

  private boolean isEnough() {
    return bytes >= Math.min(terms.minBytes(), terms.maxBytes());
  }

  private void ask(Portion portion, boolean waits, Consumer<FetchResult> then) {
    var request =
        new FetchRequest(
            LogPosition.at(portion.nextOffset()),
            Math.max(1, Math.min(portion.roomBytes(), roomBytes())),
            terms.isolation(),
            waits,
            /* raw= */ true);
    asked.put(
        portion,
        partitions.fetch(
            portion.id(),
            request,
            result ->
                thread.execute(
                    () -> {
                      if (asked.remove(portion) != null) {
                        then.accept(result);
                      }
                    })));
  }

  private int take(Portion portion, FetchResult result) {
    int room = roomBytes();
    int taken = portion.take(result, room, bytes == 0 && room > 0);
    bytes += taken;
    memory.charge(taken);
    return taken;
  }

  private void giveUp() {
    for (var portion : portions.subList(swept, portions.size())) {
      arrived.getOrDefault(portion, () -> portion.fail(Errors.NOT_LEADER_OR_FOLLOWER)).run();
    }
    finish();
  }

  /** Ends the fetch with what it has. */
  void finish() {
    if (!done.isDone()) {
      cancelTimer();
      portions.forEach(Portion::close);
      done.complete(null);
      asked.values().forEach(Cancellable::cancel);
      asked.clear();
      memory.release(bytes);
    }
  }

  private void cancelTimer() {
    if (timer != null) {
      timer.cancel(false);
    }
  }
}
