package dev.suvanto.kafka.group;

import dev.suvanto.access.Resource;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.ClassicGroups;
import dev.suvanto.actors.group.Groups;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.ClassicCall;
import dev.suvanto.actors.group.classic.ClassicError;
import dev.suvanto.actors.group.classic.Phase;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Rights;
import dev.suvanto.kafka.cluster.Brokers;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DeleteGroupsResponseData;
import org.apache.kafka.common.message.DeleteGroupsResponseData.DeletableGroupResult;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.DescribeGroupsResponseData.DescribedGroup;
import org.apache.kafka.common.message.DescribeGroupsResponseData.DescribedGroupMember;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.apache.kafka.common.message.ListGroupsResponseData.ListedGroup;
import org.apache.kafka.common.message.OffsetDeleteRequestData;
import org.apache.kafka.common.message.OffsetDeleteResponseData;
import org.apache.kafka.common.message.OffsetDeleteResponseData.OffsetDeleteResponsePartition;
import org.apache.kafka.common.message.OffsetDeleteResponseData.OffsetDeleteResponseTopic;
import org.apache.kafka.common.protocol.Errors;

/** DescribeGroups, ListGroups, DeleteGroups and OffsetDelete. */
record GroupAdminCalls(Groups groups, Brokers brokers) {
  private static final String TYPE = "classic";

  CompletionStage<DescribeGroupsResponseData> describe(Request<DescribeGroupsRequestData> request) {
    return Results.all(
            request.body().groups().stream().distinct().map(group -> describe(group, request)))
        .thenApply(described -> new DescribeGroupsResponseData().setGroups(described));
  }

  /** Clients ask every node, so each lists only the groups that it is named for. */
  CompletionStage<ListGroupsResponseData> list(Request<ListGroupsRequestData> request) {
    var body = request.body();
    return groups
        .classic()
        .list(brokers::servesHere)
        .thenApply(
            listings -> {
              var states = filterOf(body.statesFilter());
              var types = filterOf(body.typesFilter());
              return new ListGroupsResponseData()
                  .setGroups(
                      listings.stream()
                          .filter(each -> request.rights().allows(Resource.group(each.group())))
                          .map(
                              each ->
                                  new ListedGroup()
                                      .setGroupId(each.group())
                                      .setProtocolType(each.protocolType())
                                      .setGroupState(nameOf(each.phase()))
                                      .setGroupType(TYPE))
                          .filter(each -> states.test(each.groupState()) && types.test(TYPE))
                          .toList());
            })
        .exceptionally(
            failure ->
                new ListGroupsResponseData().setErrorCode(Errors.COORDINATOR_NOT_AVAILABLE.code()));
  }

  CompletionStage<DeleteGroupsResponseData> delete(Request<DeleteGroupsRequestData> request) {
    return Results.all(
            request.body().groupsNames().stream()
                .distinct()
                .map(group -> delete(group, request.rights())))
        .thenApply(
            results -> {
              var reply = new DeleteGroupsResponseData();
              reply.results().addAll(results);
              return reply;
            });
  }

  CompletionStage<OffsetDeleteResponseData> deleteOffsets(
      Request<OffsetDeleteRequestData> request) {
    var state = brokers.state();
    var reply = new OffsetDeleteResponseData();
    var partitions = new ArrayList<PartitionId>();
    for (var topic : request.body().topics()) {
      var ofTopic = new OffsetDeleteResponseTopic().setName(topic.name());
      reply.topics().add(ofTopic);
      for (var each : topic.partitions()) {
        var row = new OffsetDeleteResponsePartition().setPartitionIndex(each.partitionIndex());
        ofTopic.partitions().add(row);
        if (!request.rights().allows(Resource.topic(topic.name()))) {
          row.setErrorCode(Errors.TOPIC_AUTHORIZATION_FAILED.code());
          continue;
        }
        CommitCalls.partition(state, topic.name(), each.partitionIndex())
            .ifPresentOrElse(
                partitions::add, () -> row.setErrorCode(Errors.UNKNOWN_TOPIC_OR_PARTITION.code()));
      }
    }
    return groups
        .classic()
        .forget(request.body().groupId(), partitions)
        .thenApply(forgetting -> completed(reply, forgetting))
        .exceptionally(
            failure -> new OffsetDeleteResponseData().setErrorCode(GroupErrors.of(failure).code()));
  }

  private static OffsetDeleteResponseData completed(
      OffsetDeleteResponseData reply, ClassicGroups.Forgetting forgetting) {
    if (forgetting.error() != ClassicError.NONE) {
      return new OffsetDeleteResponseData().setErrorCode(GroupErrors.of(forgetting.error()).code());
    }
    reply.topics().stream()
        .filter(topic -> forgetting.inUse().contains(topic.name()))
        .flatMap(topic -> topic.partitions().stream())
        .filter(row -> row.errorCode() == Errors.NONE.code())
        .forEach(row -> row.setErrorCode(Errors.GROUP_SUBSCRIBED_TO_TOPIC.code()));
    return reply;
  }

  private CompletionStage<DeletableGroupResult> delete(String group, Rights rights) {
    var result = new DeletableGroupResult().setGroupId(group);
    if (!rights.allows(Resource.group(group))) {
      return CompletableFuture.completedFuture(
          result.setErrorCode(Errors.GROUP_AUTHORIZATION_FAILED.code()));
    }
    return groups
        .delete(group)
        .handle(
            (done, failure) ->
                failure == null ? result : result.setErrorCode(GroupErrors.of(failure).code()));
  }

  /** In the versions that are served, a group that does not exist is dead and no error. */
  private CompletionStage<DescribedGroup> describe(
      String group, Request<DescribeGroupsRequestData> request) {
    var reply = new DescribedGroup().setGroupId(group);
    if (!request.rights().allows(Resource.group(group))) {
      return CompletableFuture.completedFuture(
          reply.setErrorCode(Errors.GROUP_AUTHORIZATION_FAILED.code()));
    }
    if (request.body().includeAuthorizedOperations()) {
      reply.setAuthorizedOperations(request.rights().operationsOn(Resource.group(group)));
    }
    return groups
        .classic()
        .call(group, new ClassicCall.Describe())
        .thenApply(
            answer ->
                answer instanceof ClassicAnswer.Described described
                    ? reply
                        .setGroupState(nameOf(described.phase()))
                        .setProtocolType(described.protocolType())
                        .setProtocolData(described.protocol())
                        .setMembers(
                            described.members().stream().map(GroupAdminCalls::member).toList())
                    : reply.setGroupState("Dead"))
        .exceptionally(failure -> reply.setErrorCode(GroupErrors.of(failure).code()));
  }

  private static DescribedGroupMember member(ClassicAnswer.Seat seat) {
    return new DescribedGroupMember()
        .setMemberId(seat.identity().memberId())
        .setGroupInstanceId(seat.identity().instanceId().orElse(null))
        .setClientId(seat.clientId())
        .setClientHost(seat.host())
        .setMemberMetadata(seat.metadata().toArrayUnsafe())
        .setMemberAssignment(seat.assignment().toArrayUnsafe());
  }

  /** An empty filter lets all through. */
  private static Predicate<String> filterOf(List<String> names) {
    var wanted = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.forEach(name -> wanted.add(name.trim()));
    return name -> wanted.isEmpty() || wanted.contains(name);
  }

  private static String nameOf(Phase phase) {
    return switch (phase) {
      case EMPTY -> "Empty";
      case PREPARING_REBALANCE -> "PreparingRebalance";
      case COMPLETING_REBALANCE -> "CompletingRebalance";
      case STABLE -> "Stable";
    };
  }
}
