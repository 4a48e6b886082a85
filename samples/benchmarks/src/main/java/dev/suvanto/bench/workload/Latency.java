package dev.suvanto.bench.workload;

import static dev.suvanto.bench.harness.SuvantoSide.await;

import dev.suvanto.Durability;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.harness.Unit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.WakeupException;

/** From a send to a group's handler at 10,000 records a second: the 99th percentile. */
public record Latency(String name, double floor, Durability durability) implements Wire.Clients {
  private static final int PER_SECOND = 10_000;
  private static final int ROUND_RECORDS = 2 * PER_SECOND;
  private static final int WARM_UP_PER_SECOND = 50_000;
  private static final int WARM_UP_RECORDS = 10 * WARM_UP_PER_SECOND;
  private static final int WARM_UPS = 3;

  @Override
  public Unit unit() {
    return Unit.MICROSECONDS;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    try (var side = new SuvantoSide(method)) {
      var topic = side.create(side.newSpec(durability));
      var pacer = new Pacer();
      await(topic.group("latency").forEach(entry -> pacer.received(entry.value())).ready());
      return measure(method, pacer, topic::send);
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    try (var side = new KafkaSide(method)) {
      return through(side, method);
    }
  }

  @Override
  public double through(KafkaSide side, Method method) throws Exception {
    try (var producer = side.producer(0);
        var consumer = side.consumer(Map.of("group.id", "latency"))) {
      var topic = side.createTopic(KafkaSide.settingsFor(durability));
      var pacer = new Pacer();
      consumer.subscribe(List.of(topic));
      var polling =
          CompletableFuture.runAsync(() -> poll(consumer, pacer), task -> new Thread(task).start());
      try {
        return measure(
            method, pacer, (key, value) -> producer.send(new ProducerRecord<>(topic, key, value)));
      } finally {
        consumer.wakeup();
        polling.join();
      }
    }
  }

  private static void poll(KafkaConsumer<Long, byte[]> consumer, Pacer pacer) {
    try {
      while (true) {
        consumer.poll(Duration.ofSeconds(1)).forEach(record -> pacer.received(record.value()));
      }
    } catch (WakeupException end) {
      // This is how the loop is told to stop.
    }
  }

  private static double measure(Method method, Pacer pacer, BiConsumer<Long, byte[]> send)
      throws Exception {
    pacer.round(records(method, WARM_UP_RECORDS), WARM_UP_PER_SECOND, send);
    var records = records(method, ROUND_RECORDS);
    return method.median(WARM_UPS, () -> pacer.round(records, PER_SECOND, send));
  }

  private static Records records(Method method, int count) {
    return Records.drawn(method.scaled(count), Records.KEYS, Records.VALUE_BYTES);
  }
}
