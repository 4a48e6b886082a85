package dev.suvanto.bench.survey;

import static dev.suvanto.bench.harness.SuvantoSide.await;

import dev.suvanto.Durability;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.harness.Unit;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.ProducerRecord;

/** One record after a pause, from its send to its acknowledgement: the median. */
record LoneSend(String name, Durability durability) implements Survey.Row {
  private static final int WARM_UP_SENDS = 20_000;
  private static final Duration PAUSE = Duration.ofMillis(20);

  @Override
  public Unit unit() {
    return Unit.MICROSECONDS;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    try (var side = new SuvantoSide(method)) {
      var topic = side.create(side.newSpec(durability));
      return measure(method, (key, value) -> await(topic.send(key, value)));
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    var side = Survey.broker(method);
    var topic = side.createTopic(KafkaSide.settingsFor(durability));
    try (var producer = side.producer(0)) {
      return measure(
          method, (key, value) -> producer.send(new ProducerRecord<>(topic, key, value)).get());
    } finally {
      side.deleteTopic(topic);
    }
  }

  private interface Send {
    void andWait(long key, byte[] value) throws Exception;
  }

  private static double measure(Method method, Send send) throws Exception {
    var value = new byte[Records.VALUE_BYTES];
    for (int key = 0; key < method.scaled(WARM_UP_SENDS); key++) {
      send.andWait(key, value);
    }
    var keys = new AtomicLong();
    return method.median(
        0,
        () -> {
          Thread.sleep(PAUSE.toMillis());
          long start = System.nanoTime();
          send.andWait(keys.incrementAndGet(), value);
          return new Sample((System.nanoTime() - start) / 1e3, PAUSE.toNanos());
        });
  }
}
