package dev.suvanto.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.streams.StreamsBuilder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;

/** Gives seeded input to a pipeline and to its twin in Kafka Streams, and compares the results. */
abstract class Differential {
  private static final int SEEDS = Integer.getInteger("seeds", 2);
  private static final int RESTART_EVERY = 7;

  /** What must be equal. */
  enum Same {
    /** The records that each input causes, with their times, in order. */
    RECORDS,
    /** The same in any order, and once where Kafka repeats a sliding window's result. */
    RECORDS_IN_ANY_ORDER,
    /** Each of Kafka's records, and perhaps more. */
    AT_LEAST,
    /**
     * After each input, the table that the output makes, with the time at which each row changed.
     */
    TABLE,
    /** All records, once time has moved far on. */
    IN_THE_END
  }

  @TempDir Path state;

  /** The pipeline is restarted now and then, so its operators are tested for what they store. */
  final void compare(
      Same same, Script script, Consumer<Pipeline> ours, Consumer<StreamsBuilder> theirs) {
    for (long seed = 1; seed <= SEEDS; seed++) {
      var inputs = new ArrayList<>(script.events(seed));
      if (same == Same.IN_THE_END) {
        script.topics().forEach(topic -> inputs.add(new Event(topic, "z", "z", 1_000_000)));
      }
      var expected = KafkaRun.of(theirs, inputs, state);
      var actual = new ArrayList<List<Event>>();
      var run = new Run(ours);
      for (int i = 0; i < inputs.size(); i++) {
        actual.add(run.send(inputs.get(i)));
        if (i % RESTART_EVERY == 0) {
          run.driver.restart();
        }
      }
      assertThat(all(expected)).as("Kafka's results").hasSizeGreaterThan(10);
      check(same, "seed " + seed, inputs, actual, expected);
    }
  }

  private static void check(
      Same same,
      String seed,
      List<Event> inputs,
      List<List<Event>> actual,
      List<List<Event>> expected) {
    if (same == Same.IN_THE_END) {
      assertThat(all(actual)).as(seed).containsExactlyInAnyOrderElementsOf(all(expected));
      return;
    }
    var ourTable = new TreeMap<String, Event>();
    var theirTable = new TreeMap<String, Event>();
    for (int i = 0; i < inputs.size(); i++) {
      String step = seed + ", after " + inputs.subList(Math.max(0, i - 12), i + 1);
      if (same == Same.TABLE) {
        apply(actual.get(i), ourTable);
        apply(expected.get(i), theirTable);
        assertThat(ourTable).as(step).isEqualTo(theirTable);
      } else if (same == Same.AT_LEAST) {
        assertThat(expected.get(i)).as(step).isSubsetOf(actual.get(i));
      } else if (same == Same.RECORDS) {
        assertThat(actual.get(i)).as(step).isEqualTo(expected.get(i));
      } else {
        assertThat(actual.get(i))
            .as(step)
            .containsExactlyInAnyOrderElementsOf(Set.copyOf(expected.get(i)));
      }
    }
  }

  private static void apply(List<Event> changes, Map<String, Event> table) {
    for (Event change : changes) {
      Event old = table.get(change.key());
      if (change.value() == null) {
        table.remove(change.key());
      } else if (old == null || !change.value().equals(old.value())) {
        table.put(change.key(), change);
      }
    }
  }

  private static List<Event> all(List<List<Event>> steps) {
    return steps.stream().flatMap(List::stream).toList();
  }

  /** The letter of a value, or null for one of them. */
  static @Nullable String group(@Nullable String value) {
    return value == null || value.startsWith("s") ? null : value.substring(0, 1);
  }

  static boolean even(@Nullable String value) {
    return value != null && value.charAt(value.length() - 1) % 2 == 0;
  }

  /** Depends on every value and on their order, and stays short. */
  static String digest(String sum, @Nullable String value) {
    return Integer.toHexString((sum + "+" + value).hashCode());
  }

  static String pair(@Nullable Object left, @Nullable Object right) {
    return "(" + left + "," + right + ")";
  }
}
