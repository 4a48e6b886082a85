package dev.suvanto.codec.moved;

/** The twin of a class in another package. */
public record Parcel(String id, int grams) {}
