package dev.suvanto.kafka.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.kafka.Served;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Kafka's consumer as a member of a group, on a thread of its own. It commits after each poll. */
final class Poller implements AutoCloseable, ConsumerRebalanceListener {
  final List<String> values = new CopyOnWriteArrayList<>();
  final List<TopicPartition> revoked = new CopyOnWriteArrayList<>();
  final Set<TopicPartition> owned = ConcurrentHashMap.newKeySet();
  final CompletableFuture<Void> ended = new CompletableFuture<>();
  volatile int generation = -1;
  volatile int committedCount;

  private final KafkaConsumer<String, String> consumer;
  private volatile boolean closing;

  /** The topic has the group's name. */
  Poller(Served served, String group, String... pairs) {
    var own =
        Stream.of("group.id", group, "enable.auto.commit", "false", "heartbeat.interval.ms", "50");
    consumer = served.consumer(Stream.concat(own, Stream.of(pairs)).toArray(String[]::new));
    consumer.subscribe(List.of(group), this);
    new Thread(this::run, "poller-" + group).start();
  }

  static void until(BooleanSupplier condition) {
    long deadline = System.nanoTime() + Duration.ofSeconds(90).toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - deadline)
          .as("time past the wait for a condition")
          .isNegative();
      LockSupport.parkNanos(5_000_000);
    }
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    generation = consumer.groupMetadata().generationId();
    owned.addAll(partitions);
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    revoked.addAll(partitions);
    partitions.forEach(owned::remove);
  }

  @Override
  public void close() {
    closing = true;
    ended.exceptionally(failure -> null).join();
  }

  private void run() {
    try (consumer) {
      while (!closing) {
        consumer.poll(Duration.ofMillis(20)).forEach(record -> values.add(record.value()));
        if (committedCount < values.size()) {
          consumer.commitSync();
          committedCount = values.size();
        }
      }
    } catch (RuntimeException e) {
      ended.completeExceptionally(e);
    }
    ended.complete(null);
  }
}
