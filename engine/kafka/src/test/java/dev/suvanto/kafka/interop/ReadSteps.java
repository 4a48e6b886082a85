package dev.suvanto.kafka.interop;

import dev.suvanto.kafka.Requests;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** The steps of a {@link Script} that read, and that keep a group's place. */
record ReadSteps(Script script) {
  private byte isolation() {
    return (byte) script.random.nextInt(2);
  }

  void fetch() {
    var request =
        Requests.fetch(script.topic(), script.random.nextInt(-1, 25))
            .setIsolationLevel(isolation());
    var wanted = request.topics().get(0).partitions().get(0).setPartition(script.partition());
    wanted
        .setCurrentLeaderEpoch(script.oneIn(15) ? 9 : -1)
        .setPartitionMaxBytes(script.oneIn(4) ? 1 : 1 << 20);
    var reply = script.broker.ask(request, script.random.nextInt(10, 13), FetchResponseData.class);
    var answer = reply.responses().get(0).partitions().get(0);
    var records = new ArrayList<String>();
    for (var batch : Requests.records(reply).batches()) {
      boolean aborted =
          batch.isTransactional()
              && answer.abortedTransactions() != null
              && answer.abortedTransactions().stream()
                  .anyMatch(each -> each.firstOffset() == batch.baseOffset());
      for (var record : batch) {
        var content =
            batch.isControlBatch()
                ? "marker " + record.key().getShort(2)
                : new SimpleRecord(record) + " " + batch.compressionType();
        records.add(record.offset() + ":" + content + (aborted ? " aborted" : ""));
      }
    }
    script.note(
        "fetch " + request.isolationLevel() + " " + request.topics(),
        answer.errorCode(),
        answer.logStartOffset(),
        answer.lastStableOffset(),
        answer.highWatermark(),
        records);
  }

  /** By time only where there are no markers, whose times are each broker's own. */
  void listOffsets() {
    int partition = script.partition();
    long time =
        partition == 1 || script.oneIn(2)
            ? script.random.nextInt(-2, 0)
            : script.random.nextInt(1_100);
    var wanted =
        new ListOffsetsRequestData.ListOffsetsPartition()
            .setPartitionIndex(partition)
            .setTimestamp(time);
    var topic =
        new ListOffsetsRequestData.ListOffsetsTopic()
            .setName(script.topic())
            .setPartitions(List.of(wanted));
    var request =
        new ListOffsetsRequestData()
            .setReplicaId(-1)
            .setIsolationLevel(isolation())
            .setTopics(List.of(topic));
    var answer =
        script
            .broker
            .ask(request, script.random.nextInt(2, 8), ListOffsetsResponseData.class)
            .topics()
            .get(0)
            .partitions()
            .get(0);
    script.note("offsets " + request, answer.errorCode(), answer.offset(), answer.timestamp());
  }

  void commit() {
    var group = script.named("group");
    var partition =
        new OffsetCommitRequestData.OffsetCommitRequestPartition()
            .setPartitionIndex(script.partition())
            .setCommittedOffset(script.random.nextInt(20))
            .setCommittedMetadata("m".repeat(script.oneIn(10) ? 5_000 : script.random.nextInt(3)));
    var topic =
        new OffsetCommitRequestData.OffsetCommitRequestTopic()
            .setName(script.topic())
            .setPartitions(List.of(partition));
    var commit = new OffsetCommitRequestData().setGroupId(group).setTopics(List.of(topic));
    var committed =
        script.broker.ask(commit, script.random.nextInt(2, 10), OffsetCommitResponseData.class);
    script.note(
        "commit " + topic.name() + "-" + partition.partitionIndex(),
        committed.topics().get(0).partitions().get(0).errorCode());
    var wanted =
        new OffsetFetchRequestData.OffsetFetchRequestTopic()
            .setName(script.topic())
            .setPartitionIndexes(List.of(script.partition()));
    var fetch = new OffsetFetchRequestData().setGroupId(group).setTopics(List.of(wanted));
    var found =
        script
            .broker
            .ask(fetch, script.random.nextInt(2, 8), OffsetFetchResponseData.class)
            .topics()
            .get(0)
            .partitions()
            .get(0);
    script.note(
        "committed " + wanted,
        found.errorCode(),
        found.committedOffset(),
        String.valueOf(found.metadata()));
  }
}
