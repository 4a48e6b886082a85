package dev.suvanto.persistence.journal;

import java.util.List;

/**
 * One event of an entity.
 *
 * @param writer names the incarnation of the entity that wrote it
 * @param details whatever else its writer wants back; readers of the topic do not see it
 * @param value the record's value
 */
@SuppressWarnings("ArrayRecordComponent") // Carries bytes to and from a batch; never compared.
public record Event(
    long sequenceNr, String writer, List<String> tags, byte[] details, byte[] value) {
  /** The most that it adds to a batch, beside its key. */
  public long maxBytes() {
    long characters = writer.length();
    for (var tag : tags) {
      characters += tag.length() + 2;
    }
    return Label.MAX_OVERHEAD_BYTES + 3 * characters + details.length + value.length;
  }
}
