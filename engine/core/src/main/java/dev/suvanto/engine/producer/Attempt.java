package dev.suvanto.engine.producer;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.AppendListener;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Origin;
import java.util.OptionalInt;

/**
 * One try at storing one batch, which tells its writer what becomes of it.
 *
 * @param round the writer's, when the try began
 */
record Attempt(PartitionWriter writer, PendingBatch batch, Origin origin, int round, long sentMs)
    implements AppendListener {

  /** Called without the writer's lock, since it may compress. */
  void send(Partitions partitions, PartitionId partition) {
    Batch bytes;
    try {
      bytes = batch.bytesFrom(origin);
    } catch (RuntimeException | LinkageError e) {
      failed(new Fault(Fault.Kind.INVALID, "A batch could not be compressed: " + e, e));
      return;
    }
    partitions.append(partition, bytes, OptionalInt.empty(), this);
  }

  @Override
  public void taken() {
    writer.taken(this);
  }

  @Override
  public void stored(long baseOffset, int leaderEpoch) {
    writer.answered(this, false, () -> writer.onStored(batch, baseOffset, leaderEpoch));
  }

  @Override
  public void failed(Fault fault) {
    boolean refused = fault.kind() != Fault.Kind.OUTCOME_UNKNOWN;
    writer.answered(this, refused, () -> writer.onFailed(this, fault));
  }
}
