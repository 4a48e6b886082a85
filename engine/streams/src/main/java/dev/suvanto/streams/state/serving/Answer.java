package dev.suvanto.streams.state.serving;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import java.util.List;
import java.util.Optional;

/**
 * Rows in the order that was asked for.
 *
 * @param stoppedAt the last place that was looked at, unless there is nothing after it
 */
public record Answer(List<Found> rows, Optional<Place> stoppedAt) {
  byte[] toBytes() {
    return new Encoder().list(rows, Found::write).optional(stoppedAt, Place::write).toBytes();
  }

  static Answer of(byte[] bytes) {
    var in = new Decoder(bytes);
    return new Answer(in.list(Found::read), in.optional(Place::read));
  }
}
