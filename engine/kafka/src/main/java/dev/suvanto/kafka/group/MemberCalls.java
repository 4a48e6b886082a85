package dev.suvanto.kafka.group;

import dev.suvanto.actors.group.ClassicGroups;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.ClassicCall;
import dev.suvanto.actors.group.classic.ClassicMember;
import dev.suvanto.actors.group.classic.Identity;
import dev.suvanto.kafka.call.Request;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;

/** JoinGroup, SyncGroup, Heartbeat and LeaveGroup. */
record MemberCalls(ClassicGroups groups) {
  private static final int FIRST_JOIN_WITH_REBALANCE_TIMEOUT = 1;
  private static final int FIRST_JOIN_THAT_ASKS_FOR_ID = 4;
  private static final int FIRST_JOIN_WITH_NULL_PROTOCOL = 7;
  private static final int FIRST_JOIN_THAT_SKIPS_ASSIGNMENT = 9;
  private static final int FIRST_BATCHED_LEAVE = 3;

  static Identity identity(String memberId, @Nullable String instanceId) {
    return new Identity(memberId, Optional.ofNullable(instanceId));
  }

  CompletionStage<JoinGroupResponseData> join(Request<JoinGroupRequestData> request) {
    var body = request.body();
    short version = request.version();
    var member =
        new ClassicMember(
            identity(body.memberId(), body.groupInstanceId()),
            request.clientId(),
            "/" + request.session().client().getAddress().getHostAddress(),
            body.sessionTimeoutMs(),
            version < FIRST_JOIN_WITH_REBALANCE_TIMEOUT
                ? body.sessionTimeoutMs()
                : body.rebalanceTimeoutMs(),
            body.protocolType(),
            body.protocols().stream()
                .map(
                    each ->
                        new ClassicMember.Offer(
                            each.name(), ByteString.fromArrayUnsafe(each.metadata())))
                .toList());
    var join =
        new ClassicCall.Join(
            member,
            version >= FIRST_JOIN_THAT_ASKS_FOR_ID,
            version >= FIRST_JOIN_THAT_SKIPS_ASSIGNMENT);
    return groups
        .call(body.groupId(), join)
        .handle(
            (answer, failure) -> {
              if (answer instanceof ClassicAnswer.Joined joined) {
                return joined(joined);
              }
              var reply =
                  new JoinGroupResponseData()
                      .setProtocolName(version < FIRST_JOIN_WITH_NULL_PROTOCOL ? "" : null);
              return answer instanceof ClassicAnswer.Named named
                  ? reply
                      .setMemberId(named.memberId())
                      .setErrorCode(Errors.MEMBER_ID_REQUIRED.code())
                  : reply
                      .setMemberId(body.memberId())
                      .setErrorCode(GroupErrors.code(answer, failure));
            });
  }

  CompletionStage<SyncGroupResponseData> sync(Request<SyncGroupRequestData> request) {
    var body = request.body();
    var assignments = new LinkedHashMap<String, ByteString>();
    body.assignments()
        .forEach(
            each ->
                assignments.put(each.memberId(), ByteString.fromArrayUnsafe(each.assignment())));
    var sync =
        new ClassicCall.Sync(
            identity(body.memberId(), body.groupInstanceId()),
            body.generationId(),
            Optional.ofNullable(body.protocolType()),
            Optional.ofNullable(body.protocolName()),
            assignments);
    return groups
        .call(body.groupId(), sync)
        .handle(
            (answer, failure) ->
                answer instanceof ClassicAnswer.Synced synced
                    ? new SyncGroupResponseData()
                        .setProtocolType(synced.protocolType())
                        .setProtocolName(synced.protocol())
                        .setAssignment(synced.assignment().toArrayUnsafe())
                    : new SyncGroupResponseData().setErrorCode(GroupErrors.code(answer, failure)));
  }

  CompletionStage<HeartbeatResponseData> heartbeat(Request<HeartbeatRequestData> request) {
    var body = request.body();
    return groups
        .call(
            body.groupId(),
            new ClassicCall.Heartbeat(
                identity(body.memberId(), body.groupInstanceId()), body.generationId()))
        .handle(
            (answer, failure) ->
                new HeartbeatResponseData().setErrorCode(GroupErrors.code(answer, failure)));
  }

  CompletionStage<LeaveGroupResponseData> leave(Request<LeaveGroupRequestData> request) {
    var body = request.body();
    boolean batched = request.version() >= FIRST_BATCHED_LEAVE;
    var leaving =
        batched
            ? body.members().stream()
                .map(each -> identity(each.memberId(), each.groupInstanceId()))
                .toList()
            : List.of(identity(body.memberId(), null));
    return groups
        .call(body.groupId(), new ClassicCall.Leave(leaving))
        .handle(
            (answer, failure) -> {
              var reply = new LeaveGroupResponseData();
              if (!(answer instanceof ClassicAnswer.Left left)) {
                return reply.setErrorCode(GroupErrors.code(answer, failure));
              } else if (!batched) {
                return reply.setErrorCode(GroupErrors.of(left.errors().get(0)).code());
              }
              for (int i = 0; i < leaving.size(); i++) {
                reply
                    .members()
                    .add(
                        new LeaveGroupResponseData.MemberResponse()
                            .setMemberId(leaving.get(i).memberId())
                            .setGroupInstanceId(leaving.get(i).instanceId().orElse(null))
                            .setErrorCode(GroupErrors.of(left.errors().get(i)).code()));
              }
              return reply;
            });
  }

  private static JoinGroupResponseData joined(ClassicAnswer.Joined joined) {
    var reply =
        new JoinGroupResponseData()
            .setGenerationId(joined.generation())
            .setProtocolType(joined.protocolType())
            .setProtocolName(joined.protocol())
            .setLeader(joined.leader())
            .setMemberId(joined.memberId())
            .setSkipAssignment(joined.skipAssignment());
    for (var seat : joined.members()) {
      reply
          .members()
          .add(
              new JoinGroupResponseData.JoinGroupResponseMember()
                  .setMemberId(seat.identity().memberId())
                  .setGroupInstanceId(seat.identity().instanceId().orElse(null))
                  .setMetadata(seat.metadata().toArrayUnsafe()));
    }
    return reply;
  }
}
