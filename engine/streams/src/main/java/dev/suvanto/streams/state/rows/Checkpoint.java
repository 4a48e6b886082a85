package dev.suvanto.streams.state.rows;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.partition.LogPosition;
import java.util.Optional;
import java.util.UUID;

/**
 * How far into which changelog a store's rows have got. It is itself a row, written with those that
 * it describes.
 *
 * <pre>
 * 8 zeros | layout: 4 | topic id: 16 | offset: 8 | leader epoch: 4 | tombstone horizon: 8
 * </pre>
 *
 * @param tombstoneHorizon the rows are known to lack no deletion that was purged before this
 */
public record Checkpoint(UUID topicId, LogPosition next, long tombstoneHorizon) {
  byte[] toBytes(Layout layout) {
    return new Encoder()
        .int64(0)
        .int32(layout.number())
        .uuid(topicId)
        .int64(next.offset())
        .int32(next.leaderEpoch())
        .int64(tombstoneHorizon)
        .toBytes();
  }

  /** Empty if the rows were written in another layout. */
  static Optional<Checkpoint> of(byte[] bytes, Layout layout) {
    var in = new Decoder(bytes);
    return in.int64() == 0 && in.int32() == layout.number()
        ? Optional.of(
            new Checkpoint(in.uuid(), new LogPosition(in.int64(), in.int32()), in.int64()))
        : Optional.empty();
  }
}
