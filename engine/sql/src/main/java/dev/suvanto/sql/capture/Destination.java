package dev.suvanto.sql.capture;

import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Table;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.transaction.OpenTransaction;
import dev.suvanto.engine.transaction.TransactionalProducer;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The topic as a capture's one owner sees it. Rows are committed in one transaction with the
 * checkpoint that follows them, and a later owner fences this one. Calls block.
 */
final class Destination implements AutoCloseable {
  static final String CHECKPOINT = "checkpoint";

  private static final int BETWEEN_WAITS = 64 << 10;
  private static final int ENTRY_OVERHEAD = 128;

  /** A time-out or an abort, and a lack of room. Starting again from the checkpoint mends them. */
  private static final Set<Reason> PASSING =
      Set.of(Reason.CONFLICT, Reason.BUFFER_FULL, Reason.DISK_FULL);

  private final Engine engine;
  private final CaptureSettings settings;
  private final Pulse pulse;
  private final LongAdder delivered;
  private final Topic<String, String> rows;
  private final Topic<String, Checkpoint> checkpoints;
  private final TransactionalProducer producer;

  /** The last committed offset of each partition that {@link #contents} has yet to wait for. */
  private final Map<Integer, Long> unseen = new HashMap<>();

  /** The open transaction's rows, which the table cannot show, until they pass their limit. */
  private final Map<String, Optional<String>> recent = new HashMap<>();

  private @Nullable OpenTransaction open;
  private @Nullable Table<String, String> table;
  private long openedMs;
  private long openRows;
  private long openBytes;
  private long nextWaitBytes;
  private int largest;

  Destination(
      Engine engine,
      TopicSpec<String, String> spec,
      CaptureSettings settings,
      Pulse pulse,
      LongAdder delivered) {
    this.delivered = delivered;
    this.engine = engine;
    this.settings = settings;
    this.pulse = pulse;
    rows = engine.topic(spec);
    checkpoints = engine.topic(checkpointsOf(spec.name()));
    var timeout = settings.longestTransaction().plus(CaptureSettings.COMMIT_MARGIN);
    producer = engine.context().transactions().open(checkpoints.spec().name(), timeout);
  }

  /** A topic for each capture, so that one's open transaction hides no other's checkpoint. */
  static TopicSpec<String, Checkpoint> checkpointsOf(String topic) {
    return TopicSpec.of(
            "capture." + topic + ".checkpoint", Codec.utf8(), Codec.json(Checkpoint.class))
        .compacted();
  }

  /** Fences the earlier owners, and reads what the last of them committed. */
  Optional<Checkpoint> takeOver() throws SQLException {
    pulse.await(rows.ready());
    pulse.await(checkpoints.ready());
    pulse.await(producer.ready());
    try (var saved = engine.table(checkpoints.spec())) {
      return pulse.await(saved.ready()).get(CHECKPOINT);
    }
  }

  /** Of the topic that has the name now, or of none. */
  Optional<UUID> topicId() {
    return engine.context().node().catalog().state().topic(rows.spec().name()).map(TopicInfo::id);
  }

  /** Adds a row or, with no value, its tombstone. With no time it gets the engine's. */
  void write(String key, @Nullable String value, Optional<Instant> time) throws SQLException {
    var record = new Outgoing<String, String>(key, value, time, OptionalInt.empty(), List.of());
    int size = key.length() + (value == null ? 0 : value.length());
    if (size > largest) {
      largest = size;
      check(record);
    }
    transaction().send(rows, record);
    openRows++;
    openBytes += size + ENTRY_OVERHEAD;
    if (remembersAll()) {
      recent.put(key, Optional.ofNullable(value));
    }
    if (openBytes >= nextWaitBytes) {
      nextWaitBytes = openBytes + BETWEEN_WAITS;
      pulse.await(producer.whenWritable());
    }
  }

  boolean isOpen() {
    return open != null;
  }

  boolean isOpenFor(long durationMs) {
    return open != null && Pulse.nowMs() - openedMs >= durationMs;
  }

  /** Whether the open transaction must be committed now, lest it time out. */
  boolean isOverdue() {
    return isOpenFor(settings.longestTransaction().toMillis());
  }

  /** Whether {@link #value} and {@link #recent} know all of the open transaction. */
  boolean remembersAll() {
    return openBytes <= settings.recentBytes();
  }

  /** A copy of the open transaction's last value or tombstone of each key. */
  Map<String, Optional<String>> recent() {
    return Map.copyOf(recent);
  }

  Optional<String> value(String key) throws SQLException {
    var uncommitted = recent.get(key);
    return uncommitted != null ? uncommitted : contents().get(key);
  }

  /** All that is committed. It stays in memory from now until {@link #forgetContents}. */
  Table<String, String> contents() throws SQLException {
    var loaded = table;
    if (loaded == null) {
      table = loaded = engine.table(rows.spec());
      pulse.await(loaded.ready());
    }
    for (var last : unseen.entrySet()) {
      var position = new Position(rows.spec().name(), last.getKey(), last.getValue());
      pulse.await(loaded.getAtLeast("", position));
    }
    unseen.clear();
    return loaded;
  }

  void forgetContents() {
    if (table != null) {
      table.close();
      table = null;
    }
  }

  /** Returns once the rows and the checkpoint are durable. */
  void commit(Checkpoint checkpoint) throws SQLException {
    var transaction = transaction();
    transaction.send(checkpoints, CHECKPOINT, checkpoint);
    try {
      pulse.await(transaction.commit());
    } catch (RefusedException e) {
      throw PASSING.contains(e.reason())
          ? new RefusedException(Reason.UNAVAILABLE, String.valueOf(e.getMessage()), e)
          : e;
    }
    transaction
        .written()
        .forEach(
            (partition, end) -> {
              if (partition.topic().equals(rows.spec().name())) {
                unseen.put(partition.index(), end.offset() - 1);
              }
            });
    delivered.add(openRows);
    open = null;
    openRows = 0;
    openBytes = 0;
    nextWaitBytes = 0;
    recent.clear();
  }

  /** Aborts what is open, without waiting. */
  @Override
  public void close() {
    forgetContents();
    producer.close();
  }

  private OpenTransaction transaction() {
    if (open == null) {
      open = producer.begin();
      openedMs = Pulse.nowMs();
    }
    return open;
  }

  private void check(Outgoing<String, String> record) {
    try {
      rows.check(record);
    } catch (RefusedException e) {
      throw new RefusedException(
          e.reason(),
          "The row with key %.200s cannot be captured, and nothing after it is. %s"
              .formatted(record.key(), e.getMessage()),
          e);
    }
  }
}
