package dev.suvanto.engine.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.RefusedException;
import dev.suvanto.actors.entity.Entities;
import dev.suvanto.actors.fault.Spelling;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import java.net.URLDecoder;
import java.util.HexFormat;

/** A persistence id as the journal keeps it: a type, which names the topic, and a key within it. */
record EntityId(String type, String key) {
  private static final int MAX_NAME_BYTES = 1_024;
  private static final int MAX_TYPE_CHARACTERS = 200;
  private static final char SEPARATOR = '|';

  static EntityId of(String persistenceId) {
    int at = persistenceId.indexOf(SEPARATOR);
    return at <= 0
        ? new EntityId("", persistenceId)
        : new EntityId(persistenceId.substring(0, at), persistenceId.substring(at + 1));
  }

  /** What stands before the keys of a type in their persistence ids. */
  static String prefixOf(String type) {
    return type.isEmpty() ? "" : type + SEPARATOR;
  }

  /** A byte that a topic's name cannot hold becomes '_' and its two hexadecimal digits. */
  static String topicOf(String type) {
    var name = new StringBuilder(Entities.EVENTS);
    for (byte each : encode("entity type", type)) {
      if (each > 0 && (Character.isLetterOrDigit(each) || each == '-' || each == '.')) {
        name.append((char) each);
      } else {
        name.append('_').append(HexFormat.of().toHexDigits(each));
      }
    }
    if (name.length() - Entities.EVENTS.length() > MAX_TYPE_CHARACTERS) {
      throw refused("entity type", type, "it is too long to name a topic");
    }
    return name.toString();
  }

  static String typeOf(String topic) {
    var name = topic.substring(Entities.EVENTS.length());
    return URLDecoder.decode(name.replace('_', '%'), UTF_8);
  }

  /** The bytes of a name that the journal can store, and give back as it was. */
  static byte[] encode(String what, String name) {
    byte[] bytes;
    try {
      bytes = Codec.utf8().encode(name);
    } catch (CodecException e) {
      throw refused(what, name, "it holds half a surrogate pair");
    }
    if (bytes.length > MAX_NAME_BYTES) {
      throw refused(what, name, "it is longer than " + MAX_NAME_BYTES + " bytes");
    }
    return bytes;
  }

  private static RefusedException refused(String what, String name, String cause) {
    return new RefusedException(
        RefusedException.Reason.INVALID,
        "The journal cannot use the %s %s: %s. Nothing was stored. Choose another."
            .formatted(what, Spelling.quote(name), cause));
  }
}
