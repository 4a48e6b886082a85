package dev.suvanto.persistence.log;

/** The producer's transactional batches from the first offset up to the marker do not count. */
public record AbortedTransaction(long producerId, long firstOffset, long markerOffset) {}
