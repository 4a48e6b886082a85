package dev.suvanto.testkit;

import dev.suvanto.Entry;
import dev.suvanto.Outgoing;
import dev.suvanto.TopicPartition;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.job.Job;
import dev.suvanto.streams.job.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline on a {@link TestEngine}, run as in production: with its topics' own partitions, real
 * repartitions and real commits. Each call waits, moving the engine's clock as far as it must. For
 * the test's own thread. Needs {@code suvanto-streams} on the class path.
 */
public final class TestPipeline {
  /** Enough for a watermark to be committed across many repartitions. */
  private static final Duration CROSSING = Duration.ofMillis(200);

  private final TestEngine kit;
  private final Pipeline pipeline;
  private final Map<TopicPartition, Long> readUpTo = new HashMap<>();
  private Job job;

  private TestPipeline(TestEngine kit, Pipeline pipeline) {
    this.kit = kit;
    this.pipeline = pipeline;
    job = run(kit, pipeline);
  }

  /** Starts the pipeline, or throws why it is refused. */
  public static TestPipeline start(TestEngine kit, Pipeline pipeline) {
    return new TestPipeline(kit, pipeline);
  }

  private static Job run(TestEngine kit, Pipeline pipeline) {
    var job = kit.engine().run(pipeline);
    kit.await(job.started());
    return job;
  }

  /** The present job, which a {@link #restart} replaces. */
  public Job job() {
    return job;
  }

  /** Sends a record at the engine's time, and waits until it is processed and committed. */
  public <K, V> TestPipeline send(TopicSpec<K, V> topic, @Nullable K key, @Nullable V value) {
    return sendAll(topic, List.of(Outgoing.of(key, value)));
  }

  /** Likewise, with a timestamp. */
  public <K, V> TestPipeline send(
      TopicSpec<K, V> topic, @Nullable K key, @Nullable V value, Instant time) {
    return sendAll(topic, List.of(Outgoing.<K, V>of(key, value).at(time)));
  }

  /** Likewise, for records that may be processed together and may name their partitions. */
  public <K, V> TestPipeline sendAll(TopicSpec<K, V> topic, List<Outgoing<K, V>> records) {
    kit.await(kit.engine().topic(topic).sendAll(records));
    kit.await(job.caughtUp());
    return this;
  }

  /**
   * Waits until all input is processed, and then long enough for idle partitions to hold back no
   * watermark. That moves the clock by twice the idle delay, and a little more.
   */
  public TestPipeline settle() {
    kit.await(job.caughtUp());
    kit.advance(job.options().idleDelay().multipliedBy(2).plus(CROSSING));
    kit.await(job.caughtUp());
    return this;
  }

  /**
   * Settles, and gives what was committed to a topic since the last call, partition by partition.
   */
  public <K, V> List<Entry<K, V>> read(TopicSpec<K, V> topic) {
    var fresh = new ArrayList<Entry<K, V>>();
    for (var entry : settle().all(topic)) {
      var partition = new TopicPartition(topic.name(), entry.partition());
      if (entry.offset() >= readUpTo.getOrDefault(partition, 0L)) {
        readUpTo.put(partition, entry.offset() + 1);
        fresh.add(entry);
      }
    }
    return fresh;
  }

  /** Settles, and gives the last value of each key of a topic that no tombstone has deleted. */
  public <K, V> Map<K, V> latest(TopicSpec<K, V> topic) {
    var values = new LinkedHashMap<K, V>();
    for (var entry : settle().all(topic)) {
      if (entry.key() != null) {
        values.compute(entry.key(), (key, old) -> entry.value());
      }
    }
    return values;
  }

  /** Settles, and gives every late record so far, as the bytes that the task read. */
  public List<Entry<byte[], byte[]>> late() {
    var status = settle().status();
    return status.late() == 0
        ? List.of()
        : all(TopicSpec.of(status.lateTopic(), Codec.bytes(), Codec.bytes()));
  }

  public JobStatus status() {
    return kit.await(job.status());
  }

  /** Restarts the engine, also after a crash or a power cut, and runs the pipeline again. */
  public TestPipeline restart() {
    kit.faults().restart();
    job = run(kit, pipeline);
    return this;
  }

  private <K, V> List<Entry<K, V>> all(TopicSpec<K, V> topic) {
    var entries = Collections.synchronizedList(new ArrayList<Entry<K, V>>());
    kit.await(kit.engine().topic(topic).reader().stopAtEnd().forEachBatch(entries::addAll).done());
    entries.sort(Comparator.comparingInt(Entry::partition));
    return entries;
  }
}
