package dev.suvanto.streams.state.serving;

import dev.suvanto.KeyRange;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.streams.state.Format;
import java.util.Arrays;
import java.util.Optional;

/**
 * What a query wants of a store, and what it takes the store to be.
 *
 * @param timed whether it expects windows, sessions or events rather than plain values
 * @param keyFormat {@link Format#BYTES} fits any store, here and for values
 */
public record Selection(
    boolean timed,
    Format keyFormat,
    Format valueFormat,
    KeyRange<byte[]> keys,
    long fromMs,
    long toMs) {

  /** The key, if there is only one in the range. */
  Optional<byte[]> onlyKey() {
    return keys.lower()
        .filter(KeyRange.Bound::inclusive)
        .map(KeyRange.Bound::key)
        .filter(
            key ->
                keys.upper()
                    .filter(to -> to.inclusive() && Arrays.equals(to.key(), key))
                    .isPresent());
  }

  void write(Encoder out) {
    out.flag(timed).constant(keyFormat).constant(valueFormat);
    out.optional(keys.lower(), Selection::write).optional(keys.upper(), Selection::write);
    out.flag(keys.ascending()).int64(fromMs).int64(toMs);
  }

  private static void write(Encoder out, KeyRange.Bound<byte[]> bound) {
    out.bytes(bound.key()).flag(bound.inclusive());
  }

  static Selection read(Decoder in) {
    return new Selection(
        in.flag(),
        in.constant(Format.class),
        in.constant(Format.class),
        new KeyRange<>(in.optional(Selection::bound), in.optional(Selection::bound), in.flag()),
        in.int64(),
        in.int64());
  }

  private static KeyRange.Bound<byte[]> bound(Decoder in) {
    return new KeyRange.Bound<>(in.bytes(), in.flag());
  }
}
