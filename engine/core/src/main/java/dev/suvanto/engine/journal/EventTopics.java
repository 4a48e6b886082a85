package dev.suvanto.engine.journal;

import dev.suvanto.Entry;
import dev.suvanto.Header;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import dev.suvanto.codec.Shapes;
import dev.suvanto.persistence.batch.CorruptBatchException;
import dev.suvanto.persistence.journal.Label;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.function.Function;
import org.apache.pekko.actor.ActorSystem;

/** The journal's topics as their readers see them. */
public final class EventTopics {
  private record EventCodec<E>(Payloads payloads, Class<E> type) implements Codec<E> {
    @Override
    public byte[] encode(E event) {
      return payloads.encode(event);
    }

    @Override
    public E decode(byte[] data, int start, int length) {
      var event = payloads.decode(ByteBuffer.wrap(data, start, length));
      if (!type.isInstance(event)) {
        throw new CodecException(
            "The journal holds a %s, which is no %s. Read the topic as a type that all its events have."
                .formatted(event.getClass().getName(), type.getName()));
      }
      return type.cast(event);
    }

    @Override
    public boolean canonical() {
      return false;
    }

    @Override
    public String toString() {
      return "event(" + type.getName() + ")";
    }
  }

  private record SerializedCodec<V>(Codec<V> inner) implements Codec<V> {
    @Override
    public byte[] encode(V value) {
      throw new CodecException("An event is written only by its entity. Nothing was sent.");
    }

    @Override
    public V decode(byte[] data, int start, int length) {
      int skipped = Payloads.prefixBytes(ByteBuffer.wrap(data, start, length));
      return inner.decode(data, start + skipped, length - skipped);
    }

    @Override
    public Codec<V> reading(Shapes stored) {
      return new SerializedCodec<>(inner.reading(stored));
    }

    @Override
    public boolean canonical() {
      return false;
    }
  }

  private EventTopics() {}

  public static <V> Codec<V> serialized(Codec<V> codec) {
    return new SerializedCodec<>(codec);
  }

  public static <E> TopicSpec<String, E> spec(ActorSystem system, String type, Class<E> events) {
    var codec = new EventCodec<>(Payloads.of(system), events);
    return TopicSpec.of(EntityId.topicOf(type), Codec.utf8(), codec);
  }

  public static long sequenceNr(Entry<?, ?> entry) {
    return read(entry, Label::sequenceNr);
  }

  public static Set<String> tags(Entry<?, ?> entry) {
    return read(entry, label -> Set.copyOf(label.tags()));
  }

  private static <T> T read(Entry<?, ?> entry, Function<Label, T> field) {
    var header = entry.header(Label.HEADER).map(Header::value);
    try {
      return field.apply(Label.of(header.orElse(new byte[0])));
    } catch (CorruptBatchException e) {
      throw new IllegalArgumentException("The entry at " + entry.position() + " is no event", e);
    }
  }
}
