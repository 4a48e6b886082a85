package dev.suvanto.streams.state.serving;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;

/** A point in a store's order: by row key, and then by partition, since two may hold one key. */
@SuppressWarnings("ArrayRecordComponent") // Places are compared only by ORDER.
public record Place(byte[] rowKey, int partition) {
  static final Comparator<Place> ORDER =
      Comparator.comparing(Place::rowKey, Arrays::compareUnsigned)
          .thenComparingInt(Place::partition);

  /** Text that is safe in a URL. */
  public String toCursor() {
    var out = new Encoder();
    write(out, this);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(out.toBytes());
  }

  public static Place ofCursor(String cursor) {
    try {
      return read(new Decoder(Base64.getUrlDecoder().decode(cursor)));
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "The cursor is not one that a page gave. Pass it on unchanged, or start at the first page.",
          e);
    }
  }

  static void write(Encoder out, Place place) {
    out.bytes(place.rowKey).int32(place.partition);
  }

  static Place read(Decoder in) {
    return new Place(in.bytes(), in.int32());
  }
}
