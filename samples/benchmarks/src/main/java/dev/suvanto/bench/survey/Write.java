package dev.suvanto.bench.survey;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.bench.harness.Host;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** Writes a load to a new {@code memory} topic. Every round is read back, off the clock. */
record Write<V>(String name, Load<V> load, Writing way) implements Survey.Row {
  @Override
  public double suvanto(Method method) throws Exception {
    var input = new Input<>(load, method);
    try (var side = new SuvantoSide(method);
        var host = new Host(ConfigFactory.empty())) {
      return method.median(
          Survey.WARM_UPS,
          () -> {
            var topic = side.create(input.spec("topic-" + UUID.randomUUID()));
            long start = System.nanoTime();
            way.write(topic, input, host.system());
            var sample = Sample.rate(input.count(), start);
            Replay.HANDLER.read(topic, input, host.system());
            side.delete(topic);
            return sample;
          });
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    var input = new Input<>(load, method);
    var side = Survey.broker(method);
    return method.median(
        Survey.WARM_UPS,
        () -> {
          var topic = side.createTopic(load.partitions(), Map.of());
          var sample = fill(side, topic, input, way);
          Replay.HANDLER.read(side, topic, input);
          side.deleteTopic(topic);
          return sample;
        });
  }

  /**
   * Kafka's producer holds a whole batch for each partition, so many partitions get smaller ones.
   */
  static <V> Sample fill(KafkaSide side, String topic, Input<V> input, Writing way) {
    var settings =
        Map.<String, Object>of(
            "compression.type", input.load.compression().name().toLowerCase(Locale.ROOT),
            "batch.size", Math.min(262_144, (16 << 20) / input.load.partitions()));
    try (var producer = side.producer(KafkaSide.THROUGHPUT_LINGER_MS, settings)) {
      producer.partitionsFor(topic);
      long start = System.nanoTime();
      way.write(producer, topic, input);
      return Sample.rate(input.count(), start);
    }
  }
}
