package dev.suvanto.samples.cluster;

import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.NodeDescription;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.codec.Codec;
import dev.suvanto.samples.Jvms;
import dev.suvanto.samples.Scratch;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/**
 * Starts three nodes, kills a topic's leader in the middle of its writes, and reads them all back.
 */
public final class ClusterSample {
  private static final int NODES = 3;
  private static final long PAYMENTS = 100_000;
  private static final long PATIENCE_SECONDS = 90;
  private static final TopicSpec<String, Long> LEDGER =
      TopicSpec.of("ledger", Codec.utf8(), Codec.int64());

  private final PrintStream out;
  private final Map<String, Process> nodes = new LinkedHashMap<>();

  ClusterSample(PrintStream out) {
    this.out = out;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    try (var scratch = Scratch.create()) {
      new ClusterSample(System.out).run(scratch.path());
    }
  }

  void run(Path directory) throws IOException, InterruptedException {
    try {
      tellTheStory(directory);
    } finally {
      nodes.values().forEach(node -> node.destroyForcibly().onExit().join());
    }
  }

  private void tellTheStory(Path directory) throws IOException, InterruptedException {
    var addresses = Jvms.freeAddresses(NODES + 1);
    var seeds = addresses.subList(0, NODES);
    for (var address : seeds) {
      nodes.put(address, start(directory.resolve("node-" + nodes.size()), address, seeds));
    }
    // This program is a member too, but stores nothing.
    try (var engine = Suvanto.open(StorageNode.settings(addresses.get(NODES), seeds, false))) {
      var ledger = engine.topic(LEDGER);
      await(ledger.ready());
      awaitThreeCopies(engine);
      out.printf("Three nodes hold the topic. Node %d leads it.%n", partition(engine).leader());

      send(ledger, 0, PAYMENTS / 2);
      await(ledger.flush());
      send(ledger, PAYMENTS / 2, PAYMENTS);
      kill(engine, partition(engine).leader());
      long killedAt = System.nanoTime();
      await(ledger.send("payment", PAYMENTS));
      await(ledger.flush());
      out.printf(
          "Node %d leads now. No send failed, and the next was acknowledged after %,d ms.%n",
          partition(engine).leader(), TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - killedAt));
      check(ledger);
    }
  }

  private static void send(Topic<String, Long> ledger, long from, long until) {
    LongStream.range(from, until).forEach(number -> ledger.send("payment", number));
  }

  private void kill(Suvanto engine, int id) {
    var node = await(engine.admin().listNodes()).stream().filter(n -> n.id() == id).findFirst();
    var address = node.flatMap(NodeDescription::address).orElseThrow();
    Objects.requireNonNull(nodes.get(address)).destroyForcibly().onExit().join();
    out.printf("Node %d has been killed with SIGKILL, while payments were being sent.%n", id);
  }

  private void check(Topic<String, Long> ledger) {
    var read = new ArrayList<Long>();
    await(ledger.reader().stopAtEnd().forEach(entry -> read.add(entry.value())).done());
    if (!read.equals(LongStream.rangeClosed(0, PAYMENTS).boxed().toList())) {
      throw new IllegalStateException("The ledger does not hold what was sent");
    }
    out.printf(
        "Nothing was lost: all %,d payments are there, once each and in order.%n", read.size());
  }

  /** Failover needs three votes on the catalog, and a copy that is in sync. */
  private static void awaitThreeCopies(Suvanto engine) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (await(engine.admin().listNodes()).stream().filter(NodeDescription::voter).count() < NODES
        || partition(engine).inSync().size() < NODES) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("The nodes have not formed a cluster");
      }
      Thread.sleep(50);
    }
  }

  private static TopicDescription.Partition partition(Suvanto engine) {
    return await(engine.admin().describeTopic(LEDGER.name())).partitions().get(0);
  }

  private static Process start(Path directory, String address, List<String> seeds)
      throws IOException {
    var arguments = new ArrayList<>(List.of(directory.toString(), address));
    arguments.addAll(seeds);
    var log = directory.resolveSibling(directory.getFileName() + ".log").toFile();
    return Jvms.running(StorageNode.class, arguments)
        .redirectErrorStream(true)
        .redirectOutput(log)
        .start();
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
  }
}
