package dev.suvanto.streams.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.Position;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Failures;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.RawHeader;
import dev.suvanto.streams.plan.Names;
import dev.suvanto.streams.plan.Vertex;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Encodes what leaves a task: results, repartitioned records, marks, late records, dead letters.
 */
final class Exits {
  private final Workplace at;
  private final InHand inHand;
  private final Outbox outbox;
  private final Routes routes;
  private final Map<Vertex, Frames.Mark> lastMarks = new HashMap<>();

  /** Records whose topic is still being created, and all routed after them. */
  private final Queue<Waiting> waiting = new ArrayDeque<>();

  private long written;

  private record Waiting(CompletableFuture<TopicInfo> topic, Runnable write) {}

  Exits(Workplace at, Outbox outbox, Routes routes) {
    this.at = at;
    this.outbox = outbox;
    this.routes = routes;
    inHand = at.inHand();
  }

  /** How many records have gone to sinks and repartitions. */
  long written() {
    return written;
  }

  /** Whether the task must neither go on nor commit until a topic has been created. */
  boolean awaitsTopic() {
    return !waiting.isEmpty();
  }

  @SuppressWarnings("unchecked") // The DSL's types have matched each exit with its input.
  Flow<Object, Object> of(Vertex exit, LongSupplier streamTimeMs) {
    if (exit.step() instanceof Step.Sink<?, ?> sink) {
      return toTopic((Step.Sink<Object, Object>) sink);
    } else if (exit.step() instanceof Step.RoutedSink<?, ?> routed) {
      return toChosenTopic(((Step.RoutedSink<Object, Object>) routed).router());
    }
    return across(exit, (Step.Repartition<Object, Object>) exit.step(), streamTimeMs);
  }

  private Flow<Object, Object> toTopic(Step.Sink<Object, Object> sink) {
    var destination = outbox.output(at.setup().topic(sink.topic().name()));
    var keys = sink.topic().keys();
    var values = sink.topic().values();
    var partitioner = sink.partitioner().orElse(null);
    return (key, value, timestampMs) -> {
      byte[] keyBytes = key == null ? null : checked(keys.encode(key));
      byte[] valueBytes = value == null ? null : checked(values.encode(value));
      int partition =
          partitioner == null
              ? destination.partitionOf(keyBytes)
              : partitioner.partition(key, value, destination.partitions);
      destination.add(partition, timestampMs, keyBytes, valueBytes, inHand.rawHeaders());
      wrote();
    };
  }

  private Flow<Object, Object> across(
      Vertex exit, Step.Repartition<Object, Object> step, LongSupplier streamTimeMs) {
    var destination = outbox.internal(at.setup().plan().topicOf(exit));
    var keys = step.keys();
    var values = step.values();
    var partitioner = step.partitioner().orElse(null);
    int origin = at.partition();
    return (key, value, timestampMs) -> {
      byte[] keyBytes = key == null ? null : checked(keys.encode(key));
      byte[] valueBytes = value == null ? null : checked(values.encode(value));
      int partition =
          partitioner == null
              ? destination.partitionOf(keyBytes)
              : partitioner.partition(key, value, destination.partitions);
      byte[] frame = Frames.record(origin, streamTimeMs.getAsLong(), timestampMs, valueBytes);
      destination.add(partition, timestampMs, keyBytes, frame, inHand.rawHeaders());
      wrote();
    };
  }

  private Flow<Object, Object> toChosenTopic(Step.Router<Object, Object> router) {
    return (key, value, timestampMs) -> {
      var topic = router.topic(key, value, timestampMs);
      route(
          topic,
          timestampMs,
          key == null ? null : checked(topic.keys().encode(key)),
          value == null ? null : checked(topic.values().encode(value)),
          inHand.rawHeaders());
      wrote();
    };
  }

  private void wrote() {
    written++;
    inHand.hadEffect = true;
  }

  /** A null from a codec would be stored as a tombstone, and delete the key. */
  private static byte[] checked(byte @Nullable [] encoded) {
    return Objects.requireNonNull(encoded, "A codec returned null");
  }

