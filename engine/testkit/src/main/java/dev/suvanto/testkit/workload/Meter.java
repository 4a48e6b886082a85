package dev.suvanto.testkit.workload;

import dev.suvanto.Position;
import dev.suvanto.TopicPartition;
import dev.suvanto.testkit.history.History;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.HdrHistogram.Histogram;

/** The figures of a run, taken as its clients report. Thread-safe. */
final class Meter {
  /** A group, or a reader without one, on one topic. */
  record Audience(String name, String topic) {}

  private final Stopwatch stopwatch;
  private final Map<Occurrence, Long> counts = new EnumMap<>(Occurrence.class);
  private final Histogram acknowledgementMicros = new Histogram(3);
  private final Histogram deliveryMicros = new Histogram(3);
  private final Map<Long, Long> sentNanos = new HashMap<>();
  private final Set<Position> acknowledged = new HashSet<>();
  private final Map<TopicPartition, Long> ends = new HashMap<>();
  private final Map<Audience, Map<TopicPartition, Long>> positions = new HashMap<>();
  private long acknowledgedBytes;
  private long lastAcknowledgementNanos;
  private long loadNanos;
  private long peakLag;
  private long finalLag;

  Meter(Stopwatch stopwatch) {
    this.stopwatch = stopwatch;
  }

  synchronized void count(Occurrence occurrence) {
    counts.merge(occurrence, 1L, Long::sum);
  }

  synchronized void joined(Audience audience) {
    positions.putIfAbsent(audience, new HashMap<>());
  }

  synchronized void left(Audience audience) {
    positions.remove(audience);
  }

  synchronized void sent(long write) {
    sentNanos.put(write, stopwatch.nanos());
  }

  synchronized void acknowledged(long write, Position position, int sizeBytes) {
    count(Occurrence.WRITE_ACKNOWLEDGED);
    acknowledgedBytes += sizeBytes;
    lastAcknowledgementNanos = stopwatch.nanos();
    time(write, acknowledgementMicros);
    var partition = new TopicPartition(position.topic(), position.partition());
    if (acknowledged.add(position)) {
      ends.merge(partition, position.offset() + 1, Math::max);
    } else {
      count(Occurrence.LOG_CUT);
      ends.put(partition, position.offset() + 1);
    }
    peakLag = Math.max(peakLag, lag());
  }

  /** Only an audience's first sight of an offset is timed. */
  synchronized void read(Audience audience, boolean group, long write, Position position) {
    count(Occurrence.ENTRY_READ);
    var next = positions.get(audience);
    var partition = new TopicPartition(position.topic(), position.partition());
    if (next != null && position.offset() >= next.getOrDefault(partition, 0L)) {
      next.put(partition, position.offset() + 1);
      time(write, deliveryMicros);
    } else if (group) {
      count(Occurrence.ENTRY_REPEATED);
    }
  }

  synchronized void loadEnded() {
    loadNanos = stopwatch.nanos();
    finalLag = lag();
  }

  synchronized Result result(History history, boolean simulated) {
    return new Result(
        simulated ? Result.Clock.SIMULATED : Result.Clock.WALL,
        Duration.ofNanos(Math.max(loadNanos, lastAcknowledgementNanos)),
        acknowledgedBytes,
        Latency.of(acknowledgementMicros),
        Latency.of(deliveryMicros),
        peakLag,
        finalLag,
        counts,
        history);
  }

  private void time(long write, Histogram micros) {
    var sent = sentNanos.get(write);
    if (sent != null) {
      micros.recordValue((stopwatch.nanos() - sent) / 1000);
    }
  }

  private long lag() {
    long most = 0;
    for (var audience : positions.entrySet()) {
      long lag = 0;
      for (var end : ends.entrySet()) {
        if (end.getKey().topic().equals(audience.getKey().topic())) {
          lag += Math.max(0, end.getValue() - audience.getValue().getOrDefault(end.getKey(), 0L));
        }
      }
      most = Math.max(most, lag);
    }
    return most;
  }
}
