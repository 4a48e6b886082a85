package dev.suvanto.testkit.history;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One line of a history. Operations, readers and censuses share one series of ids, without 0. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "event")
sealed interface Event {
  /** Microseconds since 1970, by the engine's clock. */
  long at();

  /** The start of an operation, which one {@link Ended} or {@link Acknowledged} closes. */
  sealed interface Opening extends Event {
    long id();
  }

  /** Something that one reader did. */
  sealed interface OfReader extends Event {
    long reader();
  }

  record Declared(long at, String topic, Map<String, String> settings) implements Event {}

  record Sent(
      long at,
      long id,
      String producer,
      String topic,
      @Nullable String key,
      boolean tombstone,
      long transaction)
      implements Opening {}

  /** The taking of a transactional id. */
  record Claimed(long at, long id, String name) implements Opening {}

  record Began(long at, long id, long claim) implements Opening {}

  /** The commit of a {@link Began} is asked for. */
  record Deciding(long at, long id) implements Event {}

  record Deriving(long at, long id, String from, String to) implements Event {}

  /** A {@link Sent} is the output for another write, which was read at this offset. */
  record Derived(long at, long id, long derivation, long write, long offset) implements Event {}

  record Settled(long at, String topic, int partition, long stableOffset, long endOffset)
      implements Event {}

  /** A read of one key of a table, or without a key of all of it. */
  record Asked(long at, long id, String topic, @Nullable String key) implements Opening {}

  record Committing(long at, long id, long reader, int partition, long nextOffset)
      implements Opening, OfReader {}

  record Acknowledged(long at, long id, int partition, long offset) implements Event {}

  record Ended(long at, long id, Outcome outcome) implements Event {}

  /** Part of the answer to an {@link Asked}. */
  record Row(long at, long id, String key, long write) implements Event {}

  record Joined(
      long at, long reader, String name, @Nullable String group, String topic, List<Trait> traits)
      implements OfReader {}

  /** With {@code working}, the entry is in hand until a {@link Handled}. */
  record Read(
      long at,
      long reader,
      int partition,
      long offset,
      @Nullable String key,
      boolean tombstone,
      long write,
      boolean working)
      implements OfReader {}

  record Handled(long at, long reader, int partition, long offset, boolean failed)
      implements OfReader {}

  record Sought(long at, long reader, int partition) implements OfReader {}

  record Held(long at, long reader, int partition, long census) implements OfReader {}

  record CaughtUp(long at, long reader, int partition) implements OfReader {}

  record Lapsed(long at, long reader) implements OfReader {}

  record Left(long at, long reader, boolean cleanly) implements OfReader {}

  record Stored(long at, String group, String topic, int partition, long nextOffset)
      implements Event {}

  record Troubled(long at, Trouble trouble) implements Event {}

  record Damaged(long at, String topic, int partition) implements Event {}

  record Healed(long at) implements Event {}

  record Finished(long at) implements Event {}
}
