package dev.suvanto.streams;

import dev.suvanto.KeyValue;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.window.Windowed;
import org.jspecify.annotations.Nullable;

/** A record of text that goes into a pipeline under test, or comes out. */
record Event(String topic, @Nullable String key, @Nullable String value, long timeMs) {
  static final TopicSpec<String, String> A = topic("a");
  static final TopicSpec<String, String> B = topic("b");
  static final TopicSpec<String, String> OUT = topic("out");

  static TopicSpec<String, String> topic(String name) {
    return TopicSpec.of(name, Codec.utf8(), Codec.utf8());
  }

  /** Writes any stream to {@link #OUT} as text. */
  static <K, V> Pipeline out(RecordStream<K, V> stream) {
    return stream.map((key, value) -> new KeyValue<>(text(key), text(value))).to(OUT);
  }

  static <K, V> Pipeline out(LiveTable<K, V> table) {
    return out(table.toStream());
  }

  static @Nullable String text(@Nullable Object any) {
    if (any instanceof Windowed<?> window) {
      return window(window.key(), window.startMs(), window.endMs());
    }
    return any == null ? null : any.toString();
  }

  static String window(Object key, long startMs, long endMs) {
    return key + "[" + startMs + "," + endMs + "]";
  }

  @Override
  public String toString() {
    return key + "=" + value + "@" + timeMs;
  }
}
