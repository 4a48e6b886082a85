package dev.suvanto.engine.consumer;

import dev.suvanto.actors.partition.LogPosition;
import org.jspecify.annotations.Nullable;

/** Entries that a partition has moved past but that are not yet finished. Changed only in turns. */
final class Ticket<K, V> {
  enum State {
    /** Behind an entry with the same key, a busy handler or a back-off. */
    WAITING,
    WORKING,
    FINISHED,
    /** Given up unfinished, so the partition has to be read again from here. */
    RETURNED
  }

  final Feed<K, V> feed;
  final long offset;
  final int entries;
  final LogPosition after;

  /** Where the partition stood when the ticket was issued. */
  LogPosition before = LogPosition.OLDEST;

  State state = State.WORKING;

  /** Whether a stream has it. Otherwise it may stand for a dead letter that is being stored. */
  boolean emitted;

  /** What a transform has made of its entries, until the {@link Committer} is done with that. */
  @Nullable Yield made;

  @Nullable Setback setback;

  Ticket(Feed<K, V> feed, long offset, int entries, LogPosition after) {
    this.feed = feed;
    this.offset = offset;
    this.entries = entries;
    this.after = after;
  }

  boolean open() {
    return state == State.WAITING || state == State.WORKING;
  }
}
