package dev.suvanto.kafka.fetch;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.kafka.connection.Budget;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection's waiting fetches at the ends of partitions, and its reads ahead. They stay in
 * place between its requests, so a consumer that keeps up costs a message only for each partition
 * that has news, and finds that news at hand when it asks. For the connection's thread.
 */
final class Watches {
  /** A watch that no request has wanted for one to two of these is given up. */
  private static final long LINGER_MS = 1_000;

  /** One partition's waiting fetch, and its answer until somebody takes that. */
  final class Watch {
    private final PartitionId id;
    private final FetchRequest request;
    private final PartitionStatus status;
    private Cancellable asked = Cancellable.NOTHING;
    private @Nullable Consumer<FetchResult> listener;
    private @Nullable FetchResult result;
    private long heldBytes;
    private boolean wanted = true;

    private Watch(PartitionId id, FetchRequest request, PartitionStatus status) {
      this.id = id;
      this.request = request;
      this.status = status;
    }

    /** The partition as it was when the watch was placed. */
    PartitionStatus status() {
      return status;
    }

    /** Whether there were records to read, so that the answer will not be long. */
    boolean readsAhead() {
      return request.from().offset() < status.newest(request.isolation()).offset();
    }

    /** The answer, if it has come, which ends the watch. */
    @Nullable FetchResult poll() {
      if (result != null) {
        end();
      }
      return result;
    }

    /** Has the answer handed over on a later turn of the thread, or with null, kept. */
    void listen(@Nullable Consumer<FetchResult> next) {
      listener = next;
      if (next != null && result != null) {
        thread.execute(this::deliver);
      }
    }

    private void onAnswer(FetchResult answer) {
      if (!isCurrent()) {
        return;
      }
      result = answer;
      long bytes = Portion.sizeOf(answer);
      if (listener != null) {
        deliver();
      } else if (memory.spares(bytes)) {
        heldBytes = bytes;
        memory.charge(bytes);
      } else {
        // It would leave no room for the very fetch that comes for it, which reads it again.
        end();
      }
    }

    private void deliver() {
      if (listener != null && result != null && isCurrent()) {
        end();
        listener.accept(result);
      }
    }

    private boolean isCurrent() {
      return equals(watches.get(id));
    }

    private void end() {
      watches.remove(id);
      if (result == null) {
        asked.cancel();
      }
      memory.release(heldBytes);
    }
  }

  private final Stage stage;
  private final Partitions partitions;
  private final Budget memory;
  private final ScheduledExecutorService thread;
  private final Map<PartitionId, Watch> watches = new HashMap<>();
  private boolean reviewing;

  Watches(Stage stage, Partitions partitions, Budget memory, ScheduledExecutorService thread) {
    this.stage = stage;
    this.partitions = partitions;
    this.memory = memory;
    this.thread = thread;
  }

  boolean has(PartitionId id) {
    return watches.containsKey(id);
  }

  /** The watch that reads on from where this request does. Any other of the partition is ended. */
  @Nullable Watch find(PartitionId id, FetchRequest request) {
    var watch = watches.get(id);
    if (watch == null) {
      return null;
    }
    if (!watch.request.from().equals(request.from())
        || watch.request.isolation() != request.isolation()) {
      watch.end();
      return null;
    }
    watch.wanted = true;
    return watch;
  }

  /** Finds a watch, or else places one with a partition that was last seen in this status. */
  Watch place(PartitionId id, FetchRequest request, PartitionStatus status) {
    var found = find(id, request);
    if (found != null) {
      return found;
    }
    var watch = new Watch(id, request, status);
    watches.put(id, watch);
    Address<FetchResult> replyTo = answer -> thread.execute(() -> watch.onAnswer(answer));
    stage.lendingThread(() -> watch.asked = partitions.fetch(id, request, replyTo));
    if (!reviewing) {
      reviewing = true;
      thread.schedule(this::review, LINGER_MS, TimeUnit.MILLISECONDS);
    }
    return watch;
  }

  private void review() {
    for (var watch : List.copyOf(watches.values())) {
      if (!watch.wanted && watch.listener == null) {
        watch.end();
      }
      watch.wanted = false;
    }
    reviewing = !watches.isEmpty();
    if (reviewing) {
      thread.schedule(this::review, LINGER_MS, TimeUnit.MILLISECONDS);
    }
  }
}
