package dev.suvanto.persistence.journal;

/** The first and the last offset at which a log has had an event with some tag. */
public record TagSpan(long firstOffset, long lastOffset) {}
