package dev.suvanto.engine.journal;

import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.serialization.SerializerWithStringManifest;

/**
 * Lets offset stores keep a {@link VectorOffset}. Pekko Projection's JDBC store has four characters
 * for "id:manifest". Its id is a setting, since a host's own serializer may have the same.
 */
final class OffsetSerializer extends SerializerWithStringManifest {
  private final int identifier;

  OffsetSerializer(ExtendedActorSystem system) {
    identifier = system.settings().config().getInt("suvanto.query.offset-serializer-id");
  }

  @Override
  public int identifier() {
    return identifier;
  }

  @Override
  public String manifest(Object offset) {
    return "v";
  }

  @Override
  public byte[] toBinary(Object offset) {
    return ((VectorOffset) offset).toBytes();
  }

  @Override
  public Object fromBinary(byte[] bytes, String manifest) {
    return VectorOffset.of(bytes);
  }
}
