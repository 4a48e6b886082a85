package dev.suvanto.bench.workload;

import static dev.suvanto.bench.harness.SuvantoSide.PARTITIONS;
import static dev.suvanto.bench.harness.SuvantoSide.await;

import dev.suvanto.Durability;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * From when a second member joins a group until it holds its partitions. Kafka's first member hears
 * of it with its next heartbeat, so the joins are spread evenly over that interval.
 */
public record Rebalance(String name, double floor, Duration kafkaHeartbeat) implements Workload {
  private static final Duration POLL = Duration.ofMillis(1);
  private static final int SUVANTO_WARM_UPS = 200;

  /** Steps of the golden ratio spread any number of rounds evenly. */
  private static final double PHASE_STEP = 0.618_034;

  @Override
  public Unit unit() {
    return Unit.MILLISECONDS;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    try (var side = new SuvantoSide(method)) {
      var group = side.create(side.newSpec(Durability.DISK)).group("members");
      var first = group.forEach(entry -> {});
      return method.median(
          SUVANTO_WARM_UPS,
          () -> {
            await(first.whenAssigned(held -> held.size() == PARTITIONS));
            long start = System.nanoTime();
            var second = group.forEach(entry -> {});
            await(second.whenAssigned(held -> held.size() == PARTITIONS / 2));
            var sample = Sample.millisSince(start);
            Method.check("What the first member keeps", first.assignment().size(), PARTITIONS / 2);
            await(second.drain());
            return sample;
          });
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    var settings =
        Map.<String, Object>of(
            "group.id", "members", "heartbeat.interval.ms", (int) kafkaHeartbeat.toMillis());
    try (var side = new KafkaSide(method);
        var first = side.consumer(settings)) {
      var topic = side.createTopic(Map.of());
      var running = new AtomicBoolean(true);
      var held = new AtomicInteger();
      var rounds = new AtomicInteger();
      first.subscribe(List.of(topic));
      var polling =
          CompletableFuture.runAsync(
              () -> {
                while (running.get()) {
                  held.set(poll(first));
                }
              },
              task -> new Thread(task).start());
      try {
        return method.median(
            1,
            () -> {
              while (held.get() < PARTITIONS && !polling.isDone()) {
                Thread.sleep(POLL.toMillis());
              }
              double phase = (0.5 + (rounds.getAndIncrement() - 1) * PHASE_STEP + 1) % 1;
              Thread.sleep((long) (phase * kafkaHeartbeat.toMillis()));
              try (var second = side.consumer(settings)) {
                second.partitionsFor(topic);
                long start = System.nanoTime();
                second.subscribe(List.of(topic));
                int got;
                do {
                  got = poll(second);
                } while (got == 0);
                var sample = Sample.millisSince(start);
                Method.check("What the second member gets", got, PARTITIONS / 2);
                return sample;
              }
            });
      } finally {
        running.set(false);
        polling.join();
      }
    }
  }

  /** Gives how many partitions the member then holds. */
  private static int poll(KafkaConsumer<Long, byte[]> member) {
    member.poll(POLL);
    return member.assignment().size();
  }
}
