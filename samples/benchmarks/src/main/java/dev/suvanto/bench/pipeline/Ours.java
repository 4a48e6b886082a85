package dev.suvanto.bench.pipeline;

import static dev.suvanto.bench.harness.SuvantoSide.await;
import static java.util.Objects.requireNonNull;

import dev.suvanto.Durability;
import dev.suvanto.Outgoing;
import dev.suvanto.TopicSpec;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.EventStream;
import dev.suvanto.streams.LiveTable;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.window.Windowed;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What an operation builds Suvanto's pipeline from. The clock runs from before the job is started,
 * so it covers making topics and assigning tasks, to the last commit.
 *
 * @param lastMs the time of the left input's last record
 */
record Ours(
    Pipeline pipeline,
    TopicSpec<Long, byte[]> leftTopic,
    TopicSpec<Long, byte[]> rightTopic,
    long lastMs) {
  private static final int WARM_UPS = 3;
  private static final int SENDS_PER_CHECK = 1_024;

  EventStream<Long, byte[]> left() {
    return pipeline.from(leftTopic).recordTime();
  }

  EventStream<Long, byte[]> right() {
    return pipeline.from(rightTopic).recordTime();
  }

  LiveTable<Long, byte[]> leftTable() {
    return pipeline.table(leftTopic);
  }

  LiveTable<Long, byte[]> rightTable() {
    return pipeline.table(rightTopic);
  }

  TopicSpec<Long, byte[]> bytes() {
    return output(Codec.int64(), Codec.bytes());
  }

  TopicSpec<Long, Long> numbers() {
    return output(Codec.int64(), Codec.int64());
  }

  TopicSpec<Windowed<Long>, Long> windows() {
    return output(Windowed.codec(Codec.int64()), Codec.int64());
  }

  private <K, V> TopicSpec<K, V> output(Codec<K> keys, Codec<V> values) {
    return TopicSpec.of(pipeline.name() + "-out", keys, values)
        .partitions(SuvantoSide.PARTITIONS)
        .durability(Durability.MEMORY);
  }

  static double measure(Operation.Trial trial) throws Exception {
    try (var side = new SuvantoSide(trial.method())) {
      var left = fill(side, trial.left());
      var right = fill(side, trial.right());
      long lastMs = trial.left().timeMs(trial.left().count() - 1);
      var rounds = new AtomicInteger();
      return trial
          .method()
          .median(
              WARM_UPS,
              () ->
                  new Ours(Pipeline.named("round" + rounds.incrementAndGet()), left, right, lastMs)
                      .round(side, trial));
    }
  }

  private Sample round(SuvantoSide side, Operation.Trial trial) {
    trial.operation().ours().accept(this);
    pipeline.options(options -> options.untilEnd().commitEvery(Operation.COMMIT));
    trial.collectGarbage();
    long start = System.nanoTime();
    await(side.engine().run(pipeline).done());
    var sample = Sample.rate(trial.records(), start);

    var result = trial.newResult();
    await(
        side.engine()
            .topic(output(Codec.bytes(), Codec.bytes()))
            .reader()
            .stopAtEnd()
            .forEach(entry -> result.add(requireNonNull(entry.key()), entry.value()))
            .done());
    trial.check(result);
    var admin = side.engine().admin();
    for (var topic : await(admin.listTopics())) {
      if (topic.name().startsWith(pipeline.name())) {
        await(admin.deleteTopic(topic.name()));
      }
    }
    return sample;
  }

  private static TopicSpec<Long, byte[]> fill(SuvantoSide side, Input input) {
    var topic = side.create(side.newSpec(Durability.MEMORY));
    var records = input.records();
    for (int i = 0; i < records.count(); i++) {
      if (i % SENDS_PER_CHECK == 0) {
        await(topic.whenWritable());
      }
      topic.send(
          Outgoing.of(records.key(i), records.value(i)).at(Instant.ofEpochMilli(input.timeMs(i))));
    }
    await(topic.flush());
    return topic.spec();
  }
}
