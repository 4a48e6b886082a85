package dev.suvanto.streams.state.serving;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;

/** A committed value, encoded. A plain value has its timestamp for a start and an end. */
@SuppressWarnings("ArrayRecordComponent") // They are decoded, and never compared.
public record Found(
    Place place, byte[] key, long startMs, long endMs, byte[] value, long timestampMs) {
  int sizeBytes() {
    return place.rowKey().length + key.length + value.length;
  }

  static void write(Encoder out, Found found) {
    Place.write(out, found.place);
    out.bytes(found.key).int64(found.startMs).int64(found.endMs);
    out.bytes(found.value).int64(found.timestampMs);
  }

  static Found read(Decoder in) {
    return new Found(Place.read(in), in.bytes(), in.int64(), in.int64(), in.bytes(), in.int64());
  }
}
