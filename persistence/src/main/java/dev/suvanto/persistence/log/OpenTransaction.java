package dev.suvanto.persistence.log;

/** A transaction that has data in a log, and no marker yet. */
public record OpenTransaction(long producerId, short producerEpoch, long firstOffset) {}
