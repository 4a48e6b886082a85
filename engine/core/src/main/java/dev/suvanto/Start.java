package dev.suvanto;

import java.time.Instant;

/** A place in a partition from which to read. */
public sealed interface Start {
  /** The oldest record that is still kept. */
  static Start oldest() {
    return new Oldest();
  }

  /** Just past the newest record, so that only later ones are read. */
  static Start newest() {
    return new Newest();
  }

  /** This offset or, if compaction has removed its record, the next that is kept. */
  static Start offset(long offset) {
    return new Offset(offset);
  }

  /** The first record with at least this timestamp or, if there is none, the log's end. */
  static Start time(Instant time) {
    return new Time(time.toEpochMilli());
  }

  /** See {@link #oldest}. */
  record Oldest() implements Start {}

  /** See {@link #newest}. */
  record Newest() implements Start {}

  /** See {@link Start#offset(long)}. */
  record Offset(long offset) implements Start {
    public Offset {
      if (offset < 0) {
        throw new IllegalArgumentException("An offset cannot be negative, but is " + offset);
      }
    }
  }

  /** See {@link #time}. */
  record Time(long timestampMs) implements Start {}
}
