package dev.suvanto.streams.operator;

import dev.suvanto.codec.Codec;

/** The value of something that is only there or not. It takes no bytes. */
public enum Mark {
  PRESENT;

  private static final byte[] NOTHING = {};

  public static final Codec<Mark> CODEC = Codec.of(mark -> NOTHING, bytes -> PRESENT);
}
