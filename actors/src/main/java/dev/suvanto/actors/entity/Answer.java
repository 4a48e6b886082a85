package dev.suvanto.actors.entity;

import dev.suvanto.persistence.journal.StoredEvent;
import java.util.List;

/** What the leader of a journal partition says. It speaks only of what is durable. */
public sealed interface Answer {
  /** A change is durable, or there is no such snapshot. */
  Answer DONE = new Done();

  record Done() implements Answer {}

  /**
   * Some of an entity's events, oldest first.
   *
   * @param earlierOffset where to go on for those before them, or {@link StoredEvent#NO_OFFSET}
   */
  record Page(long highest, List<StoredEvent> events, long earlierOffset) implements Answer {}

  /** The selected events before {@code nextOffset}, in a log that ended at {@code endOffset}. */
  record Stretch(List<StoredEvent> events, long nextOffset, long endOffset) implements Answer {}

  record Keys(List<String> keys) implements Answer {}

  @SuppressWarnings("ArrayRecordComponent") // Carries bytes from a batch; never compared.
  record Snapshot(long sequenceNr, long timestampMs, byte[] value) implements Answer {}
}
