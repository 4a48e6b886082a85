package dev.suvanto.engine.consumer;

import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.engine.TopicBinding;
import dev.suvanto.persistence.batch.RecordCursor;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A record as it is stored, and where. */
record DeadLetter(Position position, Outgoing<byte[], byte[]> original) {
  static DeadLetter of(PartitionId partition, RecordCursor record) {
    return new DeadLetter(
        new Position(partition.topic(), partition.index(), record.offset()),
        new Outgoing<>(
            record.copyKey(),
            record.copyValue(),
            Optional.of(Instant.ofEpochMilli(record.timestampMs())),
            OptionalInt.empty(),
            TopicBinding.headers(record)));
  }

  /** The record to send, which says where it came from and why. */
  Outgoing<byte[], byte[]> labelled(@Nullable String group, String cause) {
    var labelled =
        original
            .header("suvanto.dead.topic", position.topic())
            .header("suvanto.dead.partition", Integer.toString(position.partition()))
            .header("suvanto.dead.offset", Long.toString(position.offset()))
            .header("suvanto.dead.cause", cause);
    return group == null ? labelled : labelled.header("suvanto.dead.group", group);
  }
}
