package dev.suvanto.kafka.group;

import dev.suvanto.access.Resource;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.Bookmark;
import dev.suvanto.actors.group.ClassicGroups;
import dev.suvanto.actors.group.Transactor;
import dev.suvanto.actors.group.classic.ClassicError;
import dev.suvanto.actors.group.classic.Identity;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Rights;
import dev.suvanto.kafka.cluster.Brokers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** OffsetCommit and TxnOffsetCommit. A partition that is at fault fails without the others. */
record CommitCalls(ClassicGroups groups, Brokers brokers) {
  private static final int FIRST_WITH_GROUP_NOT_FOUND = 9;

  /** One request's offsets, and what is to be done for each reply when the verdict is known. */
  private final class Commit {
    private final CatalogState state = brokers.state();
    private final Map<PartitionId, Bookmark> bookmarks = new LinkedHashMap<>();
    private final List<Consumer<Short>> pending = new ArrayList<>();
    private final Rights rights;

    Commit(Rights rights) {
      this.rights = rights;
    }

    void add(
        String topic,
        int index,
        LogPosition position,
        @Nullable String metadata,
        Consumer<Short> code) {
      var partition = partition(state, topic, index);
      var text = Objects.requireNonNullElse(metadata, "");
      if (!rights.allows(Resource.topic(topic))) {
        code.accept(Errors.TOPIC_AUTHORIZATION_FAILED.code());
      } else if (partition.isEmpty()) {
        code.accept(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
      } else if (text.length() > groups.limits().maxCommitMetadata()) {
        code.accept(Errors.OFFSET_METADATA_TOO_LARGE.code());
      } else {
        bookmarks.put(partition.get(), new Bookmark(position, text));
        pending.add(code);
      }
    }

    CompletionStage<Void> send(
        String group,
        Identity identity,
        int generation,
        Optional<Transactor> transactor,
        Errors noGroup) {
      if (pending.isEmpty()) {
        return CompletableFuture.completedFuture(null);
      }
      return groups
          .commit(group, identity, generation, transactor, bookmarks)
          .thenApply(
              error -> error == ClassicError.GROUP_ID_NOT_FOUND ? noGroup : GroupErrors.of(error))
          .exceptionally(GroupErrors::of)
          .thenAccept(error -> pending.forEach(code -> code.accept(error.code())));
    }
  }

  /** A partition of a topic that clients can read, whichever node serves it. */
  static Optional<PartitionId> partition(CatalogState state, String topic, int index) {
    return state
        .topic(topic)
        .filter(found -> found.visible() && index >= 0 && index < found.partitions().size())
        .map(found -> found.partition(index));
  }

  CompletionStage<OffsetCommitResponseData> commit(Request<OffsetCommitRequestData> request) {
    var body = request.body();
    var commit = new Commit(request.rights());
    var reply = new OffsetCommitResponseData();
    for (var topic : body.topics()) {
      var ofTopic = new OffsetCommitResponseData.OffsetCommitResponseTopic().setName(topic.name());
      reply.topics().add(ofTopic);
      for (var each : topic.partitions()) {
        var row =
            new OffsetCommitResponseData.OffsetCommitResponsePartition()
                .setPartitionIndex(each.partitionIndex());
        ofTopic.partitions().add(row);
        commit.add(
            topic.name(),
            each.partitionIndex(),
            position(each.committedOffset(), each.committedLeaderEpoch()),
            each.committedMetadata(),
            row::setErrorCode);
      }
    }
    return commit
        .send(
            body.groupId(),
            MemberCalls.identity(body.memberId(), body.groupInstanceId()),
            body.generationIdOrMemberEpoch(),
            Optional.empty(),
            request.version() < FIRST_WITH_GROUP_NOT_FOUND
                ? Errors.ILLEGAL_GENERATION
                : Errors.GROUP_ID_NOT_FOUND)
        .thenApply(answered -> reply);
  }

  CompletionStage<TxnOffsetCommitResponseData> stage(Request<TxnOffsetCommitRequestData> request) {
    var body = request.body();
    var commit = new Commit(request.rights());
    var reply = new TxnOffsetCommitResponseData();
    for (var topic : body.topics()) {
      var ofTopic =
          new TxnOffsetCommitResponseData.TxnOffsetCommitResponseTopic().setName(topic.name());
      reply.topics().add(ofTopic);
      for (var each : topic.partitions()) {
        var row =
            new TxnOffsetCommitResponseData.TxnOffsetCommitResponsePartition()
                .setPartitionIndex(each.partitionIndex());
        ofTopic.partitions().add(row);
        commit.add(
            topic.name(),
            each.partitionIndex(),
            position(each.committedOffset(), each.committedLeaderEpoch()),
            each.committedMetadata(),
            row::setErrorCode);
      }
    }
    var transactor =
        new Transactor(body.transactionalId(), body.producerId(), body.producerEpoch());
    return commit
        .send(
            body.groupId(),
            MemberCalls.identity(body.memberId(), body.groupInstanceId()),
            body.generationIdOrMemberEpoch(),
            Optional.of(transactor),
            Errors.ILLEGAL_GENERATION)
        .thenApply(answered -> reply);
  }

  private static LogPosition position(long offset, int leaderEpoch) {
    return new LogPosition(offset, Math.max(leaderEpoch, LogPosition.NO_EPOCH));
  }
}
