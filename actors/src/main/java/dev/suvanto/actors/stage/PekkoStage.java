package dev.suvanto.actors.stage;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.DispatcherSelector;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/**
 * Carries each actor in a typed Pekko actor, on Suvanto's own dispatchers. Stages that share an
 * ActorSystem share those dispatchers, and so one is idle only when all of them are. Pekko starts
 * system actors and permits recoveries on dispatchers of its own, so {@link #idle} is exact only
 * where those run on a {@link TrackedPool} too, as they do in the test kit.
 */
public final class PekkoStage implements Stage {
  private static final Duration A_MOMENT = Duration.ofMillis(1);
  private static final AtomicLong STAGES = new AtomicLong();

  private final SystemClock realTime = new SystemClock();
  private final Clock time;
  private final Clock clock = new StageClock();
  private final ActorRef<Guardian.Command> guardian;
  private final Activity systemActivity;
  private final Map<Lane, Executor> executors = new EnumMap<>(Lane.class);

  /** The actors and tasks that {@link #stop} waits for. */
  private final Activity alive = new Activity();

  private final Set<PekkoRef<?>> refs = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile boolean stopped;

  /** A stage on real time, unless it is given a clock. */
  public PekkoStage(ActorSystem<?> system, Optional<Clock> time) {
    this.time = time.orElse(realTime);
    systemActivity = TrackedPool.activityOf(system.classicSystem().settings());
    for (var lane : Lane.values()) {
      // Pekko would report a bad value as a missing constructor.
      TrackedPool.maxThreads(system.settings().config().getConfig(pathOf(lane)));
      Executor dispatcher = system.dispatchers().lookup(dispatcher(lane));
      executors.put(
          lane,
          lane == Lane.HANDLER ? dispatcher : task -> alive.submit(guarded(task), dispatcher));
    }
    guardian =
        system.systemActorOf(
            Guardian.create(this::onGuardianEnd),
            "suvanto-" + STAGES.incrementAndGet(),
            dispatcher(Lane.ENGINE));
  }

  private static DispatcherSelector dispatcher(Lane lane) {
    return DispatcherSelector.fromConfig(pathOf(lane));
  }

  private static String pathOf(Lane lane) {
    return "suvanto.dispatchers." + lane.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public Clock clock() {
    return clock;
  }

  @Override
  public RandomGenerator random() {
    return ThreadLocalRandom.current();
  }

  @Override
  public <M> Ref<M> spawn(String name, Lane lane, Function<Ref<M>, Actor<M>> create) {
    return spawnBehavior(
        name,
        lane,
        self -> Behaviors.setup(context -> new Shell<>(create.apply(self), () -> stopped)));
  }

  /** Starts an actor that needs more of Pekko than a mailbox, such as Persistence. */
  public synchronized <M> Ref<M> spawnBehavior(
      String name, Lane lane, Function<Ref<M>, Behavior<M>> create) {
    var ref = new PekkoRef<M>();
    if (stopped) {
      ref.markEnded();
      return ref;
    }
    var behavior = create.apply(ref);
    refs.add(ref);
    ref.ended().thenRun(() -> refs.remove(ref));
    if (lane != Lane.HANDLER) {
      alive.begin();
      ref.ended().thenRun(alive::end);
    }
    guardian.tell(new Guardian.Spawn(name, behavior, dispatcher(lane), ref));
    return ref;
  }

  @Override
  public Executor executor(Lane lane) {
    return requireNonNull(executors.get(lane));
  }

  @Override
  public void shortly(Runnable task) {
    systemActivity.submit(
        () -> executor(Lane.ENGINE).execute(task), pause -> realTime.runAfter(A_MOMENT, pause));
  }

  @Override
  public void lendingThread(Runnable step) {
    Relay.run(step, 1);
  }

  @Override
  public CompletionStage<Void> idle() {
    return systemActivity.idle();
  }

  @Override
  public CompletionStage<Void> stop() {
    synchronized (this) {
      if (!stopped) {
        stopped = true;
        guardian.tell(new Guardian.StopAll());
      }
    }
    realTime.close();
    return alive.idle();
  }

  /** Completes when the stage's last actor has ended, as it does when the system goes. */
  public CompletionStage<Void> whenEnded() {
    return ended;
  }

  private void onGuardianEnd() {
    synchronized (this) {
      stopped = true;
    }
    refs.forEach(PekkoRef::markEnded);
    ended.complete(null);
  }

  private Runnable guarded(Runnable task) {
    return () -> {
      if (!stopped) {
        task.run();
      }
    };
  }

  /** Its timers fall silent when the stage stops, though a given clock lives on. */
  private final class StageClock implements Clock {
    @Override
    public long nowMs() {
      return time.nowMs();
    }

    @Override
    public long monotonicMs() {
      return time.monotonicMs();
    }

    @Override
    public long monotonicNs() {
      return time.monotonicNs();
    }

    @Override
    public Cancellable schedule(Duration delay, Runnable task) {
      return time.schedule(delay, guarded(task));
    }
  }
}
