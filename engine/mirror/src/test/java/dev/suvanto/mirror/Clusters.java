package dev.suvanto.mirror;

import static dev.suvanto.kafka.Served.await;

import dev.suvanto.Entry;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Steps that the tests take on either side of a mirror. */
final class Clusters {
  static final String QUICK =
      "suvanto.mirror { refresh-interval = 100ms, commit-interval = 5ms, longest-wait = 200ms }";

  private Clusters() {}

  static TopicSpec<String, String> text(String topic) {
    return TopicSpec.of(topic, Codec.utf8(), Codec.utf8());
  }

  static List<String> numbers(int from, int until) {
    return IntStream.range(from, until).mapToObj(Integer::toString).toList();
  }

  /** Each number is a record's key and its value. */
  static void send(Suvanto engine, String name, int from, int until) {
    var topic = engine.topic(text(name));
    await(
        CompletableFuture.allOf(
            numbers(from, until).stream()
                .map(number -> topic.send(number, number).toCompletableFuture())
                .toArray(CompletableFuture<?>[]::new)));
  }

  /** By partition, and then in the log's order. */
  static <K, V> List<Entry<K, V>> entries(Suvanto engine, TopicSpec<K, V> spec) {
    var entries = new ArrayList<Entry<K, V>>();
    await(engine.topic(spec).reader().stopAtEnd().forEach(entries::add).done());
    entries.sort(Comparator.comparingInt(Entry::partition));
    return entries;
  }

  static List<String> values(Suvanto engine, String topic) {
    return entries(engine, text(topic)).stream().map(Entry::value).toList();
  }

  /** What a member of the group gets until the topic's end. */
  static List<String> rest(Suvanto engine, String topic, String group) {
    var values = new ArrayList<String>();
    var reading = engine.topic(text(topic)).group(group).stopAtEnd();
    await(reading.forEach(entry -> values.add(entry.value())).done());
    return values;
  }
}
