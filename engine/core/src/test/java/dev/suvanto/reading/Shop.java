package dev.suvanto.reading;

import dev.suvanto.Group;
import dev.suvanto.Outgoing;
import dev.suvanto.Reader;
import dev.suvanto.Reading;
import dev.suvanto.SimulatedEngine;
import dev.suvanto.Topic;
import dev.suvanto.TopicPartition;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;

/** A simulated engine with one topic of numbered orders. */
final class Shop {
  static final TopicPartition FIRST = new TopicPartition("orders", 0);
  static final TopicPartition SECOND = new TopicPartition("orders", 1);

  final SimulatedEngine sim;
  final TopicSpec<String, Integer> spec;

  Shop(int partitions) {
    this(1, "", orders(partitions));
  }

  Shop(long seed, String settings, TopicSpec<String, Integer> spec) {
    sim = new SimulatedEngine(seed, 0, settings);
    this.spec = spec;
  }

  static TopicSpec<String, Integer> orders(int partitions) {
    return TopicSpec.of("orders", Codec.utf8(), Codec.int32()).partitions(partitions);
  }

  static List<Integer> range(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }

  Topic<String, Integer> topic() {
    return sim.topic(spec);
  }

  Group<String, Integer> group() {
    return topic().group("billing");
  }

  Reader<String, Integer> reader() {
    return topic().reader();
  }

  /** Stores a range of values in one partition, each under a key of its own. */
  void send(int partition, int from, int to) {
    sim.await(
        topic()
            .sendAll(
                range(from, to).stream()
                    .map(value -> Outgoing.of("k" + value, value).toPartition(partition))
                    .toList()));
  }

  <T> T await(CompletionStage<T> stage) {
    return sim.await(stage);
  }

  /** Lets a second go by, in which finished work is committed. */
  void pass() {
    sim.advance(Duration.ofSeconds(1));
  }

  List<Integer> readToEnd(Reading<String, Integer, ?> reading) {
    var values = new ArrayList<Integer>();
    await(reading.stopAtEnd().forEach(entry -> values.add(entry.value())).done());
    return values;
  }

  GroupDescription describe() {
    return await(sim.engine().admin().describeGroup("billing"));
  }

  long committed(int partition) {
    return describe().partitions().get(partition).committedOffset().orElse(-1);
  }

  /** Deletes the start of a partition, as retention does. */
  void deleteBefore(int partition, long offset) {
    var node = sim.context().node();
    var id = node.catalog().state().existingTopic("orders").partition(partition);
    await(node.partitions().deleteBefore(id, offset));
  }
}
