package dev.suvanto.engine.consumer;

import static java.util.Objects.requireNonNull;

import dev.suvanto.Group;
import dev.suvanto.Reader;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.TopicBinding;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;

/** What one engine's subscriptions share, and the way to make them. Thread-safe. */
public final class Consumers {
  private final EngineContext engine;
  private final ConsumerSettings settings;
  private final AtomicInteger running = new AtomicInteger();

  public Consumers(EngineContext engine) {
    this.engine = engine;
    settings = ConsumerSettings.of(engine.config());
  }

  public <K, V> Group<K, V> group(TopicBinding<K, V> topic, String name) {
    return new GroupReading<>(this, new Plan<>(topic, requireNonNull(name), settings));
  }

  public <K, V> Reader<K, V> reader(TopicBinding<K, V> topic) {
    return new LoneReading<>(this, new Plan<>(topic, null, settings));
  }

  EngineContext engine() {
    return engine;
  }

  ConsumerSettings settings() {
    return settings;
  }

  /** Counts a subscription among those that share the memory, until it is done. */
  void share(CompletionStage<Void> done) {
    running.incrementAndGet();
    done.whenComplete((nothing, failure) -> running.decrementAndGet());
  }

  /** What each subscription may hold just now. */
  long budgetBytes() {
    long share = settings.totalBufferBytes() / Math.max(1, running.get());
    return Math.max(1, Math.min(settings.bufferBytes(), share));
  }
}
