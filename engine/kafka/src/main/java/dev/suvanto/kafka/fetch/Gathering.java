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
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Fills one fetch's reply, on the connection's thread.
 *
 * <p>First it sweeps the partitions for what they have now. Their answers are taken in the
 * request's order, since clients rotate that order to share the reply fairly, and only a few are
 * asked ahead, so little is read that will not fit. If the sweep brings less than the client's
 * minimum, it leaves a watch with each partition, until there is enough or the time is up.
 *
 * <p>A read is charged to the listener's memory from when it is asked for: its credit at first, and
 * its size once it has come. Reading ahead takes only memory that can be spared.
 */
final class Gathering {
  /** How long a sweep waits for a partition, which may be between leaders. */
  private static final long PATIENCE_MS = 10_000;

  private static final int FIRST_AHEAD = 4;
  private static final int MOST_AHEAD = 16;

  /** What the client asked of the whole reply, within the limits. */
  record Terms(Isolation isolation, int minBytes, int maxBytes, long maxWaitNanos) {
    boolean waits() {
      return minBytes > 0 && maxWaitNanos > 0;
    }
  }

  private final Partitions partitions;
  private final Budget memory;
  private final ScheduledExecutorService thread;
  private final Watches watches;
  private final Terms terms;
  private final List<Portion> portions;
  private final long startNanos = System.nanoTime();
  private final Map<Portion, Cancellable> asked = new HashMap<>();

  /** The sweep's answers that wait for earlier ones, as the steps that take them. */
  private final Map<Portion, Runnable> arrived = new HashMap<>();

  /** What is charged for each of the sweep's reads until it is taken. */
  private final Map<Portion, Long> heldBytes = new HashMap<>();

  private final Runnable onMemoryFree;
  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private @Nullable Future<?> timer;
  private int begun;
  private int swept;
  private int ahead = FIRST_AHEAD;
  private int bytes;
  private boolean ending;

  /** Whether a partition was passed over for want of memory. */
  private boolean starved;

  Gathering(
      Partitions partitions,
      Budget memory,
      ScheduledExecutorService thread,
      Watches watches,
      Terms terms,
      List<Portion> portions) {
    this.partitions = partitions;
    this.memory = memory;
    this.thread = thread;
    this.watches = watches;
    this.terms = terms;
    this.portions = portions;
    onMemoryFree = () -> thread.execute(this::finish);
  }

  /** Completes on the connection's thread, when every portion is in the reply. */
  CompletionStage<Void> start() {
    sweep();
    if (swept < portions.size()) {
      timer = thread.schedule(this::giveUp, PATIENCE_MS, TimeUnit.MILLISECONDS);
    }
    return done;
  }

  private int roomBytes() {
    return (int) Math.min(Math.max(terms.maxBytes() - bytes, 0), memory.freeBytes());
  }

  private void sweep() {
    while (swept < portions.size()) {
      var take = arrived.remove(portions.get(swept));
      if (take != null) {
        take.run();
        swept++;
      } else if (begun < portions.size() && mayBegin(portions.get(begun))) {
        begin(portions.get(begun++));
      } else {
        return;
      }
    }
    waitForMore();
  }

  private boolean mayBegin(Portion next) {
    if (heldBytes.isEmpty() || bytes >= terms.maxBytes()) {
      return begun - swept < ahead || roomBytes() == 0;
    }
    return begun - swept < ahead && memory.spares(Math.min(next.roomBytes(), terms.maxBytes()));
  }

  private void begin(Portion portion) {
    if (roomBytes() == 0) {
      starved |= bytes < terms.maxBytes();
      glance(portion);
      return;
    }
    var request = request(portion, false);
    // A watch's answer may be on its way, which only a client that would wait can afford to miss.
    var watch = terms.waits() ? watches.find(portion.id(), request) : null;
    if (watch == null) {
      hold(portion, request.creditBytes());
      asked.put(
          portion,
          partitions.fetch(
              portion.id(), request, result -> thread.execute(() -> onFetched(portion, result))));
      return;
    }
    var result = watch.poll();
    if (result == null && watch.readsAhead()) {
      watch.listen(fetched -> onFetched(portion, fetched));
      asked.put(portion, () -> watch.listen(null));
      return;
    }
    arrived.put(
        portion,
        result == null ? () -> portion.note(watch.status()) : () -> takeSwept(portion, result));
  }

