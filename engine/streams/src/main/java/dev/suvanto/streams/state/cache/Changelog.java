package dev.suvanto.streams.state.cache;

import org.jspecify.annotations.Nullable;

/** Takes one store's changes. It must not change the arrays. */
@FunctionalInterface
public interface Changelog {
  void write(byte[] key, byte @Nullable [] value, long timestampMs);
}
