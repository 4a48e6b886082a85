package dev.suvanto.kafka;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Requests about partition 0 of one topic, and the batches in them. */
final class Requests {
  static final int PRODUCE = 9;
  static final int FETCH = 12;

  static final int CRC_AT = 17;
  static final int ATTRIBUTES_AT = 21;
  static final int MAX_TIMESTAMP_AT = 35;
  static final int RECORDS_AT = 61;

  private Requests() {}

  static byte[] batch(Compression compression, SimpleRecord... records) {
    return bytes(MemoryRecords.withRecords(compression, records));
  }

  static byte[] batchOf(int valueBytes) {
    return batch(Compression.NONE, new SimpleRecord(1, new byte[1], new byte[valueBytes]));
  }

  static byte[] bytes(MemoryRecords records) {
    var bytes = new byte[records.sizeInBytes()];
    records.buffer().get(bytes);
    return bytes;
  }

  /** Gives a batch that has been tampered with its true length and checksum. */
  static byte[] resealed(byte[] batch) {
    var crc = new CRC32C();
    crc.update(batch, ATTRIBUTES_AT, batch.length - ATTRIBUTES_AT);
    return ByteBuffer.wrap(batch)
        .putInt(8, batch.length - 12)
        .putInt(CRC_AT, (int) crc.getValue())
        .array();
  }

  static ProduceRequestData produce(String topic, byte[]... batches) {
    var data = new TopicProduceData().setName(topic);
    for (var batch : batches) {
      data.partitionData()
          .add(
              new PartitionProduceData()
                  .setRecords(MemoryRecords.readableRecords(ByteBuffer.wrap(batch))));
    }
    var request = new ProduceRequestData().setAcks((short) -1).setTimeoutMs(30_000);
    request.topicData().add(data);
    return request;
  }

  static List<PartitionProduceResponse> answers(ProduceResponseData reply) {
    return reply.responses().iterator().next().partitionResponses();
  }

  static Errors store(RawClient client, String topic, byte[] batch) throws IOException {
    var reply = client.call(produce(topic, batch), PRODUCE, new ProduceResponseData());
    return Errors.forCode(answers(reply).get(0).errorCode());
  }

  static FetchRequestData fetch(String topic, long offset) {
    var partition =
        new FetchPartition().setFetchOffset(offset).setPartitionMaxBytes(Integer.MAX_VALUE);
    return new FetchRequestData()
        .setTopics(List.of(new FetchTopic().setTopic(topic).setPartitions(List.of(partition))));
  }

  static MemoryRecords records(FetchResponseData reply) {
    return (MemoryRecords) reply.responses().get(0).partitions().get(0).records();
  }
}
