package dev.suvanto.testkit.workload;

import dev.suvanto.Position;
import dev.suvanto.TopicPartition;
import dev.suvanto.TopicSpec;
import dev.suvanto.testkit.TestEngine;
import dev.suvanto.testkit.history.History;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What the clients of one run share. Thread-safe. */
final class Scene {
  /** The record with the highest offset that was acknowledged or read for a key. */
  record Latest(Position position, boolean tombstone) {}

  final History history;
  final Meter meter;
  final Set<TopicPartition> damaged = ConcurrentHashMap.newKeySet();

  private final TestEngine timekeeper;
  private final Instant start;
  private final List<TopicSpec<String, byte[]>> topics;
  private final Map<String, Map<String, Latest>> latest = new HashMap<>();
  private final AtomicInteger unanswered = new AtomicInteger();
  private final AtomicReference<@Nullable Throwable> broken = new AtomicReference<>();
  private volatile boolean calm;

  Scene(TestEngine timekeeper, History history, List<TopicSpec<String, byte[]>> topics) {
    this.timekeeper = timekeeper;
    this.history = history;
    this.topics = topics;
    start = timekeeper.now();
    meter = new Meter(new Stopwatch(timekeeper));
  }

  List<TopicSpec<String, byte[]>> topics() {
    return topics;
  }

  TopicSpec<String, byte[]> topic(String name) {
    return topics.stream().filter(spec -> spec.name().equals(name)).findAny().orElseThrow();
  }

  /** Whether retention may delete records of this topic. */
  static boolean expires(TopicSpec<?, ?> spec) {
    return spec.settings().keySet().stream().anyMatch(key -> key.startsWith("retention."));
  }

  boolean isDamaged(String topic) {
    return damaged.stream().anyMatch(partition -> partition.topic().equals(topic));
  }

  Instant now() {
    return timekeeper.now();
  }

  /** The engine's time since the run began. */
  Duration elapsed() {
    return Duration.between(start, now());
  }

  /** Whether the load and the faults are over. */
  boolean isCalm() {
    return calm;
  }

  void calmDown() {
    calm = true;
  }

  CompletionStage<Void> after(Duration delay) {
    return timekeeper.after(delay);
  }

  void later(Duration delay, Runnable step) {
    when(after(delay), (due, failure) -> step.run());
  }

  void at(Duration time, Runnable step) {
    later(time.minus(elapsed()), step);
  }

  /** Runs a callback whose own failure must fail the run, and not vanish in a stage. */
  <T extends @Nullable Object> void when(
      CompletionStage<T> stage, BiConsumer<T, @Nullable Throwable> callback) {
    stage.whenComplete(
        (value, failure) -> {
          try {
            callback.accept(value, failure);
          } catch (RuntimeException | AssertionError e) {
            broken.compareAndSet(null, e);
          }
        });
  }

  /** As {@link #when}, for an answer that the run waits for before it ends. */
  <T extends @Nullable Object> void expect(
      CompletionStage<T> answer, BiConsumer<T, @Nullable Throwable> callback) {
    unanswered.incrementAndGet();
    when(
        answer,
        (value, failure) -> {
          callback.accept(value, failure);
          unanswered.decrementAndGet();
        });
  }

  boolean isAnswered() {
    return unanswered.get() == 0;
  }

  void rethrow() {
    var failure = broken.get();
    if (failure != null) {
      throw new AssertionError("A client of the workload failed: " + failure, failure);
    }
  }

  synchronized void stored(String key, Latest record) {
    latest
        .computeIfAbsent(record.position().topic(), absent -> new HashMap<>())
        .merge(
            key,
            record,
            (one, other) -> one.position().offset() > other.position().offset() ? one : other);
  }

  synchronized Map<String, Latest> latest(String topic) {
    return new TreeMap<>(latest.getOrDefault(topic, Map.of()));
  }
}
