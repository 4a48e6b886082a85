package dev.suvanto.kafka.group;

import static dev.suvanto.access.Operation.DELETE;
import static dev.suvanto.access.Operation.DESCRIBE;
import static dev.suvanto.access.Operation.READ;
import static dev.suvanto.access.Operation.WRITE;

import dev.suvanto.access.Resource;
import dev.suvanto.actors.node.Node;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.Need;
import dev.suvanto.kafka.cluster.Brokers;
import java.util.List;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetDeleteRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.protocol.ApiKeys;

/** The rows of the calls about groups. Any node serves them, by passing them to the coordinator. */
public final class GroupCalls {
  private final MemberCalls members;
  private final CommitCalls commits;
  private final OffsetFetchCall fetch;
  private final GroupAdminCalls admin;
  private final FindCoordinatorCall find;

  public GroupCalls(Node node, Brokers brokers) {
    var classic = node.groups().classic();
    members = new MemberCalls(classic);
    commits = new CommitCalls(classic, brokers);
    fetch = new OffsetFetchCall(node);
    admin = new GroupAdminCalls(node.groups(), brokers);
    find = new FindCoordinatorCall(classic, brokers);
  }

  public List<Call<?>> rows() {
    return List.of(
        Call.of(
            ApiKeys.FIND_COORDINATOR,
            FindCoordinatorRequestData.class,
            0,
            4,
            find::find,
            Need.eachGroup(DESCRIBE),
            Need.each(DESCRIBE, Resource.Kind.TRANSACTIONAL_ID)),
        Call.of(
            ApiKeys.JOIN_GROUP,
            JoinGroupRequestData.class,
            0,
            9,
            members::join,
            Need.group(READ, JoinGroupRequestData::groupId)),
        Call.of(
            ApiKeys.SYNC_GROUP,
            SyncGroupRequestData.class,
            0,
            5,
            members::sync,
            Need.group(READ, SyncGroupRequestData::groupId)),
        Call.of(
            ApiKeys.HEARTBEAT,
            HeartbeatRequestData.class,
            0,
            4,
            members::heartbeat,
            Need.group(READ, HeartbeatRequestData::groupId)),
        Call.of(
            ApiKeys.LEAVE_GROUP,
            LeaveGroupRequestData.class,
            0,
            5,
            members::leave,
            Need.group(READ, LeaveGroupRequestData::groupId)),
        Call.of(
            ApiKeys.OFFSET_COMMIT,
            OffsetCommitRequestData.class,
            2,
            9,
            commits::commit,
            Need.group(READ, OffsetCommitRequestData::groupId),
            Need.eachTopic(READ)),
        Call.of(
            ApiKeys.TXN_OFFSET_COMMIT,
            TxnOffsetCommitRequestData.class,
            0,
            3,
            commits::stage,
            Need.transactionalId(WRITE, TxnOffsetCommitRequestData::transactionalId),
            Need.group(READ, TxnOffsetCommitRequestData::groupId),
            Need.eachTopic(READ)),
        Call.of(
            ApiKeys.OFFSET_FETCH,
            OffsetFetchRequestData.class,
            1,
            9,
            fetch::fetch,
            Need.eachGroup(DESCRIBE),
            Need.eachTopic(DESCRIBE)),
        Call.of(
            ApiKeys.OFFSET_DELETE,
            OffsetDeleteRequestData.class,
            0,
            0,
            admin::deleteOffsets,
            Need.group(DELETE, OffsetDeleteRequestData::groupId),
            Need.eachTopic(READ)),
        Call.of(
            ApiKeys.DESCRIBE_GROUPS,
            DescribeGroupsRequestData.class,
            0,
            5,
            admin::describe,
            Need.eachGroup(DESCRIBE)),
        Call.of(
            ApiKeys.LIST_GROUPS,
            ListGroupsRequestData.class,
            0,
            5,
            admin::list,
            Need.eachOrCluster(DESCRIBE, Resource.Kind.GROUP)),
        Call.of(
            ApiKeys.DELETE_GROUPS,
            DeleteGroupsRequestData.class,
            0,
            2,
            admin::delete,
            Need.eachGroup(DELETE)));
  }
}
