package dev.suvanto.engine.table;

import org.jspecify.annotations.Nullable;

/** A change before it is decoded. It has arrays of its own, and so holds on to no chunk. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or written to.
record RawChange(
    byte[] key, byte @Nullable [] oldValue, byte @Nullable [] newValue, @Nullable Cause cause) {

  /** About what the objects of one change take, beside their content. */
  private static final int OVERHEAD_BYTES = 112;

  /** The record behind a change. */
  record Cause(int partition, long offset) {}

  long sizeBytes() {
    return OVERHEAD_BYTES + key.length + lengthOf(oldValue) + lengthOf(newValue);
  }

  private static long lengthOf(byte @Nullable [] value) {
    return value == null ? 0 : value.length;
  }
}
