package dev.suvanto.samples.windows;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.suvanto.Entry;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.samples.Scratch;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.job.Job;
import dev.suvanto.streams.job.JobStatus;
import dev.suvanto.streams.window.Windowed;
import dev.suvanto.streams.window.Windows;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Averages each sensor's readings by the minute, waits 10 seconds for stragglers, and shows the
 * rest.
 */
public final class Sensors {
  record Reading(double celsius, Instant at) {}

  record Average(double sum, long count) {
    Average add(Reading reading) {
      return new Average(sum + reading.celsius(), count + 1);
    }

    double value() {
      return sum / count;
    }
  }

  static final TopicSpec<String, Reading> READINGS =
      TopicSpec.of("readings", Codec.utf8(), Codec.kryo(Reading.class));
  static final TopicSpec<Windowed<String>, Double> AVERAGES =
      TopicSpec.of("averages", Windowed.codec(Codec.utf8()), Codec.float64());

  private Sensors() {}

  static Pipeline pipeline() {
    return Pipeline.named("sensors")
        .from(READINGS)
        .eventTime(Reading::at)
        .groupByKey()
        .window(Windows.tumbling(ofMinutes(1)).grace(ofSeconds(10)))
        .aggregate("per-minute", () -> new Average(0, 0), Average::add)
        .emitOnClose()
        .mapValues(Average::value)
        .to(AVERAGES);
  }

  public static void main(String[] arguments) throws IOException {
    try (var scratch = Scratch.create();
        var engine = Suvanto.open(scratch.path())) {
      run(engine, System.out);
    }
  }

  static void run(Suvanto engine, PrintStream out) {
    Job job = engine.run(pipeline());

    var readings = engine.topic(READINGS);
    readings.send("sauna", reading(80, "00:10"));
    readings.send("lake", reading(4, "00:20"));
    readings.send("sauna", reading(95, "01:05"));
    readings.send("sauna", reading(90, "00:50")); // Out of order, but within the grace.
    readings.send("lake", reading(5, "01:30")); // This closes the first minute.
    readings.send("lake", reading(40, "00:55")); // Late.
    readings.send("lake", reading(6, "02:15")); // This closes the second. The third stays open.
    readings.flush().thenCompose(sent -> job.caughtUp()).toCompletableFuture().join();

    for (var entry : all(engine, AVERAGES)) {
      Windowed<String> minute = requireNonNull(entry.key());
      out.printf(Locale.ROOT, "%s %s averaged %.1f%n", minute.start(), minute.key(), entry.value());
    }
    JobStatus status = job.status().toCompletableFuture().join();
    var lateReadings = TopicSpec.of(status.lateTopic(), READINGS.keys(), READINGS.values());
    out.printf("Late readings: %d%n", status.late());
    for (var entry : all(engine, lateReadings)) {
      Reading late = requireNonNull(entry.value());
      out.printf(Locale.ROOT, "%s %s read %.1f%n", late.at(), entry.key(), late.celsius());
    }
  }

  private static Reading reading(double celsius, String minuteAndSecond) {
    return new Reading(celsius, Instant.parse("2025-03-01T12:" + minuteAndSecond + "Z"));
  }

  private static <K, V> List<Entry<K, V>> all(Suvanto engine, TopicSpec<K, V> topic) {
    var entries = new ArrayList<Entry<K, V>>();
    engine
        .topic(topic)
        .reader()
        .stopAtEnd()
        .forEach(entries::add)
        .done()
        .toCompletableFuture()
        .join();
    return entries;
  }
}
