package dev.suvanto.engine.table;

import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.engine.table.Request.CatchUp;
import dev.suvanto.engine.table.Request.Reach;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Those who wait for a table to get somewhere in its log. Part of the table's actor. */
final class Waiters {
  private static final Comparator<Waiter> BY_PLACE =
      Comparator.<Waiter>comparingInt(waiter -> waiter.partition)
          .thenComparingLong(waiter -> waiter.offset)
          .thenComparingLong(waiter -> waiter.number);

  private static final class Waiter {
    final int partition;
    final long offset;
    final long number;
    final Runnable onReached;
    Cancellable timer = Cancellable.NOTHING;

    Waiter(int partition, long offset, long number, Runnable onReached) {
      this.partition = partition;
      this.offset = offset;
      this.number = number;
      this.onReached = onReached;
    }
  }

  private final TopicSource source;
  private final Executor actor;
  private final Supplier<Replay> replay;
  private final TreeSet<Waiter> forOffsets = new TreeSet<>(BY_PLACE);

  /** Those who came before the present replay started, and so need only that it has loaded. */
  private final List<CatchUp> forLoad = new ArrayList<>();

  /** Those who came later, and wait for the offsets at which they found the partitions. */
  private final Set<CatchUp> catchingUp = new LinkedHashSet<>();

  private long made;

  Waiters(TopicSource source, Executor actor, Supplier<Replay> replay) {
    this.source = source;
    this.actor = actor;
    this.replay = replay;
  }

  void awaitLoad(CatchUp request) {
    forLoad.add(request);
  }

  void catchUp(CatchUp request) {
    catchingUp.add(request);
    int partitions = replay.get().contents().layout.partitions();
    ask(
        source.describeFirst(partitions),
        request.answer(),
        statuses -> catchUp(request, statuses, 0));
  }

  private void catchUp(CatchUp request, List<PartitionStatus> all, int from) {
    if (!catchingUp.contains(request)) {
      return;
    }
    for (int partition = from; partition < all.size(); partition++) {
      long offset = all.get(partition).stableOffset();
      if (!replay.get().hasReached(partition, offset)) {
        int following = partition + 1;
        forOffsets.add(
            new Waiter(partition, offset, made++, () -> catchUp(request, all, following)));
        return;
      }
    }
    catchingUp.remove(request);
    request.answer().complete(replay.get().contents());
  }

  void reach(Reach request) {
    var position = request.position();
    int partitions = replay.get().contents().layout.partitions();
    if (position.partition() < 0 || position.partition() >= partitions) {
      refuse(request, Reason.INVALID, "the topic's partitions are 0 to " + (partitions - 1));
      return;
    }
    if (position.offset() < 0 || position.offset() == Long.MAX_VALUE) {
      refuse(request, Reason.INVALID, "no record can have that offset");
      return;
    }
    Runnable answer = () -> request.answer().complete(replay.get().contents());
    if (replay.get().hasReached(position.partition(), position.offset() + 1)) {
      answer.run();
    } else {
      var waiter = new Waiter(position.partition(), position.offset() + 1, made++, answer);
      forOffsets.add(waiter);
      inquire(request, waiter, false);
    }
  }

  /** Asks whether the position can still come, and while it can, asks again now and then. */
  private void inquire(Reach request, Waiter waiter, boolean overdue) {
    var timeout = source.settings().waitTimeout();
    ask(
        source.describe(waiter.partition),
        request.answer(),
        status -> {
          if (!forOffsets.contains(waiter)) {
            return;
          }
          if (waiter.offset > status.endOffset()) {
            forOffsets.remove(waiter);
            refuse(
                request,
                Reason.INVALID,
                "the partition ends before offset %d. The position is not from this topic, or its record was lost with memory durability"
                    .formatted(status.endOffset()));
          } else if (overdue && waiter.offset > status.stableOffset()) {
            forOffsets.remove(waiter);
            refuse(
                request,
                Reason.UNAVAILABLE,
                "after %s the partition is committed only up to offset %d. Try again later"
                    .formatted(timeout, status.stableOffset()));
          } else {
            Runnable again = () -> actor.execute(() -> inquire(request, waiter, true));
            waiter.timer = source.stage().clock().schedule(timeout, again);
          }
        });
  }

  private <T> void ask(CompletionStage<T> question, CompletableFuture<?> answer, Consumer<T> then) {
    question.whenComplete(
        (value, failure) -> {
          if (failure == null) {
            actor.execute(() -> then.accept(value));
          } else {
            answer.completeExceptionally(source.explain("cannot answer", failure));
          }
        });
  }

  private static void refuse(Reach request, Reason reason, String why) {
    Position position = request.position();
    var message = "The table cannot be read as of " + position + ": " + why + ".";
    request.answer().completeExceptionally(new RefusedException(reason, message));
  }

  /** A new replay starts. The offsets that were found before may no longer exist. */
  void onRestart() {
    forLoad.addAll(catchingUp);
    catchingUp.clear();
  }

  void onLoaded() {
    var contents = replay.get().contents();
    forLoad.forEach(request -> request.answer().complete(contents));
    forLoad.clear();
    for (int partition = 0; partition < contents.layout.partitions(); partition++) {
      onProgress(partition);
    }
  }

  void onProgress(int partition) {
    var least = new Waiter(partition, Long.MIN_VALUE, 0, () -> {});
    for (var waiter = forOffsets.ceiling(least);
        waiter != null
            && waiter.partition == partition
            && replay.get().hasReached(partition, waiter.offset);
        waiter = forOffsets.ceiling(least)) {
      forOffsets.remove(waiter);
      waiter.timer.cancel();
      waiter.onReached.run();
    }
  }

  void cancel() {
    forOffsets.forEach(waiter -> waiter.timer.cancel());
  }
}
