package dev.suvanto.streams.query;

import java.time.Instant;

/** One key's value in a window or a session. For an event, both bounds are its time. */
public record WindowValue<K, V>(K key, Instant start, Instant end, V value) {}
