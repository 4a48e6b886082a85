package dev.suvanto.testkit.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.suvanto.Durability;
import dev.suvanto.Entry;
import dev.suvanto.TopicPartition;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.testkit.history.Violation.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Plants a history on partition 0 of one topic. */
final class Script {
  static final TopicSpec<String, String> PLAIN = TopicSpec.of("t", Codec.utf8(), Codec.utf8());
  static final TopicSpec<String, String> MEMORY = PLAIN.durability(Durability.MEMORY);
  static final TopicSpec<String, String> COMPACTED =
      PLAIN.compacted().setting("delete.retention.ms", "100000");
  static final TopicSpec<String, String> EXPIRING = PLAIN.retention(Duration.ofSeconds(100));
  static final TopicPartition PARTITION = new TopicPartition("t", 0);

  /** A write, and the entry that its readers get. */
  record Item(Write write, Entry<String, String> entry) {
    Item at(long offset) {
      return new Item(write, new Entry<>("t", 0, offset, 0, entry.key(), entry.value(), List.of()));
    }

    Item ok() {
      write.ok(entry.position());
      return this;
    }

    Item end(Outcome outcome) {
      write.end(outcome);
      return this;
    }
  }

  interface Plot {
    void play(Script s, boolean bad);
  }

  private Instant now = Instant.EPOCH;
  final History history = new History(() -> now);

  Script(TopicSpec<?, ?> spec) {
    history.topic(spec);
  }

  /** Plays a plot with its fault, which must be found, and as a near miss. */
  static DynamicTest plant(Kind kind, String name, TopicSpec<?, ?> spec, Plot plot) {
    return dynamicTest(
        name,
        () -> {
          var faulty = new Script(spec);
          plot.play(faulty, true);
          assertThat(faulty.kinds()).as(name).containsExactly(kind);
          var sound = new Script(spec);
          plot.play(sound, false);
          assertThat(Checker.check(sound.history)).as("near miss of: " + name).isEmpty();
        });
  }

  Item item(Write write, String key, String value, long offset) {
    return new Item(write, new Entry<>("t", 0, offset, 0, key, value, List.of()));
  }

  Item send(String key, long offset) {
    return item(history.write("p", "t", key, false), key, "v", offset);
  }

  Item put(String key, long offset) {
    return send(key, offset).ok();
  }

  Item delete(String key, long offset) {
    return item(history.write("p", "t", key, true), key, null, offset).ok();
  }

  /** Acknowledged writes of different keys, from offset 0 on. */
  Item[] fill(int count) {
    return IntStream.range(0, count).mapToObj(i -> put("k" + i, i)).toArray(Item[]::new);
  }

  Observer reader(Trait... traits) {
    return history.reader("r", "t", traits);
  }

  Observer member(Trait... traits) {
    return history.member("g", "m", "t", traits);
  }

  Observer read(Observer reader, Item... items) {
    Stream.of(items).forEach(item -> reader.read(item.entry, item.write.id()));
    return reader;
  }

  /** A new reader finds exactly these. */
  void audit(Item... items) {
    read(reader(), items).caughtUp(0);
  }

  void table(Item... items) {
    history
        .table("t")
        .ok(Stream.of(items).collect(Collectors.toMap(i -> i.entry.key(), i -> i.write.id())));
  }

  void suffer(Trouble trouble) {
    history.trouble(trouble);
    history.healed();
  }

  void pass(long seconds) {
    now = now.plusSeconds(seconds);
  }

  List<Kind> kinds() {
    return Checker.check(history).stream().map(Violation::kind).distinct().toList();
  }
}
