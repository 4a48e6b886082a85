package dev.suvanto.tests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.testkit.history.History;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * The program of one JVM: a storing node under its own load, which opens its engine again when the
 * cluster has downed it. It takes an {@link Order} from each line of its input, and prints a line
 * once that is met. It halts when one cannot be met, and when its input ends.
 */
final class LoadedNode {
  static final Duration PATIENCE = Duration.ofMinutes(2);
  static final String COMMITS = "commits";
  static final String DOWNED = "Opening the engine again";

  /** What the test demands of a node. */
  enum Order {
    /** All is in sync, every partition takes a write, and the groups and the table get it. */
    PROGRESS,
    /** The load ends, and every call of this process has been answered. */
    REST,
    AUDIT
  }

  private final ScheduledExecutorService load = Executors.newSingleThreadScheduledExecutor();
  private final AtomicInteger unanswered = new AtomicInteger();
  private final Commits commits;
  private volatile @Nullable Clients clients;
  private List<Position> probes = List.of();

  private LoadedNode(Commits commits) {
    this.commits = commits;
  }

  /** Takes the data directory, the history's file, the process's number, the seed and settings. */
  public static void main(String[] arguments) throws IOException {
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> halt(failure));
    int process = Integer.parseInt(arguments[2]);
    var history =
        new History(
            InstantSource.system(), process, Files.newBufferedWriter(Path.of(arguments[1])));
    var node = new LoadedNode(new Commits(Path.of(arguments[0]).resolveSibling(COMMITS)));
    long seed = Long.parseLong(arguments[3]);
    new Thread(() -> node.live(Path.of(arguments[0]), arguments[4], history, process, seed))
        .start();
    node.every(50, Clients::sendToEachTopic);
    node.every(1000, Clients::readTable);

    var orders = Executors.newSingleThreadExecutor();
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .forEach(line -> orders.execute(() -> node.obey(Order.valueOf(line))));
    Runtime.getRuntime().halt(0);
  }

  private void live(Path directory, String settings, History history, int process, long seed) {
    for (int life = 0; ; life++) {
      var again = life == 0 ? "" : "\nsuvanto.cluster.found = off";
      var engine = Suvanto.open(directory, ConfigFactory.parseString(settings + again));
      clients =
          new Clients(engine, history, process + "." + life, seed, unanswered, commits.load());
      try {
        engine.whenClosed().toCompletableFuture().join();
        throw new AssertionError("The engine closed unasked");
      } catch (CompletionException downed) {
        clients = null;
        assertThat(downed)
            .cause()
            .isInstanceOf(RefusedException.class)
            .hasMessageContaining("downed");
        System.err.println(DOWNED + ": " + downed.getCause().getMessage());
      }
    }
  }

  private void every(long periodMs, Consumer<Clients> step) {
    load.scheduleWithFixedDelay(
        () -> {
          try {
            var present = clients;
            if (present != null) {
              step.accept(present);
            }
          } catch (RuntimeException failure) {
            halt(failure);
          }
        },
        periodMs,
        periodMs,
        MILLISECONDS);
  }

  private void obey(Order order) {
    switch (order) {
      case PROGRESS -> {
        eventually(() -> present().checkWhole());
        eventually(() -> probes = present().probe());
        eventually(() -> present().checkCommitted(probes));
        commits.save(probes);
        eventually(() -> present().checkWhole());
      }
      case REST -> {
        load.shutdown();
        eventually(() -> assertThat(load.isTerminated()).isTrue());
        eventually(() -> assertThat(unanswered).as("unanswered calls").hasValue(0));
      }
      case AUDIT -> eventually(() -> present().audit());
    }
    System.out.println(order);
  }

  private Clients present() {
    var present = clients;
    if (present == null) {
      throw new AssertionError("The engine is not open");
    }
    return present;
  }

  private static void eventually(ThrowingRunnable check) {
    await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(250))
        .dontCatchUncaughtExceptions()
        .untilAsserted(
            () -> {
              try {
                check.run();
              } catch (CompletionException notYet) {
                throw new AssertionError(notYet.toString(), notYet);
              }
            });
  }

  static void halt(Throwable failure) {
    failure.printStackTrace(System.err);
    Runtime.getRuntime().halt(1);
  }
}
