package dev.suvanto.persistence.log;

/**
 * What a log needs to know of its topic.
 *
 * @param segmentBytes a segment is rolled before it would pass this size
 * @param segmentMs an append this long after a segment's first starts a new one
 * @param producerExpiryMs a producer that has been idle for this long is forgotten
 */
public record LogSettings(long segmentBytes, long segmentMs, long producerExpiryMs) {
  public LogSettings {
    if (segmentBytes <= 0 || segmentMs <= 0 || producerExpiryMs <= 0) {
      throw new IllegalArgumentException("A log's sizes and times must be positive");
    }
  }
}
