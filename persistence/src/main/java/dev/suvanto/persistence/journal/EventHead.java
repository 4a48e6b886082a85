package dev.suvanto.persistence.journal;

/**
 * All that is kept in memory of one entity's events.
 *
 * @param highest the sequence number of its last event, even if that is deleted
 * @param deletedTo the events up to this sequence number are deleted
 * @param writer the {@link #fingerprint} of the last event's writer
 */
public record EventHead(long highest, long lastOffset, long deletedTo, long writer) {
  static final EventHead NONE = new EventHead(0, StoredEvent.NO_OFFSET, 0, 0);

  /** Whether this was the entity's last event. */
  public boolean endsWith(Event event) {
    return highest == event.sequenceNr() && writer == fingerprint(event.writer());
  }

  /** FNV-1a over the characters. It is stored, so it must not change. */
  static long fingerprint(String writer) {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < writer.length(); i++) {
      hash = (hash ^ writer.charAt(i)) * 0x100000001b3L;
    }
    return hash;
  }
}
