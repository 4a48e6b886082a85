package dev.suvanto.codec;

import java.util.Arrays;

/** See {@link Codec#bytes}. */
enum BytesCodec implements Codec<byte[]> {
  INSTANCE;

  @Override
  public byte[] encode(byte[] value) {
    return value;
  }

  @Override
  public byte[] decode(byte[] data, int start, int length) {
    return Arrays.copyOfRange(data, start, start + length);
  }

  @Override
  public String toString() {
    return "bytes";
  }
}
