package dev.suvanto.sql.capture;

import dev.suvanto.Outgoing;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.transaction.OpenTransaction;
import dev.suvanto.engine.transaction.TransactionalProducer;
import java.nio.file.Path;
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
  private static final long SETTLE_REST_MS = 20;

  /** A row's size is only known in characters, so one of this many may be the largest in bytes. */
  private static final int ALWAYS_CHECKED = 16 << 10;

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

  private final Path scratch;

  /** The open transaction's rows, which no reader is shown, until they pass their limit. */
  private final Map<String, Optional<String>> recent = new HashMap<>();

  /** The end of what has been committed to each partition, which readers may not see yet. */
  private final Map<Integer, Long> ends = new HashMap<>();

  private @Nullable OpenTransaction open;

  /** Once it is loaded it is given each write, so it includes the open transaction. */
  private @Nullable Contents contents;

  /** Whether the contents outlast a commit. A table with one TOAST value is likely to have more. */
  private boolean keepsContents;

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
    scratch = Scratch.parentFor(engine, spec.name());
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
    Scratch.delete(scratch);
    awaitVisible(checkpoints, new HashMap<>());
    awaitVisible(rows, ends);
    try (var saved = engine.table(checkpoints.spec())) {
      return pulse.await(saved.ready()).get(CHECKPOINT);
    }
  }

  /** Of the topic that has the name now, or of none. */
  Optional<UUID> topicId() {
    return topicInfo().map(TopicInfo::id);
  }

  /** Adds a row or, with no value, its tombstone. With no time it gets the engine's. */
  void write(String key, @Nullable String value, Optional<Instant> time) throws SQLException {
    var record = new Outgoing<String, String>(key, value, time, OptionalInt.empty(), List.of());
    int size = key.length() + (value == null ? 0 : value.length());
    if (size > largest || size > ALWAYS_CHECKED) {
      largest = Math.max(largest, size);
      check(record);
    }
    transaction().send(rows, record);
    openRows++;
    openBytes += size + ENTRY_OVERHEAD;
    if (contents != null) {
      contents.put(key, value);
    } else if (remembersAll()) {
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

  /** Whether {@link #value} and {@link #keysToDelete} can tell all of the open transaction. */
  boolean remembersAll() {
    return contents != null || openBytes <= settings.recentBytes();
  }

  Optional<String> value(String key) throws SQLException {
    var uncommitted = recent.get(key);
    if (uncommitted != null) {
      return uncommitted;
    }
    keepsContents = true;
    return contents(true).get(key);
  }

  /** The contents, perhaps without their values. The caller must delete every key. */
  Contents keysToDelete() throws SQLException {
    return contents(false);
  }

  /** The contents as they are now, for the caller to change and close. */
  Contents takeContents() throws SQLException {
    var taken = contents(true);
    contents = null;
    keepsContents = false;
    return taken;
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
                ends.put(partition.index(), end.offset());
              }
            });
    delivered.add(openRows);
    forgetTransaction();
  }

  /** Frees the contents that only a truncation needed. For use between transactions. */
  void trim() {
    if (!keepsContents) {
      forgetContents();
    }
  }

  void abort() throws SQLException {
    if (open != null) {
      pulse.await(open.abort());
    }
    forgetTransaction();
    forgetContents();
  }

  /** Aborts what is open, without waiting. */
  @Override
  public void close() {
    forgetContents();
    producer.close();
  }

  private Contents contents(boolean withValues) throws SQLException {
    if (contents != null) {
      return contents;
    }
    awaitVisible(rows, ends);
    var loaded = new Contents(scratch);
    contents = loaded;
    loaded.load(rows, topicInfo().orElseThrow(this::topicDeleted), withValues, pulse);
    recent.forEach((key, value) -> loaded.put(key, value.orElse(null)));
    recent.clear();
    return loaded;
  }

  /**
   * Waits for readers to see each partition up to an offset, since a commit is answered even when a
   * partition has yet to hear of it. With no offsets given, it takes and notes the present ends.
   */
  private void awaitVisible(Topic<?, ?> topic, Map<Integer, Long> offsets) throws SQLException {
    boolean toEnds = offsets.isEmpty();
    while (true) {
      boolean visible = true;
      for (var partition :
          pulse.await(engine.admin().describeTopic(topic.spec().name())).partitions()) {
        var log = partition.log();
        if (toEnds && log.isPresent()) {
          offsets.putIfAbsent(partition.index(), log.get().endOffset());
        }
        visible &=
            log.isPresent()
                && log.get().stableOffset() >= offsets.getOrDefault(partition.index(), 0L);
      }
      if (visible) {
        return;
      }
      pulse.rest(SETTLE_REST_MS);
    }
  }

  RefusedException topicDeleted() {
    return new RefusedException(
        Reason.NOT_FOUND,
        "Topic '%s' was deleted, so its capture has ended. Start it again for a new copy, or remove it, since its slot keeps WAL."
            .formatted(rows.spec().name()));
  }

  private Optional<TopicInfo> topicInfo() {
    return engine.context().node().catalog().state().topic(rows.spec().name());
  }

  private void forgetContents() {
    if (contents != null) {
      contents.close();
      contents = null;
    }
  }

  private void forgetTransaction() {
    open = null;
    openRows = 0;
    openBytes = 0;
    nextWaitBytes = 0;
    recent.clear();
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
