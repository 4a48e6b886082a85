package dev.suvanto;

import dev.suvanto.codec.Codec;
import dev.suvanto.engine.journal.EventTopics;
import java.util.Set;
import org.apache.pekko.actor.ClassicActorSystemProvider;

/**
 * The events of the application's own event-sourced actors, as topics. The actors themselves need
 * only the two settings that name the plugins; see {@code docs/journal.md}.
 */
public final class Journal {
  private Journal() {}

  /**
   * The topic of an entity type's events, for groups, readers, tables and pipelines. It is the
   * journal itself, so an event is there exactly when it is persisted, and sends to it are refused.
   *
   * <p>A key is an entity's id without its type. A value is the event as it was stored, by the
   * system's serializers and before any event adapter. Deleted events stay until they are purged.
   *
   * @param entityType what precedes {@code |} in the persistence ids; empty for ids without it
   */
  public static <E> TopicSpec<String, E> topic(
      ClassicActorSystemProvider system, String entityType, Class<E> eventType) {
    return EventTopics.spec(system.classicSystem(), entityType, eventType);
  }

  /**
   * Reads such a topic's values where their classes or serializers are missing. The codec gets the
   * bytes that the event's serializer wrote, such as Jackson's JSON. The result cannot encode.
   */
  public static <V> Codec<V> serialized(Codec<V> codec) {
    return EventTopics.serialized(codec);
  }

  /**
   * The sequence number that an entry of such a topic has within its entity.
   *
   * @throws IllegalArgumentException if the entry is no event of a journal
   */
  public static long sequenceNr(Entry<?, ?> entry) {
    return EventTopics.sequenceNr(entry);
  }

  /**
   * The tags of an entry of such a topic.
   *
   * @throws IllegalArgumentException if the entry is no event of a journal
   */
  public static Set<String> tags(Entry<?, ?> entry) {
    return EventTopics.tags(entry);
  }
}
