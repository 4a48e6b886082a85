package dev.suvanto.streams.draft;

import dev.suvanto.codec.Codec;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which task has the records of a key.
 *
 * @param together whether one task has them all, provided that the codecs agree
 * @param hashedBy if there are any, the task follows from the key's bytes in each of these codecs
 */
record Placement(boolean together, List<CodecChoice<?>> hashedBy) {
  static final Placement SCATTERED = new Placement(false, List.of());

  /** Where windowed results are: with their key, which is not where their own bytes would go. */
  static final Placement TOGETHER = new Placement(true, List.of());

  static Placement hashed(CodecChoice<?> keys) {
    return new Placement(true, List.of(keys));
  }

  boolean isHashed() {
    return !hashedBy.isEmpty();
  }

  Placement merge(Placement other) {
    return isHashed() && other.isHashed()
        ? new Placement(true, Stream.concat(hashedBy.stream(), other.hashedBy.stream()).toList())
        : SCATTERED;
  }

  boolean isHashedBy(Codec<?> codec) {
    return isHashed() && hashedBy.stream().allMatch(keys -> codec.equals(keys.find()));
  }

  boolean isTogether() {
    return together && hashedBy.stream().map(CodecChoice::find).distinct().count() <= 1;
  }
}
