package dev.suvanto.kafka.interop;

import dev.suvanto.kafka.Requests;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.EndTxnResponseData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.FindCoordinatorRequest.CoordinatorType;

/** The steps of a {@link Script} that write. Transactions use partition 1 alone. */
final class WriteSteps {
  private record Producer(long id, short epoch, Map<String, Integer> sequences) {}

  private final Script script;
  private final String transactionalId;
  private final Producer idempotent;
  private Producer transactional;
  private Producer fenced;
  private boolean open;

  WriteSteps(Script script) {
    this.script = script;
    transactionalId = script.named("writer");
    for (var type : List.of(CoordinatorType.GROUP, CoordinatorType.TRANSACTION)) {
      var find = new FindCoordinatorRequestData().setKeyType(type.id()).setKey(transactionalId);
      script.broker.ask(find, 3, FindCoordinatorResponseData.class);
    }
    idempotent = init(null);
    fenced = init(transactionalId);
    transactional = init(transactionalId);
  }

  private Producer init(String id) {
    var request =
        new InitProducerIdRequestData().setTransactionalId(id).setTransactionTimeoutMs(600_000);
    var reply = script.broker.ask(request, 4, InitProducerIdResponseData.class);
    script.note("init " + id, reply.errorCode());
    return new Producer(reply.producerId(), reply.producerEpoch(), new HashMap<>());
  }

  private SimpleRecord[] records() {
    var records = new SimpleRecord[script.random.nextInt(1, 4)];
    for (int i = 0; i < records.length; i++) {
      var key = new byte[] {(byte) script.random.nextInt(5)};
      records[i] =
          new SimpleRecord(
              script.random.nextInt(1, 1_000),
              key,
              script.oneIn(6) ? null : new byte[script.random.nextInt(40)]);
    }
    return records;
  }

  private Compression compression() {
    return Compression.of(CompressionType.forId(script.random.nextInt(5))).build();
  }

  private boolean produce(String step, String topic, int partition, byte[] batch, String id) {
    var request = Requests.produce(topic, batch).setTransactionalId(id);
    request.topicData().iterator().next().partitionData().get(0).setIndex(partition);
    var answer =
        Requests.answers(
                script.broker.ask(request, script.random.nextInt(7, 10), ProduceResponseData.class))
            .get(0);
    return script.note(
        step + " " + topic + "-" + partition, answer.errorCode(), answer.baseOffset());
  }

  void plain() {
    var batch =
        switch (script.random.nextInt(8)) {
          case 0 -> Requests.batchOf(3_000);
          case 1 -> Requests.batch(compression(), new SimpleRecord(5, null, new byte[1]));
          default -> Requests.batch(compression(), records());
        };
    produce("plain", script.topic(), script.partition(), batch, null);
  }

  void damaged() {
    var batch = Requests.batch(Compression.NONE, records());
    int kind = script.random.nextInt(4);
    switch (kind) {
      case 0 -> batch[batch.length - 1] ^= 1;
      case 1 -> Requests.resealed(ByteBuffer.wrap(batch).putInt(57, 9).array());
      case 2 -> ByteBuffer.wrap(batch).putLong(0, 5);
      default ->
          Requests.resealed(
              ByteBuffer.wrap(batch).putShort(Requests.ATTRIBUTES_AT, (short) 0x20).array());
    }
    produce("damaged " + kind, script.named("log"), 0, batch, null);
  }

  /** Sends the next batch, and then perhaps that batch again or one that leaves a gap. */
  void idempotent() {
    var topic = script.named("log");
    var records = records();
    int sequence = idempotent.sequences().getOrDefault(topic, 0);
    for (int skipped : script.pick(List.of(List.of(0), List.of(0, 0), List.of(0, 50)))) {
      var batch =
          MemoryRecords.withIdempotentRecords(
              compression(), idempotent.id(), idempotent.epoch(), sequence + skipped, records);
      produce("idempotent " + (sequence + skipped), topic, 0, Requests.bytes(batch), null);
    }
    idempotent.sequences().put(topic, sequence + records.length);
  }

  void transactional() {
    var producer = script.oneIn(10) ? fenced : transactional;
    var topic = script.topic();
    var add =
        new AddPartitionsToTxnRequestData()
            .setV3AndBelowTransactionalId(transactionalId)
            .setV3AndBelowProducerId(producer.id())
            .setV3AndBelowProducerEpoch(producer.epoch());
    add.v3AndBelowTopics()
        .add(
            new AddPartitionsToTxnRequestData.AddPartitionsToTxnTopic()
                .setName(topic)
                .setPartitions(List.of(1)));
    var added =
        script.broker.ask(add, script.random.nextInt(4), AddPartitionsToTxnResponseData.class);
    boolean enlisted =
        script.note(
            "add " + topic,
            added
                .resultsByTopicV3AndBelow()
                .find(topic)
                .resultsByPartition()
                .find(1)
                .partitionErrorCode());
    open |= enlisted;
    var records = records();
    int sequence = producer.sequences().getOrDefault(topic, 0);
    var batch =
        MemoryRecords.withTransactionalRecords(
            compression(), producer.id(), producer.epoch(), sequence, records);
    if (produce("transactional " + sequence, topic, 1, Requests.bytes(batch), transactionalId)) {
      producer.sequences().put(topic, sequence + records.length);
    }
  }

  /** Kafka answers before it has written the markers, but answers a repeat only after. */
  void end() {
    var producer = script.oneIn(10) ? fenced : transactional;
    var request =
        new EndTxnRequestData()
            .setTransactionalId(transactionalId)
            .setProducerId(producer.id())
            .setProducerEpoch(producer.epoch())
            .setCommitted(!script.oneIn(3));
    for (int i = 0; i < 2; i++) {
      var step =
          "end "
              + request.committed()
              + (open ? " open" : " idle")
              + (producer.equals(fenced) ? " fenced" : "");
      open &=
          !script.note(step, script.broker.ask(request, 3, EndTxnResponseData.class).errorCode());
    }
  }

  void takeOver() {
    fenced = transactional;
    transactional = init(transactionalId);
    open = false;
  }
}
