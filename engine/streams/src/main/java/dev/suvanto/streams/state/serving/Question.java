package dev.suvanto.streams.state.serving;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.streams.state.rows.StorePart;
import java.util.Optional;

/** Asks one partition for the first rows of a selection that come after a place. */
record Question(
    StorePart part, Selection selection, Optional<Place> after, int maxRows, int maxBytes) {
  byte[] toBytes() {
    var out = new Encoder().text(part.pipeline()).text(part.store()).int32(part.partition());
    selection.write(out);
    return out.optional(after, Place::write).int32(maxRows).int32(maxBytes).toBytes();
  }

  static Question of(byte[] bytes) {
    var in = new Decoder(bytes);
    return new Question(
        new StorePart(in.text(), in.text(), in.int32()),
        Selection.read(in),
        in.optional(Place::read),
        in.int32(),
        in.int32());
  }
}
