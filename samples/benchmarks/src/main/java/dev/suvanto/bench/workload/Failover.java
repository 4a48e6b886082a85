package dev.suvanto.bench.workload;

import static dev.suvanto.bench.harness.SuvantoSide.PARTITIONS;

import dev.suvanto.Durability;
import dev.suvanto.Outgoing;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoCluster;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.harness.Tally;
import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The longest that a write waits after {@code kill -9} of one of three nodes. The nodes are killed
 * in turn, and each is back in sync before the next goes. The writer is outside them.
 */
public record Failover(String name, double floor, Map<String, String> kafkaTimers)
    implements Workload {

  /** Kafka's timers, set to Suvanto's defaults. */
  public static final Map<String, String> OUR_TIMERS =
      Map.of(
          "broker.heartbeat.interval.ms", "250",
          "broker.session.timeout.ms", "1500",
          "controller.quorum.fetch.timeout.ms", "1500");

  private static final int NODES = 3;
  private static final long STEP_MS = 10;
  private static final int STEPS_AROUND_A_KILL = 50;
  private static final byte[] VALUE = new byte[Records.VALUE_BYTES];

  @Override
  public Unit unit() {
    return Unit.MILLISECONDS;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    try (var cluster = new SuvantoCluster(method, NODES, /* stores= */ false)) {
      var topic = cluster.side().create(cluster.side().newSpec(Durability.DISK));
      var sent = new Tally();
      var rounds = new AtomicInteger();
      double longest =
          method.highest(
              () -> {
                int victim = rounds.getAndIncrement() % NODES;
                cluster.awaitInSync(topic);
                var sample =
                    longestWait(
                        partition -> topic.send(Outgoing.of(1L, VALUE).toPartition(partition)),
                        () -> cluster.kill(victim),
                        sent);
                cluster.restart(victim);
                return sample;
              });
      SuvantoSide.read(topic).checkAgainst(sent);
      return longest;
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    var settings = new HashMap<>(kafkaTimers);
    settings.put("min.insync.replicas", "2");
    try (var side = new KafkaSide(method, NODES, settings);
        var producer = side.producer(0)) {
      var topic = side.createTopic(Map.of());
      var sent = new Tally();
      var rounds = new AtomicInteger();
      IntFunction<CompletionStage<?>> send =
          partition -> {
            var stored = new CompletableFuture<Object>();
            producer.send(
                new ProducerRecord<>(topic, partition, 1L, VALUE),
                (position, failure) -> {
                  if (failure == null) {
                    stored.complete(position);
                  } else {
                    stored.completeExceptionally(failure);
                  }
                });
            return stored;
          };
      double longest =
          method.highest(
              () -> {
                var victim = side.broker(rounds.getAndIncrement() % NODES);
                awaitInSync(side, topic);
                var sample = longestWait(send, victim.jvm()::kill, sent);
                victim.restart();
                return sample;
              });
      try (var consumer = side.consumer(Map.of())) {
        KafkaSide.read(consumer, topic, sent.count()).checkAgainst(sent);
      }
      return longest;
    }
  }

  /** Writes to every partition before and after the kill, and waits for all of it. */
  private static Sample longestWait(IntFunction<CompletionStage<?>> send, Runnable kill, Tally sent)
      throws InterruptedException {
    for (int partition = 0; partition < PARTITIONS; partition++) {
      SuvantoSide.await(send.apply(partition));
      sent.add(1L, VALUE);
    }
    var waits = new ArrayList<CompletionStage<Long>>();
    for (int step = -STEPS_AROUND_A_KILL; step < STEPS_AROUND_A_KILL; step++) {
      if (step == 0) {
        kill.run();
      }
      for (int partition = 0; partition < PARTITIONS; partition++) {
        long start = System.nanoTime();
        waits.add(send.apply(partition).thenApply(stored -> System.nanoTime() - start));
        sent.add(1L, VALUE);
      }
      Thread.sleep(STEP_MS);
    }
    return Sample.millis(waits.stream().mapToLong(SuvantoSide::await).max().orElseThrow());
  }

  private static void awaitInSync(KafkaSide side, String topic) throws InterruptedException {
    while (!isInSync(side, topic)) {
      Thread.sleep(10 * STEP_MS);
    }
  }

  private static boolean isInSync(KafkaSide side, String topic) throws InterruptedException {
    try {
      return side.admin().describeTopics(List.of(topic)).allTopicNames().get().values().stream()
          .flatMap(description -> description.partitions().stream())
          .allMatch(partition -> partition.isr().size() == NODES);
    } catch (ExecutionException notYetKnownEverywhere) {
      return false;
    }
  }
}
