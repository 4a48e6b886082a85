package dev.suvanto.actors.backup;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.routing.Fields;

/** What a backup asks of a partition's leader, about the cut with this id. */
sealed interface Request {
  long cut();

  record Make(long cut, long pauseMs) implements Request {}

  record Resume(long cut) implements Request {}

  record Read(long cut, long fromOffset, long toOffset, int maxBytes) implements Request {}

  record Renew(long cut) implements Request {}

  record Drop(long cut) implements Request {}

  static void write(Encoder out, Request request) {
    out.int64(request.cut());
    if (request instanceof Make make) {
      out.int8(0).int64(make.pauseMs);
    } else if (request instanceof Read read) {
      out.int8(1).int64(read.fromOffset).int64(read.toOffset).int32(read.maxBytes);
    } else if (request instanceof Resume) {
      out.int8(2);
    } else {
      out.int8(request instanceof Renew ? 3 : 4);
    }
  }

  static Request read(Decoder in) {
    long cut = in.int64();
    int type = in.int8();
    return switch (type) {
      case 0 -> new Make(cut, in.int64());
      case 1 -> new Read(cut, in.int64(), in.int64(), in.int32());
      case 2 -> new Resume(cut);
      case 3 -> new Renew(cut);
      case 4 -> new Drop(cut);
      default -> throw Fields.unknown("request", type);
    };
  }
}
