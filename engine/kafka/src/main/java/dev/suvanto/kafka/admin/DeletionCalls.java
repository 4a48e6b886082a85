package dev.suvanto.kafka.admin;

import static dev.suvanto.access.Operation.DELETE;

import dev.suvanto.access.Resource;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.kafka.call.Attempt;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.Need;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Rights;
import dev.suvanto.kafka.cluster.Brokers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.DeleteRecordsRequestData.DeleteRecordsPartition;
import org.apache.kafka.common.message.DeleteRecordsResponseData;
import org.apache.kafka.common.message.DeleteRecordsResponseData.DeleteRecordsPartitionResult;
import org.apache.kafka.common.message.DeleteRecordsResponseData.DeleteRecordsTopicResult;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DeleteRecordsRequest;

/** DeleteTopics and DeleteRecords. */
public final class DeletionCalls {
  private final Catalog catalog;
  private final Partitions partitions;
  private final Brokers brokers;

  public DeletionCalls(Catalog catalog, Partitions partitions, Brokers brokers) {
    this.catalog = catalog;
    this.partitions = partitions;
    this.brokers = brokers;
  }

  public List<Call<?>> rows() {
    return List.of(
        Call.of(
            ApiKeys.DELETE_TOPICS,
            DeleteTopicsRequestData.class,
            1,
            6,
            brokers.withFreshState(this::deleteTopics),
            Need.eachOrCluster(DELETE, Resource.Kind.TOPIC)),
        Call.of(
            ApiKeys.DELETE_RECORDS,
            DeleteRecordsRequestData.class,
            0,
            2,
            this::deleteRecords,
            Need.eachTopic(DELETE)));
  }

  private static Stream<DeleteTopicState> topicsIn(DeleteTopicsRequestData body) {
    return Stream.concat(
        body.topics().stream(),
        body.topicNames().stream().map(name -> new DeleteTopicState().setName(name)));
  }

  private CompletionStage<DeleteTopicsResponseData> deleteTopics(
      CatalogState state, Request<DeleteTopicsRequestData> request) {
    var repeated = Changes.repeated(topicsIn(request.body()));
    var parts = new ArrayList<CompletionStage<DeletableTopicResult>>();
    for (var wanted : topicsIn(request.body()).distinct().toList()) {
      var answer = new DeletableTopicResult().setName(wanted.name()).setTopicId(wanted.topicId());
      parts.add(
          Attempt.of(
              () -> {
                Changes.checkOnce(wanted, repeated);
                var topic = Brokers.writable(find(state, request.rights(), wanted));
                answer.setName(topic.name()).setTopicId(Brokers.uuid(topic.id()));
                return Changes.make(catalog.deleteTopic(topic.name()), Errors.INVALID_REQUEST)
                    .thenApply(deleted -> answer);
              },
              refusal -> answer.setErrorCode(refusal.code()).setErrorMessage(refusal.reason())));
    }
    return Results.all(parts.stream())
        .thenApply(
            answers -> {
              var reply = new DeleteTopicsResponseData();
              reply.responses().addAll(answers);
              return reply;
            });
  }

  private static TopicInfo find(CatalogState state, Rights rights, DeleteTopicState wanted) {
    if ((wanted.name() == null) == wanted.topicId().equals(Uuid.ZERO_UUID)) {
      throw new Refusal(Errors.INVALID_REQUEST, "Give either a topic's name or its id.");
    }
    return wanted.name() != null
        ? Brokers.topic(state, rights, wanted.name())
        : Brokers.topic(state, rights, wanted.topicId());
  }

  private CompletionStage<DeleteRecordsResponseData> deleteRecords(
      Request<DeleteRecordsRequestData> request) {
    var reply = new DeleteRecordsResponseData();
    var parts = new ArrayList<CompletionStage<DeleteRecordsPartitionResult>>();
    for (var topic : request.body().topics()) {
      var answers = new DeleteRecordsTopicResult().setName(topic.name());
      reply.topics().add(answers);
      for (var wanted : topic.partitions()) {
        var answer = new DeleteRecordsPartitionResult().setPartitionIndex(wanted.partitionIndex());
        answers.partitions().add(answer);
        parts.add(
            Attempt.of(
                () ->
                    deleteBefore(request.rights(), topic.name(), wanted)
                        .thenApply(status -> answer.setLowWatermark(status.startOffset())),
                refusal -> answer.setLowWatermark(-1).setErrorCode(refusal.code())));
      }
    }
    return Results.all(parts.stream()).thenApply(all -> reply);
  }

  /** The records of an open transaction stay, so the end is the stable offset. */
  private CompletionStage<PartitionStatus> deleteBefore(
      Rights rights, String topic, DeleteRecordsPartition wanted) {
    var served = brokers.served(rights, topic, wanted.partitionIndex(), Brokers.ANY_EPOCH);
    if (!Brokers.writable(served.topic()).settings().delete()) {
      throw new Refusal(Errors.POLICY_VIOLATION, "Topic '" + topic + "' is only compacted.");
    }
    return partitions
        .describe(served.id())
        .thenCompose(
            status -> {
              long offset =
                  wanted.offset() == DeleteRecordsRequest.HIGH_WATERMARK
                      ? status.stableOffset()
                      : wanted.offset();
              if (offset < 0 || offset > status.stableOffset()) {
                throw new Refusal(Errors.OFFSET_OUT_OF_RANGE, "The log has no such offset.");
              }
              return partitions.deleteBefore(served.id(), offset);
            });
  }
}
