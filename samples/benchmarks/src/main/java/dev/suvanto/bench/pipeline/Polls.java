package dev.suvanto.bench.pipeline;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Notes when Kafka Streams' consumers get records. Kafka makes it, so it is public. */
public final class Polls implements ConsumerInterceptor<byte[], byte[]> {
  /** The setting that carries the {@link Span}. */
  static final String SPAN = "bench.polls";

  /** From the first poll that brought records to the last. Thread-safe. */
  static final class Span {
    private long firstNanos;
    private long lastNanos = System.nanoTime();
    private boolean begun;

    private synchronized void extend() {
      lastNanos = System.nanoTime();
      firstNanos = begun ? firstNanos : lastNanos;
      begun = true;
    }

    synchronized long nanos() {
      return Math.max(1, lastNanos - firstNanos);
    }

    synchronized long quietNanos() {
      return System.nanoTime() - lastNanos;
    }
  }

  private Span span = new Span();

  @Override
  public void configure(Map<String, ?> settings) {
    span = (Span) requireNonNull(settings.get(SPAN));
  }

  @Override
  public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
    if (!records.isEmpty()) {
      span.extend();
    }
    return records;
  }

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  public void close() {}
}
