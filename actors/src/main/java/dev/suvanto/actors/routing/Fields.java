package dev.suvanto.actors.routing;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.persistence.batch.Marker;

/** The fields that routed messages have in common. */
public final class Fields {
  private Fields() {}

  public static void partition(Encoder out, PartitionId partition) {
    out.uuid(partition.topicId()).text(partition.topic()).int32(partition.index());
  }

  public static PartitionId partition(Decoder in) {
    return new PartitionId(in.uuid(), in.text(), in.int32());
  }

  public static void position(Encoder out, LogPosition position) {
    out.int64(position.offset()).int32(position.leaderEpoch());
  }

  public static LogPosition position(Decoder in) {
    return new LogPosition(in.int64(), in.int32());
  }

  static void marker(Encoder out, Marker marker) {
    out.int64(marker.producerId()).int32(marker.producerEpoch());
    out.flag(marker.commit()).int32(marker.coordinatorEpoch());
  }

  static Marker marker(Decoder in) {
    return new Marker(in.int64(), (short) in.int32(), in.flag(), in.int32());
  }

  public static IllegalArgumentException unknown(String what, int type) {
    return new IllegalArgumentException("No " + what + " has type " + type);
  }
}