  private void onFetched(Portion portion, FetchResult result) {
    if (!done.isDone()) {
      asked.remove(portion);
      hold(portion, Portion.sizeOf(result));
      onSwept(portion, () -> takeSwept(portion, result));
    }
  }

  private void hold(Portion portion, long sizeBytes) {
    memory.charge(sizeBytes);
    var before = heldBytes.put(portion, sizeBytes);
    if (before != null) {
      memory.release(before);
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
    starved |= memory.freeBytes() == 0;
    if (!starved) {
      portions.forEach(this::await);
    } else if (memory.claim(0, onMemoryFree)) {
      finish(); // The client asks again as soon as that can bring records.
    }
  }

  private void await(Portion portion) {
    if (!portion.isFull() && roomBytes() > 0) {
      var watch =
          watches.place(portion.id(), request(portion, true), portion.status().orElseThrow());
      watch.listen(result -> onAwaited(portion, result));
      asked.put(portion, () -> watch.listen(null));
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

  private FetchRequest request(Portion portion, boolean waits) {
    int creditBytes = waits ? portion.maxBytes() : Math.min(portion.roomBytes(), roomBytes());
    return request(portion, creditBytes, waits);
  }

  private FetchRequest request(Portion portion, int creditBytes, boolean waits) {
    return new FetchRequest(
        LogPosition.at(portion.nextOffset()),
        Math.max(1, Math.min(creditBytes, terms.maxBytes())),
        terms.isolation(),
        waits,
        /* raw= */ true);
  }

  private int take(Portion portion, FetchResult result) {
    long held = Objects.requireNonNullElse(heldBytes.remove(portion), 0L);
    int room = (int) Math.min(Math.max(terms.maxBytes() - bytes, 0), memory.freeBytes() + held);
    int taken = portion.take(result, room, bytes == 0 && room > 0);
    bytes += taken;
    memory.charge(taken);
    memory.release(held);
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
      asked.values().forEach(Cancellable::cancel);
      if (starved) {
        memory.withdraw(onMemoryFree);
      }
      memory.release(bytes + heldBytes.values().stream().mapToLong(Long::longValue).sum());
      portions.forEach(this::watchIfAtEnd);
      done.complete(null);
      // Behind the writing of the reply, which would otherwise compete with it.
      thread.execute(() -> portions.forEach(this::readAhead));
    }
  }

  /** The client's next request will start here. */
  private void watchIfAtEnd(Portion portion) {
    if (terms.waits() && !portion.isFull()) {
      portion
          .status()
          .filter(status -> portion.nextOffset() >= status.newest(terms.isolation()).offset())
          .ifPresent(status -> watches.place(portion.id(), request(portion, true), status));
    }
  }

  /**
   * A client that is far behind asks again only when it has worked through this reply, so the next
   * read is made meanwhile. It is at most twice what was just sent. It does not wait, since the
   * next reply waits for it: a partition that cannot be read says so at once.
   */
  private void readAhead(Portion portion) {
    if (terms.waits()
        && !watches.has(portion.id())
        && portion.roomBytes() < portion.maxBytes() / 2
        && memory.spares(2L * bytes)) {
      portion
          .status()
          .filter(status -> portion.nextOffset() < status.newest(terms.isolation()).offset())
          .ifPresent(
              status ->
                  watches.place(portion.id(), request(portion, portion.maxBytes(), false), status));
    }
  }

  private void cancelTimer() {
    if (timer != null) {
      timer.cancel(false);
    }
  }
}
