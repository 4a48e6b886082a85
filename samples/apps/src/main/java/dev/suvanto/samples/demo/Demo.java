package dev.suvanto.samples.demo;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.samples.Scratch;
import dev.suvanto.samples.demo.Shop.Click;
import dev.suvanto.server.embedded.HttpListener;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.stream.javadsl.Source;

/** The main job, from the first click to the table after a restart. It checks every count. */
public final class Demo {
  private static final int CLICKS_PER_WAVE = 100_000;
  private static final long PATIENCE_SECONDS = 60;

  private final Path directory;
  private final PrintStream out;
  private final SplittableRandom random = new SplittableRandom(1);
  private final Map<String, Long> expected = new HashMap<>();

  Demo(Path directory, PrintStream out) {
    this.directory = directory;
    this.out = out;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    boolean console = List.of(arguments).equals(List.of("--console"));
    if (arguments.length > 0 && !console) {
      System.err.println("Usage: suvanto demo [--console]");
      System.exit(2);
    }
    var tidy = new CompletableFuture<Void>();
    try (var scratch = Scratch.create()) {
      var demo = new Demo(scratch.path(), System.out);
      demo.run();
      if (console) {
        demo.stayOpen(whenInterrupted(tidy));
      }
    } finally {
      tidy.complete(null);
    }
  }

  /** Completes at Ctrl-C. The JVM then waits for {@code tidy}. */
  private static CompletionStage<Void> whenInterrupted(CompletableFuture<Void> tidy) {
    var interrupted = new CompletableFuture<Void>();
    Runnable hook =
        () -> {
          interrupted.complete(null);
          tidy.join();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook));
    return interrupted;
  }

  void run() throws InterruptedException {
    var system = newSystem();
    try {
      countViews(system);
      compact(Suvanto.get(system));
    } finally {
      system.terminate();
      await(system.getWhenTerminated());
    }
    out.println("The engine has stopped, and starts again from its directory.");
    try (var engine = Suvanto.open(directory)) {
      checkTable(engine);
    }
  }

  /** Keeps the shop running, with the web console on a free port of loopback. */
  void stayOpen(CompletionStage<?> until) {
    var system = newSystem();
    try {
      var listener = await(HttpListener.start(Suvanto.get(system), "127.0.0.1:0"));
      LiveShop.open(system);
      out.println("The shop stays open, and one of its groups is stuck. Ctrl-C closes it.");
      out.printf("See why in the console: %s/%n", listener.url());
      await(until);
    } finally {
      system.terminate();
      await(system.getWhenTerminated());
    }
  }

  private ActorSystem newSystem() {
    var config = ConfigFactory.parseMap(Map.of("suvanto.directory", directory.toString()));
    return ActorSystem.create("shop", config.withFallback(ConfigFactory.load()));
  }

  private void countViews(ActorSystem system) throws InterruptedException {
    var engine = Suvanto.get(system);
    var ada = Adapter.spawn(system, ViewCounter.create("ada"), "ada");
    Adapter.spawn(system, ViewCounter.create("ben"), "ben");
    sendClicks(system);
    report(engine, "Two actors have counted them", 2);

    Adapter.spawn(system, ViewCounter.create("cy"), "cy");
    sendClicks(system);
    report(engine, "A third has joined", 3);

    ada.tell(new ViewCounter.Die());
    sendClicks(system);
    report(engine, "One has died in the middle of a batch", 2);
  }

  private void sendClicks(ActorSystem system) {
    var wave = Stream.generate(() -> Shop.click(random)).limit(CLICKS_PER_WAVE).toList();
    wave.forEach(click -> expected.merge(click.visitor(), 1L, Long::sum));
    var clicks = Suvanto.get(system).topic(Shop.CLICKS);
    await(Source.from(wave).runWith(clicks.sink(Click::visitor), system));
    out.printf("%,d clicks are on disk.%n", wave.size());
  }

  private void report(Suvanto engine, String event, int members) throws InterruptedException {
    var group = awaitGroup(engine, now -> now.lag() == 0 && isShared(now, members));
    var shares =
        group.members().stream()
            .map(member -> member.name() + " holds " + member.partitionCount())
            .sorted()
            .collect(Collectors.joining(", "));
    out.printf("  %s. Of the partitions %s; the lag is 0.%n", event, shares);
  }

  private static boolean isShared(GroupDescription group, int members) {
    int share = group.partitions().size() / members;
    return group.members().size() == members
        && group.members().stream().allMatch(member -> member.partitionCount() == share);
  }

  /** Watches the group from outside, as an operator would. */
  private static GroupDescription awaitGroup(Suvanto engine, Predicate<GroupDescription> wanted)
      throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (true) {
      // It does not exist until its first member has joined.
      boolean exists = await(engine.admin().listGroups()).contains("counters");
      var group = exists ? await(engine.admin().describeGroup("counters")) : null;
      if (group != null && wanted.test(group)) {
        return group;
      }
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("The group has not caught up: " + group);
      }
      Thread.sleep(20);
    }
  }

  private void compact(Suvanto engine) {
    long before = await(engine.admin().describeTopic(Shop.VIEWS.name())).sizeBytes();
    long after = await(engine.admin().compact(Shop.VIEWS.name())).sizeBytes();
    out.printf("The compactor has shrunk the counts' log from %,d to %,d bytes.%n", before, after);
  }

  private void checkTable(Suvanto engine) {
    var views = await(engine.table(Shop.VIEWS).ready());
    var counts =
        views.scan().collect(Collectors.toMap(row -> row.key(), row -> row.value().count()));
    if (!counts.equals(expected)) {
      throw new IllegalStateException("The table's counts differ from the clicks that were sent");
    }
    out.printf(
        "The table is whole: %,d visitors and %,d views, %,d of them by visitor-0. Every count is right.%n",
        views.size(),
        counts.values().stream().mapToLong(Long::longValue).sum(),
        views.get("visitor-0").orElseThrow().count());
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
