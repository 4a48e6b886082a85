package dev.suvanto.persistence.journal;

/**
 * An event in its place.
 *
 * @param previousOffset where the entity's previous event lies or lay, or {@link #NO_OFFSET}
 */
public record StoredEvent(
    String key, long offset, long previousOffset, long timestampMs, Event event) {
  public static final long NO_OFFSET = -1;

  public long sequenceNr() {
    return event.sequenceNr();
  }
}
