package dev.suvanto.kafka.group;

import dev.suvanto.actors.group.Positions;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.kafka.call.Request;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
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

  static Stream<String> groupsIn(OffsetFetchRequestData body) {
    return asked(body).stream().map(OffsetFetchRequestGroup::groupId);
  }

  static Stream<String> topicsIn(OffsetFetchRequestData body) {
    return asked(body).stream()
        .flatMap(group -> Stream.ofNullable(group.topics()))
        .flatMap(List::stream)
        .map(OffsetFetchRequestTopics::name);
  }

  CompletionStage<OffsetFetchResponseData> fetch(Request<OffsetFetchRequestData> request) {
    var body = request.body();
    if (request.version() >= FIRST_BATCHED) {
      var seen = new HashSet<String>();
      return Results.all(
              body.groups().stream()
                  .filter(group -> seen.add(group.groupId()))
                  .map(group -> fetch(group, body.requireStable())))
          .thenApply(groups -> new OffsetFetchResponseData().setGroups(groups));
    }
    var group = asked(body).get(0);
    return fetch(group, body.requireStable())
        .thenApply(found -> unbatched(group, found, request.version()));
  }

  private static List<OffsetFetchRequestGroup> asked(OffsetFetchRequestData body) {
    if (!body.groups().isEmpty()) {
      return body.groups();
    }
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
    return List.of(new OffsetFetchRequestGroup().setGroupId(body.groupId()).setTopics(topics));
  }

  private CompletionStage<OffsetFetchResponseGroup> fetch(
      OffsetFetchRequestGroup asked, boolean stable) {
    var reply = new OffsetFetchResponseGroup().setGroupId(asked.groupId());
    return node.groups()
        .positions(asked.groupId())
        .thenCompose(
            positions ->
                Results.all(
                    wanted(asked, positions).entrySet().stream()
                        .map(topic -> topic(topic.getKey(), topic.getValue(), positions, stable))))
        .thenApply(reply::setTopics)
        .exceptionally(failure -> reply.setErrorCode(GroupErrors.of(failure).code()));
  }

  private Map<String, Set<Integer>> wanted(OffsetFetchRequestGroup asked, Positions positions) {
    var wanted = new LinkedHashMap<String, Set<Integer>>();
    if (asked.topics() == null) {
      for (var partition : positions.committed().keySet()) {
        if (CommitCalls.partition(node.catalog().state(), partition.topic(), partition.index())
            .isPresent()) {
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
      String name, Set<Integer> indexes, Positions positions, boolean stable) {
    return Results.all(indexes.stream().map(index -> partition(name, index, positions, stable)))
        .thenApply(rows -> new OffsetFetchResponseTopics().setName(name).setPartitions(rows));
  }

  private CompletionStage<OffsetFetchResponsePartitions> partition(
      String topic, int index, Positions positions, boolean stable) {
    var row = new OffsetFetchResponsePartitions().setPartitionIndex(index).setCommittedOffset(-1);
    var partition = CommitCalls.partition(node.catalog().state(), topic, index).orElse(null);
    if (partition == null) {
      return CompletableFuture.completedFuture(row);
    }
    var bookmark = positions.committed().get(partition);
    if (stable && positions.undecided().contains(partition)) {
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
