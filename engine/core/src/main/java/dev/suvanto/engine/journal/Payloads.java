package dev.suvanto.engine.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.codec.CodecException;
import dev.suvanto.persistence.journal.Event;
import dev.suvanto.persistence.journal.StoredEvent;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.persistence.PersistentRepr;
import org.apache.pekko.persistence.journal.Tagged;
import org.apache.pekko.serialization.Serialization;
import org.apache.pekko.serialization.SerializationExtension;
import org.apache.pekko.serialization.Serializers;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Events and snapshots as bytes, by the host's Pekko serializers. Numbers are big-endian. The
 * version is that of the label that comes with them.
 *
 * <pre>
 * payload  = serializer id 4, length 4, manifest in UTF-8, the serializer's bytes
 * event    : value = payload
 *            details = nothing, or: length 4, event adapter's manifest, metadata's payload if any
 * snapshot = length 4, metadata's payload (0 and nothing if there is none), payload
 * </pre>
 */
record Payloads(Serialization serialization) {
  private static final byte[] NOTHING = {};

  /** A snapshot, and the metadata that was saved with it. */
  record State(Object snapshot, Option<Object> metadata) {}

  static Payloads of(ActorSystem system) {
    return new Payloads(SerializationExtension.get(system));
  }

  Event event(PersistentRepr message) {
    Object payload = message.payload();
    List<String> tags = List.of();
    if (payload instanceof Tagged tagged) {
      payload = tagged.payload();
      tags = List.copyOf(CollectionConverters.asJava(tagged.tags()));
      tags.forEach(tag -> EntityId.encode("tag", tag));
    }
    byte[] details =
        message.manifest().isEmpty() && message.metadata().isEmpty()
            ? NOTHING
            : pair(message.manifest().getBytes(UTF_8), encodeIfAny(message.metadata()));
    return new Event(message.sequenceNr(), message.writerUuid(), tags, details, encode(payload));
  }

  PersistentRepr message(String persistenceId, StoredEvent stored) {
    var event = stored.event();
    var details = ByteBuffer.wrap(event.details());
    var message =
        PersistentRepr.apply(
                decode(ByteBuffer.wrap(event.value())),
                event.sequenceNr(),
                persistenceId,
                details.hasRemaining() ? text(details) : "",
                false,
                ActorRef.noSender(),
                event.writer())
            .withTimestamp(stored.timestampMs());
    return details.hasRemaining() ? message.withMetadata(decode(details)) : message;
  }

  byte[] snapshot(State state) {
    return pair(encodeIfAny(state.metadata), encode(state.snapshot));
  }

  State state(byte[] snapshot) {
    var in = ByteBuffer.wrap(snapshot);
    var metadata = first(in);
    return new State(
        decode(in), metadata.hasRemaining() ? Option.apply(decode(metadata)) : Option.empty());
  }

  byte[] encode(Object value) {
    try {
      var serializer = serialization.findSerializerFor(value);
      byte[] manifest = Serializers.manifestFor(serializer, value).getBytes(UTF_8);
      byte[] bytes = serialization.serialize(value).get();
      return ByteBuffer.allocate(8 + manifest.length + bytes.length)
          .putInt(serializer.identifier())
          .putInt(manifest.length)
          .put(manifest)
          .put(bytes)
          .array();
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      throw new CodecException(
          "A %s cannot be serialized, and was not stored: %s. Bind its class to a serializer in pekko.actor.serialization-bindings."
              .formatted(value.getClass().getName(), e),
          e);
    }
  }

  Object decode(ByteBuffer payload) {
    try {
      int serializer = payload.getInt();
      var manifest = text(payload);
      var bytes = new byte[payload.remaining()];
      payload.get(bytes);
      return serialization.deserialize(bytes, serializer, manifest).get();
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      throw new CodecException(
          "A stored event or snapshot cannot be deserialized: %s. It is unchanged. Configure the serializer that wrote it."
              .formatted(e),
          e);
    }
  }

  /** How much of a payload comes before the serializer's bytes. */
  static int prefixBytes(ByteBuffer payload) {
    int manifest = payload.remaining() < 8 ? -1 : payload.getInt(payload.position() + 4);
    if (manifest < 0 || manifest > payload.remaining() - 8) {
      throw new CodecException("This value is no event. Read only a journal's topic this way.");
    }
    return 8 + manifest;
  }

  private byte[] encodeIfAny(Option<Object> value) {
    return value.isEmpty() ? NOTHING : encode(value.get());
  }

  private static byte[] pair(byte[] first, byte[] second) {
    var out = ByteBuffer.allocate(4 + first.length + second.length);
    return out.putInt(first.length).put(first).put(second).array();
  }

  private static ByteBuffer first(ByteBuffer in) {
    int length = in.getInt();
    var first = in.slice(in.position(), length);
    in.position(in.position() + length);
    return first;
  }

  private static String text(ByteBuffer in) {
    var text = first(in);
    return new String(text.array(), text.arrayOffset(), text.remaining(), UTF_8);
  }
}
