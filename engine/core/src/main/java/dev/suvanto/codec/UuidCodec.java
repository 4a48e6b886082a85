package dev.suvanto.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.UUID;

/** See {@link Codec#uuid}. */
enum UuidCodec implements Codec<UUID> {
  INSTANCE;

  private static final int LENGTH = 36;
  private static final String NOT_A_UUID =
      "The data is not a UUID as 36 characters of text. Read it with the codec that wrote it.";

  @Override
  public byte[] encode(UUID value) {
    return value.toString().getBytes(ISO_8859_1);
  }

  @Override
  public UUID decode(byte[] data, int start, int length) {
    if (length != LENGTH) {
      throw new CodecException(NOT_A_UUID);
    }
    var text = new String(data, start, length, ISO_8859_1);
    try {
      var uuid = UUID.fromString(text);
      // The JDK accepts misplaced hyphens, and then drops digits.
      if (!uuid.toString().equalsIgnoreCase(text)) {
        throw new CodecException(NOT_A_UUID);
      }
      return uuid;
    } catch (IllegalArgumentException e) {
      throw new CodecException(NOT_A_UUID, e);
    }
  }

  @Override
  public String toString() {
    return "uuid";
  }
}
