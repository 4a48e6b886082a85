package dev.suvanto.testkit;

import dev.suvanto.Start;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.cold.ColdStatus;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Engine;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A topic of one partition in which each record gets a segment, and what tests ask of it. */
record ColdTopic(TestEngine test, TopicSpec<String, String> spec) {
  private static final String PADDING = " ".repeat(100);

  static TopicSpec<String, String> named(String name) {
    return TopicSpec.of(name, Codec.utf8(), Codec.utf8())
        .partitions(1)
        .setting("segment.bytes", "128");
  }

  Topic<String, String> topic() {
    return test.engine().topic(spec);
  }

  /** Each value is its own key. */
  void send(String... values) {
    for (String value : values) {
      test.await(topic().send(value, value + PADDING));
    }
  }

  List<String> read() {
    return read(Start.oldest());
  }

  List<String> read(Start start) {
    List<String> keys = new CopyOnWriteArrayList<>();
    test.await(
        topic().reader().startAt(start).stopAtEnd().forEach(entry -> keys.add(entry.key())).done());
    return keys;
  }

  TopicDescription.Log log() {
    var description = test.await(test.engine().admin().describeTopic(spec.name()));
    return description.partitions().get(0).log().orElseThrow();
  }

  ColdStatus status() {
    return ((Engine) test.engine()).context().node().cold().orElseThrow();
  }
}
