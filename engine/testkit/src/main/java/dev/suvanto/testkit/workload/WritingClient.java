package dev.suvanto.testkit.workload;

import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.actors.fault.Fault;
import java.time.Duration;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Plays a {@link Writer}. Thread-safe. */
final class WritingClient implements Host.Client {
  private final String name;
  private final Writer writer;
  private final Host host;
  private final Scene scene;
  private final RandomGenerator random;
  private final long endMs;
  private @Nullable Topic<String, byte[]> topic;
  private int lives;
  private long nextIndex;

  WritingClient(
      String name, Writer writer, Host host, Scene scene, RandomGenerator random, Duration length) {
    this.name = name;
    this.writer = writer;
    this.host = host;
    this.scene = scene;
    this.random = random;
    endMs = length.toMillis();
  }

  @Override
  public synchronized void attach(Suvanto life) {
    topic = life.topic(scene.topic(writer.topic()));
    if (lives++ == 0) {
      awaitNext();
    }
  }

  private void awaitNext() {
    long dueMs = writer.rate().dueMs(nextIndex);
    if (dueMs < endMs) {
      scene.at(Duration.ofMillis(dueMs), () -> sendDue(dueMs));
    }
  }

  private synchronized void sendDue(long dueMs) {
    for (; writer.rate().dueMs(nextIndex) <= dueMs; nextIndex++) {
      sendOne();
    }
    awaitNext();
  }

  private void sendOne() {
    // Drawn also while the engine is down, so that a fault does not change the later records.
    var key = "k" + writer.keys().next(random);
    boolean tombstone = random.nextDouble() < writer.deleteShare();
    int sizeBytes = writer.sizes().nextBytes(random);
    long timestampMs =
        scene.now().toEpochMilli() - random.nextLong(writer.disorder().toMillis() + 1);
    if (topic == null || host.life().isEmpty()) {
      return;
    }
    var write = scene.history.write(name + "/" + lives, writer.topic(), key, tombstone);
    var record =
        tombstone
            ? Stamp.tombstone(write.id(), key, timestampMs)
            : Stamp.record(write.id(), key, timestampMs, sizeBytes);
    int valueBytes = record.value() == null ? 0 : record.value().length;
    scene.meter.sent(write.id());
    scene.expect(
        write.follow(topic.send(record)),
        (position, failure) -> {
          if (failure == null) {
            scene.meter.acknowledged(write.id(), position, valueBytes);
            scene.stored(key, new Scene.Latest(position, tombstone));
          } else if (Fault.unwrap(failure) instanceof RefusedException) {
            scene.meter.count(Occurrence.WRITE_REFUSED);
          } else {
            scene.meter.count(Occurrence.WRITE_UNKNOWN);
          }
        });
  }
}
