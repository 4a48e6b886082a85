package dev.suvanto.actors.network;

import java.util.function.BiConsumer;
import java.util.function.Function;

/** How the messages of a channel are written and read. Any thread may call it. */
public interface Wire<M> {
  void write(Encoder out, M message);

  /** What this throws resets the link that the message came by. */
  M read(Decoder in);

  static <M> Wire<M> of(BiConsumer<Encoder, M> writer, Function<Decoder, M> reader) {
    return new Wire<>() {
      @Override
      public void write(Encoder out, M message) {
        writer.accept(out, message);
      }

      @Override
      public M read(Decoder in) {
        return reader.apply(in);
      }
    };
  }
}
