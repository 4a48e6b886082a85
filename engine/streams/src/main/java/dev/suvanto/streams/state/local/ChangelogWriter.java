package dev.suvanto.streams.state.local;

import org.jspecify.annotations.Nullable;

/** Writes into a task's transaction, at the task's partition. It must not change the arrays. */
@FunctionalInterface
public interface ChangelogWriter {
  void write(String topic, byte[] key, byte @Nullable [] value, long timestampMs);
}
