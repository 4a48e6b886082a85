package dev.suvanto.bench.pipeline;

import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/**
 * Runs Kafka Streams to the end of its input, which it cannot do by itself, so that its {@link
 * Course} times work and no waiting. It gets no record until every thread has its tasks. When
 * nothing is left to poll, a thread's clock is put forward so that it commits at once, as Suvanto
 * does at the end of a bounded run.
 */
final class BoundedRun extends DefaultKafkaClientSupplier {
  private static final Duration LOOK = Duration.ofMillis(10);
  private static final Duration STALLED = Duration.ofMinutes(1);

  private final Course course;
  private final String output;
  private final Clock clock = new Clock();
  private volatile boolean isOpen;

  private BoundedRun(long records, String output) {
    course = new Course(records);
    this.output = output;
  }

  /** The nanoseconds that it takes to commit the results of so many input records. */
  static long time(Topology topology, Properties settings, long records, String output)
      throws InterruptedException {
    var run = new BoundedRun(records, output);
    try (var streams = new KafkaStreams(topology, settings, run, run.clock)) {
      streams.start();
      while (!run.course.isOver()) {
        if (streams.state().hasStartedOrFinishedShuttingDown()
            || run.course.nanosSinceCommit() > STALLED.toNanos()) {
          throw new IllegalStateException("Kafka Streams has stopped, in state " + streams.state());
        }
        run.isOpen = run.isOpen || isReady(streams);
        Thread.sleep(LOOK.toMillis());
      }
      return run.course.nanos();
    }
  }

  private static boolean isReady(KafkaStreams streams) {
    return streams.state() == KafkaStreams.State.RUNNING
        && streams.metadataForLocalThreads().stream()
            .noneMatch(thread -> thread.activeTasks().isEmpty());
  }

  @Override
  public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
    return new Reader(settings);
  }

  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
    return new Writer(settings);
  }

  private final class Reader extends KafkaConsumer<byte[], byte[]> {
    Reader(Map<String, Object> settings) {
      super(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
      boolean isDue = course.isDrained() && assignment().stream().anyMatch(course::awaitsCommit);
      if (isDue) {
        clock.skipToCommit();
      }
      var records = isOpen ? super.poll(isDue ? Duration.ZERO : timeout) : pollPaused(timeout);
      if (!records.isEmpty()) {
        course.polled(records);
      }
      return records;
    }

    private ConsumerRecords<byte[], byte[]> pollPaused(Duration timeout) {
      var flowing = new HashSet<>(assignment());
      flowing.removeAll(paused());
      pause(flowing);
      var records = super.poll(timeout);
      flowing.retainAll(assignment());
      resume(flowing);
      return records;
    }
  }

  /** One stream thread's. */
  private final class Writer extends KafkaProducer<byte[], byte[]> {
    private Map<TopicPartition, OffsetAndMetadata> offsets = Map.of();
    private long repartitioned;

    Writer(Map<String, Object> settings) {
      super(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, Callback callback) {
      if (!record.topic().equals(output) && !record.topic().endsWith("-changelog")) {
        repartitioned++;
      }
      return super.send(record, callback);
    }

    @Override
    public void sendOffsetsToTransaction(
        Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
      super.sendOffsetsToTransaction(offsets, group);
      this.offsets = Map.copyOf(offsets);
    }

    @Override
    public void commitTransaction() {
      course.lengthen(repartitioned);
      repartitioned = 0;
      super.commitTransaction();
      course.committed(offsets);
    }
  }

  /** The system's time, but for what the calling thread has skipped. */
  private static final class Clock implements Time {
    @SuppressWarnings("ThreadLocalUsage") // The threads end with the run.
    private final ThreadLocal<Long> skippedMs = ThreadLocal.withInitial(() -> 0L);

    void skipToCommit() {
      skippedMs.set(skippedMs.get() + Operation.COMMIT.toMillis() + 1);
    }

    @Override
    public long milliseconds() {
      return SYSTEM.milliseconds() + skippedMs.get();
    }

    @Override
    public long nanoseconds() {
      return SYSTEM.nanoseconds();
    }

    @Override
    public void sleep(long ms) {
      SYSTEM.sleep(ms);
    }
  }
}
