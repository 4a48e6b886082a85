package dev.suvanto.tests.state;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.KeyRange;
import dev.suvanto.KeyValue;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.job.Job;
import dev.suvanto.streams.job.JobStatus;
import dev.suvanto.streams.query.KeyValueQueries;
import dev.suvanto.streams.query.Paging;
import dev.suvanto.streams.query.Queries;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Three JVMs count. This one, which stores and runs nothing, writes and queries all along. */
class StandbyTakeoverTest {
  private static final int NODES = 3;
  private static final int KEYS = 60;
  private static final int PARTITIONS = 6;
  private static final TopicSpec<Long, Long> CLICKS =
      TopicSpec.of("clicks", Codec.int64(), Codec.int64()).partitions(PARTITIONS);

  private record Placement(int owner, int standby) {}

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path scratch;

  private final List<Child> children = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** Each round sends every key once. */
  private final AtomicLong roundsBegun = new AtomicLong();

  private final AtomicLong leastCountSeen = new AtomicLong();
  private volatile boolean over;

  @AfterEach
  void endEverything() {
    over = true;
    threads.shutdownNow();
    children.forEach(Child::close);
  }

  @Test
  @Tag("integration")
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void aStandbyTakesOverWhileQueriesRunAndEveryCountIsExact() throws IOException {
    var addresses = freeAddresses(NODES + 1);
    for (int node = 0; node < NODES; node++) {
      var settings = settings(addresses, node) + "\nsuvanto.cluster.found = " + (node == 0);
      var data = scratch.resolve("node-" + node).toString();
      children.add(new Child(Node.class, 256, scratch.resolve(node + ".log"), data, settings));
    }
    var own =
        ConfigFactory.parseString(settings(addresses, NODES) + "\nsuvanto.cluster.stores = off");
    try (var engine = Suvanto.open(scratch.resolve("client"), own)) {
      patiently().until(() -> isSpread(placements()) && isRedundant(engine));
      var counts = Queries.of(engine, "clicks").keyValue("counts", Codec.int64(), Codec.int64());
      var writing = CompletableFuture.runAsync(() -> write(engine.topic(CLICKS)), threads);
      var querying = CompletableFuture.runAsync(() -> query(counts), threads);
      awaitCounts(10, writing, querying);

      var before = placements();
      assertThat(isSpread(before)).as("%s", before).isTrue();
      int victim = idOf(engine, addresses.get(0));
      children.get(0).close();
      awaitCounts(roundsBegun.get() + 10, writing, querying);
      over = true;
      writing.join();
      querying.join();

      var after = placements();
      for (int task = 0; task < PARTITIONS; task++) {
        var was = before.get(task);
        if (was.owner() == victim) {
          assertThat(after.get(task).owner())
              .as("%s, then %s", before, after)
              .isEqualTo(was.standby());
        }
      }
      children.get(1).ask("catch up");
      assertThat(await(counts.range(KeyRange.all(), Paging.first(1_000))).items())
          .isEqualTo(
              LongStream.range(0, KEYS)
                  .mapToObj(key -> new KeyValue<>(key, roundsBegun.get()))
                  .toList());
    }
  }

  private void write(Topic<Long, Long> clicks) {
    while (!over) {
      roundsBegun.incrementAndGet();
      LongStream.range(0, KEYS)
          .mapToObj(key -> clicks.send(key, key))
          .toList()
          .forEach(StandbyTakeoverTest::await);
    }
  }

  /** No query may fail, go back, or run ahead of what was sent. */
  private void query(KeyValueQueries<Long, Long> counts) {
    var seen = new long[KEYS];
    while (!over) {
      for (int key = 0; key < KEYS; key++) {
        long count = await(counts.get((long) key)).orElse(0L);
        assertThat(count).isBetween(seen[key], roundsBegun.get());
        seen[key] = count;
      }
      leastCountSeen.set(LongStream.of(seen).min().orElseThrow());
    }
  }

  private void awaitCounts(long least, CompletableFuture<?>... load) {
    var ended = CompletableFuture.anyOf(load);
    patiently().until(() -> leastCountSeen.get() >= least || ended.isDone());
    assertThat(ended).isNotDone();
  }

  private List<Placement> placements() throws IOException {
    return Stream.of(children.get(1).ask("placements").split(" "))
        .map(task -> task.split("/"))
        .map(nodes -> new Placement(Integer.parseInt(nodes[0]), Integer.parseInt(nodes[1])))
        .toList();
  }

  private static boolean isSpread(List<Placement> tasks) {
    return tasks.stream().allMatch(task -> task.owner() >= 0 && task.standby() >= 0)
        && tasks.stream()
            .allMatch(
                task ->
                    tasks.stream().filter(other -> other.owner() == task.owner()).count()
                        == PARTITIONS / NODES);
  }

  private static boolean isRedundant(Suvanto engine) {
    return await(engine.admin().listNodes()).stream().filter(node -> node.voter()).count() == NODES;
  }

  private static int idOf(Suvanto engine, String address) {
    return await(engine.admin().listNodes()).stream()
        .filter(node -> node.address().orElse("").equals(address))
        .findAny()
        .orElseThrow()
        .id();
  }

  private static String settings(List<String> addresses, int node) {
    return """
        suvanto.cluster { address = "%s", seeds = ["%s"] }
        suvanto.group.session-timeout = 5s
        """
        .formatted(addresses.get(node), String.join("\", \"", addresses.subList(0, NODES)));
  }

  private static List<String> freeAddresses(int count) throws IOException {
    var held = new ArrayList<ServerSocket>();
    for (int i = 0; i < count; i++) {
      held.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    }
    for (var socket : held) {
      socket.close();
    }
    return held.stream().map(socket -> "127.0.0.1:" + socket.getLocalPort()).toList();
  }

  private static ConditionFactory patiently() {
    return Awaitility.await().atMost(Duration.ofMinutes(2)).pollInterval(Duration.ofMillis(200));
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  /** Runs the pipeline once the cluster is whole, so that its topics start with three replicas. */
  static final class Node {
    private Node() {}

    public static void main(String[] arguments) {
      var engine = Suvanto.open(Path.of(arguments[0]), ConfigFactory.parseString(arguments[1]));
      await(engine.ready());
      patiently().until(() -> isRedundant(engine));
      var pipeline = Pipeline.named("clicks").options(options -> options.standbys(1));
      pipeline.from(CLICKS).groupByKey().count("counts");
      var job = engine.run(pipeline);
      await(job.started());
      Child.serve(line -> line.equals("placements") ? placements(job) : catchUp(job));
    }

    private static String placements(Job job) {
      return await(job.status()).tasks().stream()
          .sorted(Comparator.comparingInt(JobStatus.Task::partition))
          .map(
              task ->
                  task.node().orElse(-1) + "/" + task.standbyNodes().stream().findAny().orElse(-1))
          .collect(joining(" "));
    }

    private static String catchUp(Job job) {
      await(job.caughtUp());
      return "caught up";
    }
  }
}
