package dev.suvanto.bench.pipeline;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds up the weights of an output: of every record, or of each key's last. */
final class Result {
  private final boolean latestOnly;
  private final Map<ByteBuffer, Long> latest = new HashMap<>();
  private long sum;

  Result(boolean latestOnly) {
    this.latestOnly = latestOnly;
  }

  void add(byte[] key, byte @Nullable [] value) {
    long weight = value == null ? 0 : Input.weight(value);
    Long replaced = latestOnly ? latest.put(ByteBuffer.wrap(key), weight) : null;
    sum += weight - (replaced == null ? 0 : replaced);
  }

  long sum() {
    return sum;
  }
}
