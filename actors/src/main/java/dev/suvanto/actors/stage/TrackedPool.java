package dev.suvanto.actors.stage;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.dispatch.DispatcherPrerequisites;
import org.apache.pekko.dispatch.ExecutorServiceConfigurator;
import org.apache.pekko.dispatch.ExecutorServiceFactory;
import org.slf4j.LoggerFactory;

/**
 * The executor of Suvanto's dispatchers. It counts every task, Pekko Persistence's included, so
 * that a stage can tell when it is idle. An error that escapes a task is logged, where Pekko's own
 * pools would end the host's JVM.
 */
public final class TrackedPool extends ExecutorServiceConfigurator {
  private static final String MAX_THREADS = "max-threads";
  private static final Map<ActorSystem.Settings, Activity> BY_SYSTEM =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** How many turns a thread takes in a row before it looks at the pool's queue again. */
  private static final int MAX_LEGS = 64;

  private static final String ENGINE_POOL = "suvanto-engine";

  private final Activity activity;
  private final int maxThreads;
  private final ClassLoader classLoader;

  /** Pekko calls this, by reflection. */
  public TrackedPool(Config config, DispatcherPrerequisites prerequisites) {
    super(config, prerequisites);
    activity = activityOf(prerequisites.settings());
    classLoader = prerequisites.dynamicAccess().classLoader();
    maxThreads = maxThreads(config);
  }

  /** Throws, naming the setting, if a dispatcher's count of threads cannot be used. */
  static int maxThreads(Config dispatcher) {
    if (dispatcher.getString(MAX_THREADS).equals("auto")) {
      return Math.max(2, Runtime.getRuntime().availableProcessors());
    }
    int count = dispatcher.getInt(MAX_THREADS);
    if (count < 1 || count > Short.MAX_VALUE) {
      throw new ConfigException.BadValue(
          dispatcher.getValue(MAX_THREADS).origin(),
          MAX_THREADS,
          "It must be auto, or from 1 to " + Short.MAX_VALUE + ".");
    }
    return count;
  }

  static Activity activityOf(ActorSystem.Settings system) {
    return BY_SYSTEM.computeIfAbsent(system, key -> new Activity());
  }

  /** The threads of one system's pools, some of which may have ended. */
  public static List<ForkJoinWorkerThread> threadsOf(ActorSystem.Settings system) {
    return List.copyOf(activityOf(system).threads);
  }

  /** Completes when none of one system's counted tasks is queued or running. */
  public static CompletionStage<Void> idle(ActorSystem.Settings system) {
    return activityOf(system).idle();
  }

  /** Blocks until the stage completes. On a pool's thread, the task is not counted meanwhile. */
  public static void waitUncounted(CompletionStage<?> stage) throws InterruptedException {
    var activity = Thread.currentThread() instanceof Worker own ? own.activity : new Activity();
    // The task counts again before whoever completes the stage can ask whether all is idle.
    var resume = new FutureTask<>(activity::begin, true);
    var over = new CountDownLatch(1);
    stage.whenComplete(
        (result, failure) -> {
          resume.run();
          over.countDown();
        });
    activity.end();
    try {
      over.await();
    } finally {
      resume.run();
    }
  }

  @Override
  public ExecutorServiceFactory createExecutorServiceFactory(String id, ThreadFactory unused) {
    return () -> newPool("suvanto-" + id.substring(id.lastIndexOf('.') + 1));
  }

  private ExecutorService newPool(String name) {
    boolean relays = name.equals(ENGINE_POOL);
    return new ForkJoinPool(
        maxThreads, pool -> new Worker(pool, name, classLoader, activity), TrackedPool::log, true) {
      @Override
      public void execute(Runnable task) {
        activity.submit(
            task, relays ? counted -> Relay.pass(counted, this::relay) : super::execute);
      }

      private void relay(Runnable first) {
        super.execute(() -> Relay.run(first, MAX_LEGS));
      }
    };
  }

  private static void log(Thread thread, Throwable error) {
    LoggerFactory.getLogger(TrackedPool.class).error("A task failed on {}", thread, error);
  }

  private static final class Worker extends ForkJoinWorkerThread {
    private final Activity activity;

    Worker(ForkJoinPool pool, String name, ClassLoader classLoader, Activity activity) {
      super(pool);
      this.activity = activity;
      setName(name);
      setContextClassLoader(classLoader);
      activity.threads.removeIf(thread -> thread.getState() == State.TERMINATED);
      activity.threads.add(this);
    }
  }
}
