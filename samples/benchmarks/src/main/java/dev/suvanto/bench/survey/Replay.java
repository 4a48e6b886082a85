package dev.suvanto.bench.survey;

import static dev.suvanto.bench.harness.SuvantoSide.await;

import dev.suvanto.Commits;
import dev.suvanto.Delivery;
import dev.suvanto.Topic;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Sample;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** The ways out of a topic. Each reads all of it, and checks what it read. */
enum Replay {
  HANDLER(1),
  ACTOR(1),
  SOURCE(1),
  /** A group's source, whose every element reaches {@link Commits#sink}. */
  COMMITTED_SOURCE(1),
  GROUPS(100);

  private static final Duration POLL = Duration.ofMillis(100);
  private static final int MAX_EMPTY_POLLS = 600;

  final int readers;

  Replay(int readers) {
    this.readers = readers;
  }

  <V> void read(Topic<Long, V> topic, Input<V> input, ActorSystem system) {
    var sums = Stream.generate(input::newSum).limit(readers).toList();
    sums.stream().map(sum -> start(topic, sum, system)).toList().forEach(done -> await(done));
    sums.forEach(sum -> sum.check());
  }

  private <V> CompletionStage<?> start(Topic<Long, V> topic, Input<V>.Sum sum, ActorSystem system) {
    var group = topic.group("group-" + UUID.randomUUID()).stopAtEnd();
    return switch (this) {
      case HANDLER, GROUPS -> group.forEach(sum::add).done();
      case ACTOR -> {
        var actor =
            Adapter.spawnAnonymous(
                system,
                Behaviors.<Delivery<Long, V>>receiveMessage(
                    batch -> {
                      batch.entries().forEach(sum::add);
                      batch.ack();
                      return Behaviors.same();
                    }));
        yield group.deliverTo(actor).done().thenRun(() -> system.stop(Adapter.toClassic(actor)));
      }
      case SOURCE -> topic.reader().stopAtEnd().source().runForeach(sum::add, system);
      case COMMITTED_SOURCE ->
          group
              .source()
              .map(
                  element -> {
                    sum.add(element.value());
                    return element;
                  })
              .runWith(Commits.sink(), system);
    };
  }

  /** Kafka's consumers are made off the clock, and neither join a group nor commit. */
  <V> Sample read(KafkaSide side, String topic, Input<V> input) {
    var partitions = KafkaSide.partitionsOf(topic, input.load.partitions());
    var consumers = Stream.generate(() -> side.consumer(Map.of())).limit(readers).toList();
    try {
      for (var consumer : consumers) {
        consumer.assign(partitions);
        consumer.endOffsets(partitions);
      }
      long start = System.nanoTime();
      Threads.run(readers, index -> poll(consumers.get(index), input));
      return Sample.rate((long) readers * input.count(), start);
    } finally {
      Threads.run(readers, index -> consumers.get(index).close());
    }
  }

  private static <V> void poll(KafkaConsumer<Long, byte[]> consumer, Input<V> input) {
    var sum = input.newSum();
    var codec = input.load.codec();
    for (int empty = 0; !sum.isComplete() && empty < MAX_EMPTY_POLLS; ) {
      var polled = consumer.poll(POLL);
      empty += polled.isEmpty() ? 1 : 0;
      polled.forEach(
          record -> sum.add(record.key(), codec.decode(record.value(), 0, record.value().length)));
    }
    sum.check();
  }
}
