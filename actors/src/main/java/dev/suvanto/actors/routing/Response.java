package dev.suvanto.actors.routing;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.persistence.log.AbortedTransaction;

/** The answer to a {@link Request}. A failure is not one: it travels as a fault. */
sealed interface Response {
  /** Also says that a batch has been taken. */
  Response DONE = new Done();

  record Done() implements Response {}

  /** Where a batch was stored, or a time was found. */
  record At(LogPosition position) implements Response {}

  record Status(PartitionStatus status) implements Response {}

  record Read(FetchResult result) implements Response {}

  static void write(Encoder out, Response response) {
    if (response instanceof At at) {
      Fields.position(out.int8(1), at.position);
    } else if (response instanceof Status described) {
      status(out.int8(2), described.status);
    } else if (!(response instanceof Read read)) {
      out.int8(0);
    } else if (read.result instanceof FetchResult.Fetched fetched) {
      out.int8(3).list(fetched.batches(), Encoder::batch).int64(fetched.fromOffset());
      Fields.position(out, fetched.next());
      status(out, fetched.status());
      out.list(fetched.aborted(), Response::writeAborted);
    } else if (read.result instanceof FetchResult.Cut cut) {
      Fields.position(out.int8(4), cut.resumeAt());
    } else {
      status(out.int8(5), ((FetchResult.OutOfRange) read.result).status());
    }
  }

  static Response read(Decoder in) {
    int type = in.int8();
    return switch (type) {
      case 0 -> DONE;
      case 1 -> new At(Fields.position(in));
      case 2 -> new Status(status(in));
      case 3 ->
          new Read(
              new FetchResult.Fetched(
                  in.list(Decoder::batch),
                  in.int64(),
                  Fields.position(in),
                  status(in),
                  in.list(Response::readAborted)));
      case 4 -> new Read(new FetchResult.Cut(Fields.position(in)));
      case 5 -> new Read(new FetchResult.OutOfRange(status(in)));
      default -> throw Fields.unknown("response", type);
    };
  }

  private static void status(Encoder out, PartitionStatus status) {
    out.int32(status.leaderEpoch())
        .int64(status.startOffset())
        .int64(status.stableOffset())
        .int64(status.highWatermark())
        .int64(status.endOffset())
        .int64(status.sizeBytes())
        .int64(status.snapshotEndOffset())
        .int64(status.tombstoneHorizon())
        .int64(status.historyStartMs())
        .int64(status.coldBytes())
        .flag(status.coldMissing());
  }

  private static PartitionStatus status(Decoder in) {
    return new PartitionStatus(
        in.int32(),
        in.int64(),
        in.int64(),
        in.int64(),
        in.int64(),
        in.int64(),
        in.int64(),
        in.int64(),
        in.int64(),
        in.int64(),
        in.flag());
  }

  private static void writeAborted(Encoder out, AbortedTransaction aborted) {
    out.int64(aborted.producerId()).int64(aborted.firstOffset()).int64(aborted.markerOffset());
  }

  private static AbortedTransaction readAborted(Decoder in) {
    return new AbortedTransaction(in.int64(), in.int64(), in.int64());
  }
}
