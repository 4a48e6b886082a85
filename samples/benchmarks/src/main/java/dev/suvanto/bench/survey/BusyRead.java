package dev.suvanto.bench.survey;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Durability;
import dev.suvanto.bench.harness.Host;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A replay of old records while 200,000 a second go to a topic that is being compacted. */
record BusyRead(String name, Load<byte[]> load) implements Survey.Row {
  private static final int PER_MILLISECOND = 200;
  private static final Map<String, String> COMPACTED =
      Map.of("cleanup.policy", "compact", "segment.bytes", "4194304");

  @Override
  public double suvanto(Method method) throws Exception {
    var input = new Input<>(load, method);
    try (var side = new SuvantoSide(method);
        var host = new Host(ConfigFactory.empty())) {
      Writing.SEND.write(side.create(input.spec(name)), input, host.system());
      side.restart();
      var old = side.create(input.spec(name));
      var spec = side.newSpec(Durability.MEMORY);
      for (var setting : COMPACTED.entrySet()) {
        spec = spec.setting(setting.getKey(), setting.getValue());
      }
      return beside(
          side.create(spec)::send,
          input,
          method,
          () -> {
            long start = System.nanoTime();
            Replay.HANDLER.read(old, input, host.system());
            return Sample.rate(input.count(), start);
          });
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    var input = new Input<>(load, method);
    var side = Survey.broker(method);
    var old = side.createTopic(Map.of());
    Write.fill(side, old, input, Writing.SEND);
    var busy = side.createTopic(COMPACTED);
    try (var producer = side.producer(KafkaSide.THROUGHPUT_LINGER_MS)) {
      return beside(
          (key, value) -> producer.send(new ProducerRecord<>(busy, key, value)),
          input,
          method,
          () -> Replay.HANDLER.read(side, old, input));
    } finally {
      side.deleteTopic(old);
      side.deleteTopic(busy);
    }
  }

  private static double beside(
      BiConsumer<Long, byte[]> send, Input<byte[]> input, Method method, Callable<Sample> round)
      throws Exception {
    var sent = new AtomicLong();
    Runnable burst =
        () -> {
          for (int i = 0; i < PER_MILLISECOND; i++) {
            int index = (int) (sent.getAndIncrement() % input.count());
            send.accept(input.key(index), input.value(index));
          }
        };
    var writer = Executors.newSingleThreadScheduledExecutor();
    try {
      var writing = writer.scheduleAtFixedRate(burst, 0, 1, TimeUnit.MILLISECONDS);
      double rate = method.median(Survey.WARM_UPS, round);
      if (writing.isDone()) {
        writing.get(); // It ends only by failing.
      }
      return rate;
    } finally {
      writer.shutdown();
      writer.awaitTermination(1, TimeUnit.MINUTES);
    }
  }
}
