package dev.suvanto;

/** One entry of a table. */
public record KeyValue<K, V>(K key, V value) {}
