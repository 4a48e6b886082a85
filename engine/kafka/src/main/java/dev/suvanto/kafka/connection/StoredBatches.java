package dev.suvanto.kafka.connection;

import dev.suvanto.persistence.batch.Batch;
import java.util.List;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.RecordsSend;

/** A log's batches as a field of a reply. They are copied once, into the frame. */
public record StoredBatches(List<Batch> batches, int sizeInBytes) implements BaseRecords {
  @Override
  public RecordsSend<? extends BaseRecords> toSend() {
    throw new UnsupportedOperationException("Only Kafka's own network layer sends this way");
  }
}
