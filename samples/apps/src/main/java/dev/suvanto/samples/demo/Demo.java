package dev.suvanto.samples.demo;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.samples.Scratch;
import dev.suvanto.samples.demo.Shop.Click;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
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
  private static final int VISITORS = 2_000;
  private static final int CLICKS_PER_WAVE = 100_000;
  private static final List<String> PAGES = List.of("/", "/shoes", "/coats", "/cart", "/pay");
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
    try (var scratch = Scratch.create()) {
      new Demo(scratch.path(), System.out).run();
    }
  }

  void run() throws InterruptedException {
    var config = ConfigFactory.parseMap(Map.of("suvanto.directory", directory.toString()));
    var system = ActorSystem.create("shop", config.withFallback(ConfigFactory.load()));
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
    var wave = Stream.generate(this::nextClick).limit(CLICKS_PER_WAVE).toList();
    wave.forEach(click -> expected.merge(click.visitor(), 1L, Long::sum));
    var clicks = Suvanto.get(system).topic(Shop.CLICKS);
    await(Source.from(wave).runWith(clicks.sink(Click::visitor), system));
    out.printf("%,d clicks are on disk.%n", wave.size());
  }

  /** A few visitors click far more than the rest. */
  private Click nextClick() {
    int visitor = (int) (VISITORS * Math.pow(random.nextDouble(), 2));
    return new Click("visitor-" + visitor, PAGES.get(random.nextInt(PAGES.size())));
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
      var group = await(engine.admin().describeGroup("counters"));
      if (wanted.test(group)) {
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
