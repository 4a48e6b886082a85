package dev.suvanto.streams.state.local;

import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.rows.StorePart;
import dev.suvanto.streams.state.serving.Owners;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stores of one task. All calls come from the task's own turn. A standby calls {@link #follow}.
 * The owner calls {@link #restore}, and then goes round: records, {@link #afterBatch}, {@link
 * #flush}, and {@link #committed} or {@link #rollback}. It may take more records, and flush again,
 * while a commit is under way. After a commit of unknown outcome, or a {@link
 * dev.suvanto.streams.state.StateFailedException}, it closes this and opens another.
 */
public final class TaskState {
  private record Opened(StoreSpec<?> spec, StorePart part, Copy copy) {}

  private final @Nullable Copies copies;
  private final CacheBudget budget;
  private final List<Opened> opened = new ArrayList<>();
  private final Map<String, HeldStore> byName = new LinkedHashMap<>();
  private final List<Cancellable> offers = new ArrayList<>();
  private HeldStore[] stores = {};
  private long replayedRecords;
  private long heldBytes;
  private boolean closed;

  TaskState(Copies copies, String pipeline, int partition, List<StoreSpec<?>> specs) {
    this.copies = copies;
    budget = copies.budget;
    for (var spec : specs) {
      var part = new StorePart(pipeline, spec.name(), partition);
      opened.add(new Opened(spec, part, copies.open(part, spec)));
    }
  }

  private TaskState(List<StoreSpec<?>> specs) {
    copies = null;
    budget = new CacheBudget(Long.MAX_VALUE);
    specs.forEach(spec -> byName.put(spec.name(), HeldStore.detached(spec)));
    stores = byName.values().toArray(HeldStore[]::new);
  }

  /** Empty stores on the heap, which belong to no engine and need no restoring. */
  public static TaskState detached(List<StoreSpec<?>> specs) {
    return new TaskState(specs);
  }

  /** Keeps the local copies up with their changelogs, until they are restored or closed. */
  public void follow() {
    opened.forEach(each -> each.copy().follow());
  }

  /**
   * Brings the stores up to the ends of their changelogs, after which they answer queries. Call it
   * once, after the previous owner has been fenced. It completes on any thread.
   */
  public CompletionStage<Void> restore() {
    return Results.all(opened.stream().map(each -> each.copy().restore()))
        .thenAcceptBoth(Results.all(storeShapes()), (restored, stored) -> hold(restored));
  }

  private Stream<CompletionStage<Void>> storeShapes() {
    return opened.stream()
        .flatMap(each -> Stream.of(each.spec().keys(), each.spec().values()))
        .flatMap(codec -> codec.shapes().stream())
        .filter(shape -> engine().shapes().find(shape.hash()).isEmpty())
        .map(shape -> engine().node().catalog().registerShape(shape.hash(), shape.description()));
  }

  private synchronized void hold(List<Copy.Restored> restored) {
    for (int i = 0; i < opened.size() && !closed; i++) {
      var each = opened.get(i);
      var store = HeldStore.of(engine(), each.spec(), each.copy(), restored.get(i));
      byName.put(each.spec().name(), store);
      offers.add(Owners.of(engine()).offer(each.part(), each.spec(), store.rows));
      replayedRecords += restored.get(i).replayedRecords();
    }
    stores = byName.values().toArray(HeldStore[]::new);
  }

  private EngineContext engine() {
    return Objects.requireNonNull(copies).context;
  }

  /** How many changelog records it took to restore the stores. */
  public long replayedRecords() {
    return replayedRecords;
  }

  /** A restored store. */
  @SuppressWarnings("unchecked")
  public <S> S store(StoreSpec<S> spec) {
    var store = byName.get(spec.name());
    if (store == null) {
      throw new IllegalArgumentException(
          "This task has no store '%s', only %s. Declare it on the step that uses it."
              .formatted(spec.name(), byName.keySet()));
    }
    return (S) store.cache;
  }

  /**
   * Expires what the specs say has become too old.
   *
   * @param watermarksMs for a store's name, a time that its operators have seen
   */
  public void advance(ToLongFunction<String> watermarksMs) {
    byName.forEach((name, store) -> store.advance(watermarksMs.applyAsLong(name)));
  }

  /**
   * Keeps the caches within their budget, and so ends the life of every slot. Says whether to
   * commit now. While that stays true and a commit is under way, wait for it, since only a commit
   * frees what is uncommitted.
   */
  public boolean afterBatch() {
    long pinnedBytes = 0;
    boolean sweeping = false;
    for (var store : stores) {
      store.cache.tidy();
      pinnedBytes += store.cache.pinnedBytes();
      sweeping |= store.cache.sweepIsBehind();
    }
    long allowance = weigh();
    // A trim walks every cell, so it waits until it can free a good part of them.
    if (heldBytes > allowance && heldBytes - pinnedBytes > heldBytes / 4) {
      double kept = 0.75 * allowance / heldBytes;
      for (var store : stores) {
        store.cache.trim((long) (store.cache.heldBytes() * kept));
      }
      allowance = weigh();
    }
    return sweeping || pinnedBytes > allowance * 0.7;
  }

  private long weigh() {
    long before = heldBytes;
    heldBytes = 0;
    for (var store : stores) {
      heldBytes += store.cache.heldBytes();
    }
    budget.move(before, heldBytes);
    return budget.allowance(heldBytes);
  }

  /** Whether a flush would have anything to do. */
  public boolean hasChanges() {
    return Stream.of(stores).anyMatch(store -> store.cache.hasChanges());
  }

  /** Writes what has changed since the last flush. If this throws, roll back or close. */
  public void flush(ChangelogWriter writer) {
    for (var store : stores) {
      store.flush(writer);
    }
  }

  /**
   * The oldest flush has been committed, and now shows in queries.
   *
   * @param ends for a topic that the flush wrote to, the position after its last record
   */
  public void committed(Function<String, LogPosition> ends) {
    for (var store : stores) {
      store.committed(ends);
    }
  }

  /** Goes back to the last {@link #committed}. No later flush may commit any more. */
  public void rollback() {
    for (var store : stores) {
      store.cache.rollback();
    }
  }

  /** Drops what is uncommitted, and keeps the rest on this node. The stage does not fail. */
  public synchronized CompletionStage<Void> close() {
    closed = true;
    offers.forEach(Cancellable::cancel);
    budget.move(heldBytes, 0);
    heldBytes = 0;
    return Results.all(opened.stream().map(each -> each.copy().close())).thenRun(() -> {});
  }
}
