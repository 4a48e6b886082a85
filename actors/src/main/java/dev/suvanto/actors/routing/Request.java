package dev.suvanto.actors.routing;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Marker;
import java.util.Optional;
import java.util.OptionalInt;

/** What a partition can be asked from any node. */
sealed interface Request {
  record Append(Batch batch, OptionalInt leaderEpoch) implements Request {}

  /** If {@code repeated}, it is answered at once if it can be, even with no batches. */
  record Fetch(FetchRequest request, boolean repeated) implements Request {}

  record Mark(Marker marker, boolean forced) implements Request {}

  record Force(Optional<LogPosition> written) implements Request {}

  record Describe() implements Request {}

  record FindTime(long timestampMs) implements Request {}

  record DeleteBefore(long offset) implements Request {}

  /** For any replica. */
  record Compact() implements Request {}

  /** Is answered when the node has removed the files of the topics deleted so far. */
  record AwaitDeletions() implements Request {}

  static void write(Encoder out, Request request) {
    if (request instanceof Append append) {
      out.int8(0)
          .batch(append.batch)
          .optional(append.leaderEpoch.stream().boxed().findAny(), Encoder::int32);
    } else if (request instanceof Fetch fetch) {
      var asked = fetch.request;
      Fields.position(out.int8(1), asked.from());
      out.int32(asked.creditBytes()).constant(asked.isolation()).flag(asked.waits());
      out.flag(asked.raw()).flag(fetch.repeated);
    } else if (request instanceof Describe) {
      out.int8(2);
    } else if (request instanceof FindTime find) {
      out.int8(3).int64(find.timestampMs);
    } else if (request instanceof DeleteBefore delete) {
      out.int8(4).int64(delete.offset);
    } else if (request instanceof Mark mark) {
      Fields.marker(out.int8(7), mark.marker);
      out.flag(mark.forced);
    } else if (request instanceof Force force) {
      out.int8(8).optional(force.written, Fields::position);
    } else {
      out.int8(request instanceof Compact ? 5 : 6);
    }
  }

  static Request read(Decoder in) {
    int type = in.int8();
    return switch (type) {
      case 0 ->
          new Append(in.batch(), in.flag() ? OptionalInt.of(in.int32()) : OptionalInt.empty());
      case 1 ->
          new Fetch(
              new FetchRequest(
                  Fields.position(in),
                  in.int32(),
                  in.constant(Isolation.class),
                  in.flag(),
                  in.flag()),
              in.flag());
      case 2 -> new Describe();
      case 3 -> new FindTime(in.int64());
      case 4 -> new DeleteBefore(in.int64());
      case 5 -> new Compact();
      case 6 -> new AwaitDeletions();
      case 7 -> new Mark(Fields.marker(in), in.flag());
      case 8 -> new Force(in.optional(Fields::position));
      default -> throw Fields.unknown("request", type);
    };
  }
}
