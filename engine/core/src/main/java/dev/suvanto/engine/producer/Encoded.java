package dev.suvanto.engine.producer;

import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.RawHeader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record as bytes, on its way into a batch.
 *
 * @param partition the sender's choice, or {@link #BY_KEY}
 * @param timestampMs the sender's choice, or {@link #NOW}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Encoded(
    int partition,
    long timestampMs,
    byte @Nullable [] key,
    byte @Nullable [] value,
    List<RawHeader> headers) {

  static final int BY_KEY = -1;
  static final long NOW = Long.MIN_VALUE;

  /** The most that it can add to a batch. */
  int maxBytes() {
    return BatchBuilder.maxRecordBytes(key, value, headers);
  }

  /** A copy that can wait: a codec may have handed over the sender's own arrays. */
  Encoded detached(long nowMs) {
    var ownHeaders = headers.stream().map(h -> new RawHeader(h.name(), copy(h.value()))).toList();
    return new Encoded(
        partition, timestampMs == NOW ? nowMs : timestampMs, copy(key), copy(value), ownHeaders);
  }

  private static byte @Nullable [] copy(byte @Nullable [] bytes) {
    return bytes == null ? null : bytes.clone();
  }
}
