package dev.suvanto.kafka.group;

import dev.suvanto.access.Resource;
import dev.suvanto.actors.group.Positions;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Rights;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopics;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseGroup;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponsePartition;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponsePartitions;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseTopic;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseTopics;
import org.apache.kafka.common.protocol.Errors;

/**
 * OffsetFetch. The older versions, which ask about one group, are turned into the newer form and
 * back. What is asked twice is answered once, so a small request cannot make a huge reply.
 */
record OffsetFetchCall(Node node) {
  private static final int FIRST_WITH_GROUP_ERROR = 2;
  private static final int FIRST_BATCHED = 8;

  CompletionStage<OffsetFetchResponseData> fetch(Request<OffsetFetchRequestData> request) {
    var body = request.body();
    if (request.version() >= FIRST_BATCHED) {
      var seen = new HashSet<String>();
      return Results.all(
              body.groups().stream()
                  .filter(group -> seen.add(group.groupId()))
                  .map(group -> fetch(group, request)))
          .thenApply(groups -> new OffsetFetchResponseData().setGroups(groups));
    }
    var group = batched(body);
    return fetch(group, request).thenApply(found -> unbatched(group, found, request.version()));
  }

  private static OffsetFetchRequestGroup batched(OffsetFetchRequestData body) {
    var topics =
        body.topics() == null
            ? null
            : body.topics().stream()
                .map(
                    topic ->
                        new OffsetFetchRequestTopics()
                            .setName(topic.name())
                            .setPartitionIndexes(topic.partitionIndexes()))
                .toList();
    return new OffsetFetchRequestGroup().setGroupId(body.groupId()).setTopics(topics);
  }

  private CompletionStage<OffsetFetchResponseGroup> fetch(
      OffsetFetchRequestGroup asked, Request<OffsetFetchRequestData> request) {
    var reply = new OffsetFetchResponseGroup().setGroupId(asked.groupId());
    if (!request.rights().allows(Resource.group(asked.groupId()))) {
      return CompletableFuture.completedFuture(
          reply.setErrorCode(Errors.GROUP_AUTHORIZATION_FAILED.code()));
    }
    return node.groups()
        .positions(asked.groupId())
        .thenCompose(
            positions ->
                Results.all(
                    wanted(asked, positions, request.rights()).entrySet().stream()
                        .map(topic -> topic(topic.getKey(), topic.getValue(), positions, request))))
        .thenApply(reply::setTopics)
        .exceptionally(failure -> reply.setErrorCode(GroupErrors.of(failure).code()));
  }

  private Map<String, Set<Integer>> wanted(
      OffsetFetchRequestGroup asked, Positions positions, Rights rights) {
    var wanted = new LinkedHashMap<String, Set<Integer>>();
    if (asked.topics() == null) {
      for (var partition : positions.committed().keySet()) {
        if (CommitCalls.partition(node.catalog().state(), partition.topic(), partition.index())
                .isPresent()
            && rights.allows(Resource.topic(partition.topic()))) {
          wanted
              .computeIfAbsent(partition.topic(), first -> new TreeSet<>())
              .add(partition.index());
        }
      }
    } else {
      for (var topic : asked.topics()) {
        wanted
            .computeIfAbsent(topic.name(), first -> new LinkedHashSet<>())
            .addAll(topic.partitionIndexes());
      }
    }
    return wanted;
  }

  private CompletionStage<OffsetFetchResponseTopics> topic(
      String name,
      Set<Integer> indexes,
      Positions positions,
      Request<OffsetFetchRequestData> request) {
    return Results.all(indexes.stream().map(index -> partition(name, index, positions, request)))
        .thenApply(rows -> new OffsetFetchResponseTopics().setName(name).setPartitions(rows));
  }

  private CompletionStage<OffsetFetchResponsePartitions> partition(
      String topic, int index, Positions positions, Request<OffsetFetchRequestData> request) {
    var row = new OffsetFetchResponsePartitions().setPartitionIndex(index).setCommittedOffset(-1);
    if (!request.rights().allows(Resource.topic(topic))) {
      return CompletableFuture.completedFuture(
          row.setErrorCode(Errors.TOPIC_AUTHORIZATION_FAILED.code()));
    }
    var partition = CommitCalls.partition(node.catalog().state(), topic, index).orElse(null);
    if (partition == null) {
      return CompletableFuture.completedFuture(row);
    }
    var bookmark = positions.committed().get(partition);
    if (request.body().requireStable() && positions.undecided().contains(partition)) {
      row.setErrorCode(Errors.UNSTABLE_OFFSET_COMMIT.code());
    } else if (bookmark != null && bookmark.position().equals(LogPosition.OLDEST)) {
      // To a Kafka client -1 is no position at all, and by default it would then skip to the end.
      return node.partitions()
          .describe(partition)
          .thenApply(log -> row.setCommittedOffset(log.startOffset()));
    } else if (bookmark != null) {
      row.setCommittedOffset(bookmark.position().offset())
          .setCommittedLeaderEpoch(bookmark.position().leaderEpoch())
          .setMetadata(bookmark.metadata());
    }
    return CompletableFuture.completedFuture(row);
  }

  private static OffsetFetchResponseData unbatched(
      OffsetFetchRequestGroup asked, OffsetFetchResponseGroup found, short version) {
    var reply = new OffsetFetchResponseData().setErrorCode(found.errorCode());
    if (version < FIRST_WITH_GROUP_ERROR && found.errorCode() != Errors.NONE.code()) {
      for (var topic : asked.topics()) {
        var rows =
            topic.partitionIndexes().stream()
                .map(
                    index ->
                        new OffsetFetchResponsePartition()
                            .setPartitionIndex(index)
                            .setCommittedOffset(-1)
                            .setErrorCode(found.errorCode()));
        reply
            .topics()
            .add(new OffsetFetchResponseTopic().setName(topic.name()).setPartitions(rows.toList()));
      }
    }
    for (var topic : found.topics()) {
      var rows = topic.partitions().stream().map(OffsetFetchCall::unbatched).toList();
      reply.topics().add(new OffsetFetchResponseTopic().setName(topic.name()).setPartitions(rows));
    }
    return reply;
  }

  private static OffsetFetchResponsePartition unbatched(OffsetFetchResponsePartitions row) {
    return new OffsetFetchResponsePartition()
        .setPartitionIndex(row.partitionIndex())
        .setCommittedOffset(row.committedOffset())
        .setCommittedLeaderEpoch(row.committedLeaderEpoch())
        .setMetadata(row.metadata())
        .setErrorCode(row.errorCode());
  }
}
