package dev.suvanto.actors.backup;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.routing.Fields;
import dev.suvanto.persistence.log.LogImage;
import dev.suvanto.persistence.log.LogOutline;
import dev.suvanto.persistence.log.Stamped;
import dev.suvanto.persistence.log.Trail;

/** The answer to a {@link Request}. */
sealed interface Response {
  Response DONE = new Done();

  record Done() implements Response {}

  record Made(int leaderEpoch, LogOutline outline) implements Response {}

  record Batches(Trail.Stretch stretch) implements Response {}

  static void write(Encoder out, Response response) {
    if (response instanceof Made made) {
      var log = made.outline;
      out.int8(1).int32(made.leaderEpoch).uuid(log.snapshotId()).int64(log.startOffset());
      out.int64(log.tailOffset()).int64(log.endOffset()).bytes(log.image().bytes());
    } else if (response instanceof Batches read) {
      out.int8(2)
          .list(read.stretch.batches(), (to, each) -> to.batch(each.batch()).int64(each.appendMs()))
          .int64(read.stretch.firstAppendMs());
    } else {
      out.int8(0);
    }
  }

  static Response read(Decoder in) {
    int type = in.int8();
    return switch (type) {
      case 0 -> DONE;
      case 1 ->
          new Made(
              in.int32(),
              new LogOutline(
                  in.uuid(), in.int64(), in.int64(), in.int64(), new LogImage(in.bytes())));
      case 2 ->
          new Batches(
              new Trail.Stretch(
                  in.list(each -> new Stamped(each.batch(), each.int64())), in.int64()));
      default -> throw Fields.unknown("response", type);
    };
  }
}
