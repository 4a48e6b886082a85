package dev.suvanto.kafka.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.kafka.Served;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DeleteGroupsResponseData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData.JoinGroupRequestProtocol;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestTopic;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetDeleteRequestData;
import org.apache.kafka.common.message.OffsetDeleteResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopic;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopics;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData.SyncGroupRequestAssignment;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestPartition;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestTopic;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every version of each group call, as older clients send them. */
class GroupVersionsTest {
  private static final Served SERVED = new Served();
  private static final byte[] BYTES = {1, 2, 3};

  private Socket socket;
  private int wanted;

  @BeforeAll
  static void create() {
    SERVED.create("orders", 1);
  }

  @AfterAll
  static void close() throws IOException {
    SERVED.close();
  }

  @BeforeEach
  void connect() throws IOException {
    socket =
        new Socket(
            InetAddress.getLoopbackAddress(),
            Integer.parseInt(SERVED.address().replaceAll(".*:", "")));
  }

  @AfterEach
  void disconnect() throws IOException {
    socket.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
  void aMemberLivesItsWholeLifeInVersion(int version) throws IOException {
    wanted = version;
    var group = "workers-" + version;
    var find =
        version < 4
            ? new FindCoordinatorRequestData().setKey(group)
            : new FindCoordinatorRequestData().setCoordinatorKeys(List.of(group));
    var found = (FindCoordinatorResponseData) ask(find, 4);
    assertThat(version < 4 ? found.port() : found.coordinators().get(0).port())
        .isEqualTo(socket.getPort());
    assertThat(commit(group, "nobody", 1, 0))
        .isEqualTo(version < 9 ? Errors.ILLEGAL_GENERATION : Errors.GROUP_ID_NOT_FOUND);

    assertThat(join(group, "nobody").errorCode()).isEqualTo(Errors.UNKNOWN_MEMBER_ID.code());
    var joined = join(group, "");
    if (version >= 4) {
      assertThat(joined.errorCode()).isEqualTo(Errors.MEMBER_ID_REQUIRED.code());
      joined = join(group, joined.memberId());
    }
    var id = joined.memberId();
    assertThat(joined.leader()).isEqualTo(id).startsWith("old-client-");
    assertThat(joined.members().get(0).metadata()).isEqualTo(BYTES);

    var sync =
        new SyncGroupRequestData()
            .setGroupId(group)
            .setMemberId(id)
            .setGenerationId(1)
            .setProtocolType("connect")
            .setProtocolName("default");
    sync.assignments().add(new SyncGroupRequestAssignment().setMemberId(id).setAssignment(BYTES));
    assertThat(((SyncGroupResponseData) ask(sync, 5)).assignment()).isEqualTo(BYTES);
    var beat = new HeartbeatRequestData().setGroupId(group).setMemberId(id).setGenerationId(1);
    assertThat(((HeartbeatResponseData) ask(beat, 4)).errorCode()).isZero();

    assertThat(commit(group, id, 1, 0)).isEqualTo(Errors.NONE);
    assertThat(commit(group, id, 1, 1)).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
    assertThat(fetch(group)).containsExactly(5L, -1L);

    var described =
        (DescribeGroupsResponseData)
            ask(new DescribeGroupsRequestData().setGroups(List.of(group, "missing", "")), 5);
    assertThat(described.groups())
        .extracting(each -> each.groupState() + each.errorCode())
        .containsExactly("Stable0", "Dead0", "" + Errors.INVALID_GROUP_ID.code());
    assertThat(((ListGroupsResponseData) ask(new ListGroupsRequestData(), 5)).groups())
        .anyMatch(each -> each.groupId().equals(group) && each.protocolType().equals("connect"));
    assertThat(
            ((OffsetDeleteResponseData) ask(new OffsetDeleteRequestData().setGroupId(group), 0))
                .errorCode())
        .isEqualTo(Errors.NON_EMPTY_GROUP.code());

    assertThat(leave(group, id)).isEqualTo(Errors.NONE);
    assertThat(leave(group, id)).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
    assertThat(stageWithoutATransaction(group)).isEqualTo(Errors.INVALID_PRODUCER_EPOCH);
    var deleted =
        (DeleteGroupsResponseData)
            ask(new DeleteGroupsRequestData().setGroupsNames(List.of(group)), 2);
    assertThat(deleted.results().find(group).errorCode()).isZero();
    assertThat(fetch(group)).containsExactly(-1L, -1L);
  }

  @Test
  void theOldestFetchPutsAGroupsErrorOnEachPartition() throws IOException {
    var reply = (OffsetFetchResponseData) ask(unbatchedFetch(""), 1);
    assertThat(reply.topics().get(0).partitions())
        .hasSize(2)
        .allMatch(row -> row.errorCode() == Errors.INVALID_GROUP_ID.code());
  }

  private JoinGroupResponseData join(String group, String id) throws IOException {
    var join =
        new JoinGroupRequestData()
            .setGroupId(group)
            .setMemberId(id)
            .setSessionTimeoutMs(60_000)
            .setRebalanceTimeoutMs(60_000)
            .setProtocolType("connect");
    join.protocols().add(new JoinGroupRequestProtocol().setName("default").setMetadata(BYTES));
    return (JoinGroupResponseData) ask(join, 9);
  }

  private Errors leave(String group, String id) throws IOException {
    var leave = new LeaveGroupRequestData().setGroupId(group);
    var reply =
        (LeaveGroupResponseData)
            ask(
                wanted < 3
                    ? leave.setMemberId(id)
                    : leave.setMembers(List.of(new MemberIdentity().setMemberId(id))),
                5);
    return Errors.forCode(wanted < 3 ? reply.errorCode() : reply.members().get(0).errorCode());
  }

  private Errors commit(String group, String id, int generation, int index) throws IOException {
    var row =
        new OffsetCommitRequestPartition()
            .setPartitionIndex(index)
            .setCommittedOffset(5)
            .setCommittedMetadata(null);
    var commit =
        new OffsetCommitRequestData()
            .setGroupId(group)
            .setMemberId(id)
            .setGenerationIdOrMemberEpoch(generation);
    commit
        .topics()
        .add(new OffsetCommitRequestTopic().setName("orders").setPartitions(List.of(row)));
    return Errors.forCode(
        ((OffsetCommitResponseData) ask(commit, 9))
            .topics()
            .get(0)
            .partitions()
            .get(0)
            .errorCode());
  }

  private Errors stageWithoutATransaction(String group) throws IOException {
    var commit = new TxnOffsetCommitRequestData().setGroupId(group).setTransactionalId("none");
    commit
        .topics()
        .add(
            new TxnOffsetCommitRequestTopic()
                .setName("orders")
                .setPartitions(List.of(new TxnOffsetCommitRequestPartition())));
    return Errors.forCode(
        ((TxnOffsetCommitResponseData) ask(commit, 3))
            .topics()
            .get(0)
            .partitions()
            .get(0)
            .errorCode());
  }

  private List<Long> fetch(String group) throws IOException {
    if (wanted < 8) {
      var reply = (OffsetFetchResponseData) ask(unbatchedFetch(group), 9);
      return reply.topics().get(0).partitions().stream().map(row -> row.committedOffset()).toList();
    }
    var topic = new OffsetFetchRequestTopics().setName("orders").setPartitionIndexes(List.of(0, 1));
    var fetch =
        new OffsetFetchRequestData()
            .setGroups(
                List.of(new OffsetFetchRequestGroup().setGroupId(group).setTopics(List.of(topic))));
    var reply = (OffsetFetchResponseData) ask(fetch, 9);
    return reply.groups().get(0).topics().get(0).partitions().stream()
        .map(row -> row.committedOffset())
        .toList();
  }

  private static OffsetFetchRequestData unbatchedFetch(String group) {
    var topic = new OffsetFetchRequestTopic().setName("orders").setPartitionIndexes(List.of(0, 1));
    return new OffsetFetchRequestData().setGroupId(group).setTopics(List.of(topic));
  }

  /** In the version that is nearest to the wanted one. */
  private ApiMessage ask(ApiMessage body, int newest) throws IOException {
    var key = ApiKeys.forId(body.apiKey());
    short version = (short) Math.max(key.oldestVersion(), Math.min(wanted, newest));
    var header = new RequestHeader(key, version, "old-client", 1);
    var bytes = RequestUtils.serialize(header.data(), header.headerVersion(), body, version);
    var frame =
        ByteBuffer.allocate(Integer.BYTES + bytes.remaining()).putInt(bytes.remaining()).put(bytes);
    socket.getOutputStream().write(frame.array());
    var in = new DataInputStream(socket.getInputStream());
    return AbstractResponse.parseResponse(ByteBuffer.wrap(in.readNBytes(in.readInt())), header)
        .data();
  }
}
