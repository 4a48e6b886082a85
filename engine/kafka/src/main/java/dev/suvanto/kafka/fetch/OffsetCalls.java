package dev.suvanto.kafka.fetch;

import static dev.suvanto.access.Operation.DESCRIBE;

import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.kafka.call.Attempt;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.Need;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Rights;
import dev.suvanto.kafka.cluster.Brokers;
import dev.suvanto.kafka.fetch.OffsetSearch.Found;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsTopicResponse;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData.OffsetForLeaderPartition;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData.EpochEndOffset;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData.OffsetForLeaderTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ListOffsetsRequest;

/** ListOffsets and OffsetForLeaderEpoch. */
public final class OffsetCalls {
  private static final int FIRST_WITH_EPOCHS = 4;
  private static final int FIRST_WITH_MAX_TIMESTAMP = 7;
  private static final long NO_TIMESTAMP = -1;

  private final Partitions partitions;
  private final Brokers brokers;
  private final Executor reader;

  /** {@code reader} runs the steps that decode batches. */
  public OffsetCalls(Partitions partitions, Brokers brokers, Executor reader) {
    this.partitions = partitions;
    this.brokers = brokers;
    this.reader = reader;
  }

  public List<Call<?>> rows() {
    return List.of(
        Call.of(
            ApiKeys.LIST_OFFSETS,
            ListOffsetsRequestData.class,
            1,
            7,
            this::listOffsets,
            Need.eachTopic(DESCRIBE)),
        Call.of(
            ApiKeys.OFFSET_FOR_LEADER_EPOCH,
            OffsetForLeaderEpochRequestData.class,
            2,
            4,
            this::epochEnds,
            Need.eachTopic(DESCRIBE)));
  }

  private CompletionStage<ListOffsetsResponseData> listOffsets(
      Request<ListOffsetsRequestData> request) {
    var mentions = new HashMap<TopicPartition, Integer>();
    for (var topic : request.body().topics()) {
      for (var wanted : topic.partitions()) {
        mentions.merge(new TopicPartition(topic.name(), wanted.partitionIndex()), 1, Integer::sum);
      }
    }
    var reply = new ListOffsetsResponseData();
    var parts = new ArrayList<CompletionStage<ListOffsetsPartitionResponse>>();
    for (var topic : request.body().topics()) {
      var answers = new ListOffsetsTopicResponse().setName(topic.name());
      reply.topics().add(answers);
      for (var wanted : topic.partitions()) {
        var answer = new ListOffsetsPartitionResponse().setPartitionIndex(wanted.partitionIndex());
        answers.partitions().add(answer);
        if (mentions.getOrDefault(new TopicPartition(topic.name(), wanted.partitionIndex()), 0)
            > 1) {
          answer.setErrorCode(Errors.INVALID_REQUEST.code());
          continue;
        }
        parts.add(
            Attempt.of(
                () ->
                    find(topic.name(), wanted, request)
                        .thenApply(found -> fill(answer, found, request.version())),
                refusal -> answer.setErrorCode(refusal.code())));
      }
    }
    return Results.all(parts.stream()).thenApply(all -> reply);
  }

  private CompletionStage<Optional<Found>> find(
      String topic, ListOffsetsPartition wanted, Request<ListOffsetsRequestData> request) {
    var id =
        brokers
            .served(request.rights(), topic, wanted.partitionIndex(), wanted.currentLeaderEpoch())
            .id();
    var isolation = FetchCall.isolation(request.body().isolationLevel());
    var search = new OffsetSearch(partitions, id, isolation, reader);
    long timestamp = wanted.timestamp();
    if (timestamp >= 0) {
      return search.from(timestamp);
    } else if (timestamp == ListOffsetsRequest.LATEST_TIMESTAMP) {
      return partitions.describe(id).thenApply(status -> at(status.newest(isolation)));
    } else if (timestamp == ListOffsetsRequest.EARLIEST_TIMESTAMP) {
      return partitions.describe(id).thenApply(status -> at(status.oldest()));
    } else if (timestamp == ListOffsetsRequest.MAX_TIMESTAMP
        && request.version() >= FIRST_WITH_MAX_TIMESTAMP) {
      return search.latest();
    }
    throw new Refusal(
        Errors.UNSUPPORTED_VERSION, "No offset goes by the number " + timestamp + ".");
  }

  private static Optional<Found> at(LogPosition position) {
    return Optional.of(new Found(position.offset(), NO_TIMESTAMP, position.leaderEpoch()));
  }

  private static ListOffsetsPartitionResponse fill(
      ListOffsetsPartitionResponse answer, Optional<Found> found, short version) {
    found.ifPresent(record -> answer.setOffset(record.offset()).setTimestamp(record.timestampMs()));
    if (version >= FIRST_WITH_EPOCHS) {
      found.ifPresent(record -> answer.setLeaderEpoch(record.leaderEpoch()));
    }
    return answer;
  }

  private CompletionStage<OffsetForLeaderEpochResponseData> epochEnds(
      Request<OffsetForLeaderEpochRequestData> request) {
    var reply = new OffsetForLeaderEpochResponseData();
    var parts = new ArrayList<CompletionStage<EpochEndOffset>>();
    for (var topic : request.body().topics()) {
      var answers = new OffsetForLeaderTopicResult().setTopic(topic.topic());
      reply.topics().add(answers);
      for (var wanted : topic.partitions()) {
        var answer = new EpochEndOffset().setPartition(wanted.partition());
        answers.partitions().add(answer);
        parts.add(
            Attempt.of(
                () -> epochEnd(request.rights(), topic.topic(), wanted, answer),
                refusal -> answer.setErrorCode(refusal.code())));
      }
    }
    return Results.all(parts.stream()).thenApply(all -> reply);
  }

  private CompletionStage<EpochEndOffset> epochEnd(
      Rights rights, String topic, OffsetForLeaderPartition wanted, EpochEndOffset answer) {
    var served = brokers.served(rights, topic, wanted.partition(), wanted.currentLeaderEpoch());
    int epoch = wanted.leaderEpoch();
    if (epoch < 0 || epoch > served.leaderEpoch()) {
      return CompletableFuture.completedFuture(answer);
    }
    return new OffsetSearch(partitions, served.id(), Isolation.UNCOMMITTED, reader)
        .endOf(epoch)
        .thenApply(end -> answer.setLeaderEpoch(epoch).setEndOffset(end));
  }
}
