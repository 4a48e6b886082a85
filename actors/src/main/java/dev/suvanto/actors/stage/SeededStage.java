package dev.suvanto.actors.stage;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A stage whose every step is chosen by a {@link SeededScheduler}. For that one thread only. */
final class SeededStage implements Stage, Clock {
  private final SeededScheduler scheduler;
  private final ToLongFunction<Lane> delayMs;
  private final Executor gate;
  private final Set<Cell<?>> cells = new LinkedHashSet<>();
  private final Activity activity = new Activity();
  private boolean stopped;

  SeededStage(SeededScheduler scheduler, ToLongFunction<Lane> delayMs, Executor gate) {
    this.gate = gate;
    this.delayMs = delayMs;
    this.scheduler = scheduler;
  }

  @Override
  public Clock clock() {
    return this;
  }

  @Override
  public long nowMs() {
    return scheduler.clock().nowMs();
  }

  @Override
  public long monotonicMs() {
    return scheduler.clock().monotonicMs();
  }

  @Override
  public Cancellable schedule(Duration delay, Runnable task) {
    return scheduler.clock().schedule(delay, () -> submit(Lane.ENGINE, task));
  }

  @Override
  public RandomGenerator random() {
    return scheduler.random();
  }

  @Override
  public <M> Ref<M> spawn(String name, Lane lane, Function<Ref<M>, Actor<M>> create) {
    var cell = new Cell<M>(lane);
    cells.add(cell);
    cell.enqueue(() -> cell.actor = create.apply(cell));
    return cell;
  }

  @Override
  public Executor executor(Lane lane) {
    return task -> {
      if (lane == Lane.HANDLER) {
        dispatch(lane, task);
      } else {
        submit(lane, task);
      }
    };
  }

  @Override
  public CompletionStage<Void> idle() {
    return activity.idle();
  }

  @Override
  public CompletionStage<Void> stop() {
    stopped = true;
    List<Cell<?>> running = new ArrayList<>(cells);
    running.forEach(Cell::end);
    return CompletableFuture.completedStage(null);
  }

  private void submit(Lane lane, Runnable task) {
    dispatch(
        lane,
        () -> {
          if (!stopped) {
            task.run();
          }
        });
  }

  private void dispatch(Lane lane, Runnable task) {
    long waitMs = delayMs.applyAsLong(lane);
    activity.submit(
        task,
        counted -> {
          Runnable step = () -> gate.execute(counted);
          if (waitMs == 0) {
            scheduler.submit(step);
          } else {
            scheduler.clock().schedule(Duration.ofMillis(waitMs), () -> scheduler.submit(step));
          }
        });
  }

  private final class Cell<M> implements Ref<M> {
    private final Lane lane;
    private final Queue<Runnable> mailbox = new ArrayDeque<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private @Nullable Actor<M> actor;
    private boolean scheduled;

    Cell(Lane lane) {
      this.lane = lane;
    }

    @Override
    public void tell(M message) {
      enqueue(
          () -> {
            if (actor != null) {
              Delivery.deliver(actor, message);
            }
          });
    }

    @Override
    public CompletionStage<Void> stop() {
      if (stopped) {
        end();
      }
      enqueue(this::end);
      return ended;
    }

    private void end() {
      cells.remove(this);
      var last = actor;
      actor = null;
      if (last != null) {
        last.stopped();
      }
      ended.complete(null);
    }

    private void enqueue(Runnable step) {
      mailbox.add(step);
      wake();
    }

    private void wake() {
      if (!scheduled && !mailbox.isEmpty()) {
        scheduled = true;
        submit(lane, this::runOne);
      }
    }

    private void runOne() {
      try {
        mailbox.remove().run();
      } finally {
        scheduled = false;
        wake();
      }
    }
  }
}
