package dev.suvanto.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;

/** See {@link Codec#utf8}. The JDK's fast conversions replace bad input, so each is checked. */
enum Utf8Codec implements Codec<String> {
  INSTANCE;

  private static final char REPLACEMENT = 0xFFFD;

  @Override
  public byte[] encode(String value) {
    for (int i = 0; i < value.length(); i++) {
      if (Character.isSurrogate(value.charAt(i))) {
        requireWellFormed(value);
        break;
      }
    }
    return value.getBytes(UTF_8);
  }

  @Override
  public String decode(byte[] data, int start, int length) {
    var text = new String(data, start, length, UTF_8);
    if (text.indexOf(REPLACEMENT) >= 0) {
      requireWellFormed(data, start, length);
    }
    return text;
  }

  private static void requireWellFormed(String text) {
    var chars = CharBuffer.wrap(text);
    try {
      UTF_8.newEncoder().encode(chars);
    } catch (CharacterCodingException e) {
      throw new CodecException(
          "The text has half a surrogate pair at index "
              + chars.position()
              + ", which UTF-8 cannot hold. Was it cut in the middle of a character?",
          e);
    }
  }

  private static void requireWellFormed(byte[] data, int start, int length) {
    var bytes = ByteBuffer.wrap(data, start, length);
    try {
      UTF_8.newDecoder().decode(bytes);
    } catch (CharacterCodingException e) {
      throw new CodecException(
          "The data is not UTF-8 text: it is malformed at byte "
              + (bytes.position() - start)
              + ". Read it with the codec that wrote it, or with Codec.bytes().",
          e);
    }
  }

  @Override
  public String toString() {
    return "utf8";
  }
}
