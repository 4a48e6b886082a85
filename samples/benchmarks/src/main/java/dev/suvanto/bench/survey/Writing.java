package dev.suvanto.bench.survey;

import static dev.suvanto.bench.harness.SuvantoSide.await;

import dev.suvanto.Outgoing;
import dev.suvanto.Topic;
import dev.suvanto.bench.harness.Method;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.stream.javadsl.Source;

/** The ways into a topic. Each returns at the last acknowledgement. */
enum Writing {
  SEND(1),
  /** Every record's stage gets a callback, as every record of Kafka's always does. */
  CALLBACKS(1),
  THREADS(32),
  SINK(1);

  private static final int BYTES_PER_CHECK = 1 << 20;

  private final int threads;

  Writing(int threads) {
    this.threads = threads;
  }

  <V> void write(Topic<Long, V> topic, Input<V> input, ActorSystem system) {
    if (this == SINK) {
      await(
          Source.range(0, input.count() - 1)
              .map(i -> Outgoing.of(input.key(i), input.value(i)))
              .runWith(topic.sink(), system));
      return;
    }
    var answered = new LongAdder();
    int recordBytes = 100 + input.load.codec().encode(input.value(0)).length;
    int sendsPerCheck = Math.max(1, BYTES_PER_CHECK / recordBytes / threads);
    Threads.run(
        threads,
        first -> {
          int unchecked = 0;
          for (int i = first; i < input.count(); i += threads) {
            if (++unchecked == sendsPerCheck) {
              unchecked = 0;
              await(topic.whenWritable());
            }
            var stored = topic.send(input.key(i), input.value(i));
            if (this == CALLBACKS) {
              stored.thenRun(answered::increment);
            }
          }
        });
    await(topic.flush());
    while (this == CALLBACKS && answered.sum() < input.count()) {
      LockSupport.parkNanos(100_000);
    }
  }

  /** The threads share one producer, as Kafka advises. */
  <V> void write(KafkaProducer<Long, byte[]> producer, String topic, Input<V> input) {
    var answered = new LongAdder();
    Callback count = (stored, failure) -> answered.add(failure == null ? 1 : 0);
    var codec = input.load.codec();
    Threads.run(
        threads,
        first -> {
          for (int i = first; i < input.count(); i += threads) {
            producer.send(
                new ProducerRecord<>(topic, input.key(i), codec.encode(input.value(i))), count);
          }
        });
    producer.flush();
    Method.check("The number of records that Kafka took", answered.sum(), input.count());
  }
}
