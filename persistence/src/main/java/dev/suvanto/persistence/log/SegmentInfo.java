package dev.suvanto.persistence.log;

/**
 * A segment at one moment. Its times are the engine's, never record timestamps.
 *
 * @param endOffset the offset after its last batch
 * @param sealed whether it has stopped growing
 */
public record SegmentInfo(
    long baseOffset,
    long endOffset,
    long sizeBytes,
    long firstAppendMs,
    long lastAppendMs,
    boolean sealed) {}
