package dev.suvanto.codec;

import java.util.Optional;

/** The shapes that an engine's catalog holds. Thread-safe, and does not block. */
@FunctionalInterface
public interface Shapes {
  Optional<Shape> find(long hash);
}
