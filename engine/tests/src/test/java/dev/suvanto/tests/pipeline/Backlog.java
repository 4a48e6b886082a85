package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Letters.letter;
import static dev.suvanto.tests.pipeline.Letters.text;

import dev.suvanto.Outgoing;
import dev.suvanto.TopicSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Seeded input for two streams and two tables, all partitioned differently, and what was sent. */
final class Backlog {
  static final TopicSpec<String, String> LEFT = text("left", 3);
  static final TopicSpec<String, String> RIGHT = text("right", 2);
  static final TopicSpec<String, String> OWNERS = text("owners", 2).compacted();
  static final TopicSpec<String, String> NAMES = text("names", 3).compacted();

  /** A table that is stored before a job starts, so that lookups do not depend on timing. */
  static final TopicSpec<String, String> TITLES = text("titles", 2).compacted();

  /** The rows of that table, by group. One group has none. */
  static final Map<String, String> TITLE_OF = Map.of("a", "A", "b", "B", "c", "C");

  /** No record is further behind the latest than this. */
  static final long DISORDER_MS = 20;

  /** The key of the records that close every window. */
  static final String LAST = "last";

  private static final int ROUND_MS = 100;

  /** Its value is unique, and starts with the letter of a group. */
  record Event(String key, String value, long ms) {
    String group() {
      return value.substring(0, 1);
    }
  }

  final List<Event> left = new ArrayList<>();
  final List<Event> right = new ArrayList<>();
  final Map<String, String> owners = new HashMap<>();
  final Map<String, String> names = new HashMap<>();
  private final Random random;
  private long nowMs = 1_000;

  Backlog(long seed) {
    random = new Random(seed);
  }

  static List<Outgoing<String, String>> titles() {
    return TITLE_OF.keySet().stream()
        .sorted()
        .map(key -> letter(key, TITLE_OF.get(key), 0))
        .toList();
  }

  void round(BiConsumer<TopicSpec<String, String>, List<Outgoing<String, String>>> store) {
    store.accept(LEFT, events(left, 30));
    store.accept(RIGHT, events(right, 15));
    store.accept(OWNERS, changes(owners));
    store.accept(NAMES, changes(names));
    nowMs += ROUND_MS;
  }

  /** What closes every window, once the rest has been sent. */
  List<Outgoing<String, String>> last() {
    return List.of(letter(LAST, "~", nowMs + 10 * ROUND_MS));
  }

  private List<Outgoing<String, String>> events(List<Event> sent, int count) {
    var records = new ArrayList<Outgoing<String, String>>();
    for (int i = 0; i < count; i++) {
      long ms = nowMs + (long) i * ROUND_MS / count - random.nextLong(DISORDER_MS);
      var event = new Event(key(), "abcd".charAt(random.nextInt(4)) + "" + sent.size(), ms);
      sent.add(event);
      records.add(letter(event.key(), event.value(), ms));
    }
    return records;
  }

  private List<Outgoing<String, String>> changes(Map<String, String> table) {
    var records = new ArrayList<Outgoing<String, String>>();
    for (int i = 0; i < 6; i++) {
      String key = key();
      @Nullable String value = random.nextInt(5) == 0 ? null : key();
      table.compute(key, (same, old) -> value);
      records.add(letter(key, value, nowMs + i));
    }
    return records;
  }

  private String key() {
    return "k" + random.nextInt(8);
  }
}
