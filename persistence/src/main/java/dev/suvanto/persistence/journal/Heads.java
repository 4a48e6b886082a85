package dev.suvanto.persistence.journal;

import dev.suvanto.persistence.batch.Batch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The index of one journal log: for each entity, where its last event and its snapshots lie. Each
 * event names the one before it, so an entity's head leads to its events and to no others, and its
 * size does not depend on how many there are. For one thread at a time.
 *
 * <p>The heads are a function of the log, and come out the same from its start as from its last
 * checkpoint, before a {@link Purge} and after.
 */
public final class Heads {
  private final Map<String, EventHead> events = new HashMap<>();
  private final Map<String, List<SnapshotHead>> snapshots = new HashMap<>();
  private final Map<String, TagSpan> tags = new HashMap<>();
  private long checkpoint;
  private long checkpointBytes;
  private long bytesSinceCheckpoint;

  public EventHead eventsOf(String key) {
    return events.getOrDefault(key, EventHead.NONE);
  }

  /** In the order of their sequence numbers. */
  List<SnapshotHead> snapshotsOf(String key) {
    return Collections.unmodifiableList(snapshots.getOrDefault(key, List.of()));
  }

  /** The snapshots between two sequence numbers, both inclusive. The next change voids the list. */
  public List<SnapshotHead> snapshotsOf(String key, long from, long to) {
    return between(snapshotsOf(key), from, to);
  }

  public Optional<TagSpan> spanOf(String tag) {
    return Optional.ofNullable(tags.get(tag));
  }

  /** The entities that have ever had an event. */
  public Stream<String> keys() {
    return events.keySet().stream();
  }

  /** Takes in the log's next batch. */
  public void apply(Batch batch) {
    long lastCheckpoint = checkpoint;
    for (var record = batch.records(); record.next(); ) {
      var label = Label.of(record);
      lastCheckpoint = label.checkpoint();
      switch (label.kind()) {
        case EVENT ->
            onEvent(
                Label.keyOf(record),
                record.offset(),
                label.sequenceNr(),
                label.writer(),
                label.tags());
        case CHUNK -> {
          if (record.offset() == label.snapshot().endOffset() - 1) {
            onSnapshot(Label.keyOf(record), label.snapshot());
          }
        }
        case NOTE -> Note.read(record, this);
      }
    }
    grew(batch, lastCheckpoint);
  }

  /** Where the last whole checkpoint starts. */
  long checkpoint() {
    return checkpoint;
  }

  /** Waiting until the log has grown by the last checkpoint's size keeps their cost linear. */
  boolean wantCheckpoint(long afterBytes) {
    return bytesSinceCheckpoint >= Math.max(afterBytes, checkpointBytes);
  }

  /** Counts a batch, whose last label names this checkpoint. */
  void grew(Batch batch, long named) {
    bytesSinceCheckpoint += batch.sizeBytes();
    if (named != checkpoint) {
      checkpoint = named;
      checkpointBytes = (batch.nextOffset() - named - 1) * Scribe.NOTE_BYTES + batch.sizeBytes();
      bytesSinceCheckpoint = 0;
    }
  }

  void onEvent(String key, long offset, long sequenceNr, String writer, List<String> eventTags) {
    long deletedTo = eventsOf(key).deletedTo();
    events.put(key, new EventHead(sequenceNr, offset, deletedTo, EventHead.fingerprint(writer)));
    for (var tag : eventTags) {
      var span = tags.get(tag);
      tags.put(tag, new TagSpan(span == null ? offset : span.firstOffset(), offset));
    }
  }

  /** It replaces one with the same sequence number. */
  void onSnapshot(String key, SnapshotHead saved) {
    var kept = snapshots.computeIfAbsent(key, first -> new ArrayList<>(1));
    var place = between(kept, saved.sequenceNr(), saved.sequenceNr());
    place.clear();
    place.add(saved);
  }

  void forget(String key, long from, long to) {
    var kept = snapshots.get(key);
    if (kept != null) {
      between(kept, from, to).clear();
      if (kept.isEmpty()) {
        snapshots.remove(key);
      }
    }
  }

  void set(String key, EventHead head) {
    events.put(key, head);
  }

  void set(String tag, TagSpan span) {
    tags.put(tag, span);
  }

  /** Adds every head to the note, and calls {@code before} ahead of each. */
  void describe(Note note, Runnable before) {
    events.forEach((key, head) -> ready(note, before).events(key, head));
    snapshots.forEach((key, all) -> all.forEach(head -> ready(note, before).snapshot(key, head)));
    tags.forEach((tag, span) -> ready(note, before).tag(tag, span));
  }

  private static List<SnapshotHead> between(List<SnapshotHead> sorted, long from, long to) {
    int first = search(sorted, from);
    int last = search(sorted, to);
    int start = first < 0 ? -first - 1 : first;
    return sorted.subList(start, Math.max(start, last < 0 ? -last - 1 : last + 1));
  }

  private static int search(List<SnapshotHead> sorted, long sequenceNr) {
    return Collections.binarySearch(
        sorted,
        new SnapshotHead(sequenceNr, 0, 0, 0),
        Comparator.comparingLong(SnapshotHead::sequenceNr));
  }

  private static Note ready(Note note, Runnable before) {
    before.run();
    return note;
  }
}
