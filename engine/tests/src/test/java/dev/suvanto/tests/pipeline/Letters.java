package dev.suvanto.tests.pipeline;

import dev.suvanto.Entry;
import dev.suvanto.Outgoing;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.window.Windowed;
import dev.suvanto.testkit.TestEngine;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Small topics of text, and short ways to write and show their records. */
final class Letters {
  static final TopicSpec<String, String> OUT = text("out", 1);
  static final TopicSpec<String, Long> COUNTS = TopicSpec.of("counts", Codec.utf8(), Codec.int64());
  static final TopicSpec<Windowed<String>, Long> WINDOWS =
      TopicSpec.of("windows", Windowed.codec(Codec.utf8()), Codec.int64());

  private Letters() {}

  static TopicSpec<String, String> text(String name, int partitions) {
    return TopicSpec.of(name, Codec.utf8(), Codec.utf8()).partitions(partitions);
  }

  static Instant at(long ms) {
    return Instant.ofEpochMilli(ms);
  }

  static Outgoing<String, String> letter(@Nullable String key, @Nullable String value, long ms) {
    return Outgoing.<String, String>of(key, value).at(at(ms));
  }

  static <K, V> void store(TestEngine kit, TopicSpec<K, V> topic, List<Outgoing<K, V>> records) {
    kit.await(kit.engine().topic(topic).sendAll(records));
  }

  static List<String> shown(List<? extends Entry<?, ?>> entries) {
    return entries.stream().map(entry -> shown(entry.key()) + "=" + entry.value()).toList();
  }

  private static String shown(@Nullable Object key) {
    return key instanceof Windowed<?> window
        ? "%s[%d,%d]".formatted(window.key(), window.startMs(), window.endMs())
        : String.valueOf(key);
  }
}
