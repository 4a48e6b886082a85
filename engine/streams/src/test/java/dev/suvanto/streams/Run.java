package dev.suvanto.streams;

import dev.suvanto.streams.task.Driver;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A pipeline of text that runs in memory, and writes to {@link Event#OUT}. */
final class Run {
  final Driver driver;

  Run(Consumer<Pipeline> steps) {
    var pipeline = Pipeline.named("test");
    steps.accept(pipeline);
    driver = new Driver(pipeline.topology());
  }

  /** Sends a record, and gives what it caused. */
  List<Event> send(Event input) {
    driver.send(Event.topic(input.topic()), input.key(), input.value(), input.timeMs());
    return results();
  }

  /** Sends records spelt as {@code key=value@time} to a topic, and gives what they caused. */
  List<String> send(String topic, String... records) {
    for (String record : records) {
      String[] parts = record.split("[=@]", -1);
      driver.send(Event.topic(topic), orNull(parts[0]), orNull(parts[1]), Long.parseLong(parts[2]));
    }
    return read();
  }

  List<String> commit() {
    driver.commit();
    return read();
  }

  List<String> end() {
    driver.end();
    return read();
  }

  List<String> read() {
    return results().stream().map(Event::toString).toList();
  }

  List<String> late() {
    return driver.late().stream().map(late -> late.key() + "@" + late.timestampMs()).toList();
  }

  List<Event> results() {
    return driver.read(Event.OUT).stream()
        .map(entry -> new Event("out", entry.key(), entry.value(), entry.timestampMs()))
        .toList();
  }

  static void apply(List<Event> changes, Map<String, String> table) {
    changes.forEach(change -> table.compute(change.key(), (key, old) -> change.value()));
  }

  private static @Nullable String orNull(String text) {
    return text.equals("null") ? null : text;
  }
}
