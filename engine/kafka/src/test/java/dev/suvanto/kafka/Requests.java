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
public final class Requests {
  public static final int PRODUCE = 9;
  public static final int FETCH = 12;

  public static final int CRC_AT = 17;
  public static final int ATTRIBUTES_AT = 21;
  public static final int MAX_TIMESTAMP_AT = 35;
  public static final int RECORDS_AT = 61;

  private Requests() {}

  public static byte[] batch(Compression compression, SimpleRecord... records) {
    return bytes(MemoryRecords.withRecords(compression, records));
  }

  public static byte[] batchOf(int valueBytes) {
    return batch(Compression.NONE, new SimpleRecord(1, new byte[1], new byte[valueBytes]));
  }

  public static byte[] bytes(MemoryRecords records) {
    var bytes = new byte[records.sizeInBytes()];
    records.buffer().get(bytes);
    return bytes;
  }

  /** Gives a batch that has been tampered with its true length and checksum. */
  public static byte[] resealed(byte[] batch) {
    var crc = new CRC32C();
    crc.update(batch, ATTRIBUTES_AT, batch.length - ATTRIBUTES_AT);
    return ByteBuffer.wrap(batch)
        .putInt(8, batch.length - 12)
        .putInt(CRC_AT, (int) crc.getValue())
        .array();
  }

  public static ProduceRequestData produce(String topic, byte[]... batches) {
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

  public static List<PartitionProduceResponse> answers(ProduceResponseData reply) {
    return reply.responses().iterator().next().partitionResponses();
  }

  public static Errors store(RawClient client, String topic, byte[] batch) throws IOException {
    var reply = client.call(produce(topic, batch), PRODUCE, new ProduceResponseData());
    return Errors.forCode(answers(reply).get(0).errorCode());
  }

  public static FetchRequestData fetch(String topic, long offset) {
    var partition =
        new FetchPartition().setFetchOffset(offset).setPartitionMaxBytes(Integer.MAX_VALUE);
    return new FetchRequestData()
        .setTopics(List.of(new FetchTopic().setTopic(topic).setPartitions(List.of(partition))));
  }

  public static MemoryRecords records(FetchResponseData reply) {
    return (MemoryRecords) reply.responses().get(0).partitions().get(0).records();
  }
}