  /** Tells every reader of a repartition how far this task has come, unless they know. */
  void mark(Vertex repartition, Frames.Mark mark) {
    if (!mark.equals(lastMarks.put(repartition, mark)) && !mark.equals(Frames.Mark.NONE)) {
      var destination = outbox.internal(at.setup().plan().topicOf(repartition));
      byte[] frame = Frames.mark(at.partition(), mark);
      long nowMs = at.setup().clock().nowMs();
      for (int partition = 0; partition < destination.partitions; partition++) {
        destination.add(partition, nowMs, null, frame, List.of());
      }
    }
  }

  void late(String step, @Nullable Object key, @Nullable Object value, long timestampMs) {
    var topic =
        bytesTopic(Names.late(at.setup().plan().name()))
            .setting("max.message.bytes", Integer.toString(Batch.MAX_BYTES));
    var headers = new ArrayList<>(inHand.rawHeaders());
    headers.add(header("suvanto.late.step", step));
    inHand.position().ifPresent(position -> label(headers, "suvanto.late.", position));
    var record = inHand.record().orElse(null);
    if (record == null) {
      route(topic, timestampMs, text(key), text(value), headers);
    } else {
      route(topic, timestampMs, record.copyKey(), inHand.valueOf(record), headers);
    }
  }

  /** Keeps the record at which a lane stands, with the headers that a group's dead letters have. */
  void deadLetter(String topic, Lane lane, String cause) {
    var record = lane.head();
    var headers = new ArrayList<>(record.headers());
    label(headers, "suvanto.dead.", lane.headPosition());
    headers.add(header("suvanto.dead.cause", cause));
    headers.add(header("suvanto.dead.group", Names.group(at.setup().plan().name())));
    byte[] value = lane.feed.place.framed() ? Frames.copyValue(record) : record.copyValue();
    route(bytesTopic(topic), record.timestampMs(), record.copyKey(), value, headers);
  }

  private static TopicSpec<byte[], byte[]> bytesTopic(String name) {
    return TopicSpec.of(name, Codec.bytes(), Codec.bytes());
  }

  private static void label(List<RawHeader> headers, String prefix, Position position) {
    headers.add(header(prefix + "topic", position.topic()));
    headers.add(header(prefix + "partition", Integer.toString(position.partition())));
    headers.add(header(prefix + "offset", Long.toString(position.offset())));
  }

  private static RawHeader header(String name, String text) {
    return new RawHeader(name.getBytes(UTF_8), text.getBytes(UTF_8));
  }

  private static byte @Nullable [] text(@Nullable Object object) {
    return object == null ? null : object.toString().getBytes(UTF_8);
  }

  private void route(
      TopicSpec<?, ?> spec,
      long timestampMs,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<RawHeader> headers) {
    var topic = routes.find(spec);
    boolean refused = topic.isCompletedExceptionally() && topic.handle(Exits::isRefusal).join();
    if (refused || (waiting.isEmpty() && topic.isDone() && !topic.isCompletedExceptionally())) {
      write(topic, timestampMs, key, value, headers);
      return;
    }
    byte[] keptKey = key == null ? null : key.clone();
    byte[] keptValue = value == null ? null : value.clone();
    waiting.add(new Waiting(topic, () -> write(topic, timestampMs, keptKey, keptValue, headers)));
    if (waiting.size() == 1) {
      awaitFirst();
    }
  }

  private static boolean isRefusal(@Nullable TopicInfo topic, @Nullable Throwable failure) {
    return failure != null && Routes.isRefusal(failure);
  }

  private void write(
      CompletableFuture<TopicInfo> topic,
      long timestampMs,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<RawHeader> headers) {
    try {
      var destination = outbox.output(topic.join());
      destination.add(destination.partitionOf(key), timestampMs, key, value, headers);
    } catch (CompletionException e) {
      throw Failures.translate(e);
    }
  }

  private void awaitFirst() {
    var first = waiting.element().topic();
    at.turns().after(first.handle((topic, failure) -> first), found -> writeWaiting());
  }

  /** A record that turns out to be at fault is long past, so it is met again in a replay. */
  private void writeWaiting() {
    while (!waiting.isEmpty() && waiting.element().topic().isDone()) {
      var next = waiting.remove();
      try {
        next.write().run();
      } catch (RuntimeException e) {
        boolean passing = next.topic().isCompletedExceptionally() && !Routes.isRefusal(e);
        throw passing ? new Interruption(e) : new Replay();
      }
    }
    if (!waiting.isEmpty()) {
      awaitFirst();
    }
  }
}
