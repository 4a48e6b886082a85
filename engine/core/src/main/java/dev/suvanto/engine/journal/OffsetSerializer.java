package dev.suvanto.engine.journal;

import org.apache.pekko.serialization.SerializerWithStringManifest;

/**
 * Lets offset stores keep a {@link VectorOffset}. Pekko Projection's JDBC store has four characters
 * for "id:manifest", and a negative id is the short one that no application's serializer has.
 */
final class OffsetSerializer extends SerializerWithStringManifest {
  @Override
  public int identifier() {
    return -7;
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
