package dev.suvanto.codec;

/** The layout of a class as it was when a value was stored. Each value carries its shape's hash. */
public record Shape(long hash, String description) {}
