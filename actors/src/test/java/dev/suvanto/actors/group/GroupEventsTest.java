package dev.suvanto.actors.group;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.classic.ClassicEvent;
import dev.suvanto.actors.group.classic.ClassicMember;
import dev.suvanto.actors.group.classic.Identity;
import dev.suvanto.actors.partition.LogPosition;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.pekko.util.ByteString;
import org.junit.jupiter.api.Test;

/** Events as bytes, and the commits that a state made of them accepts. */
class GroupEventsTest {
  private static final String GROUP = "billing";
  private static final MemberId X = new MemberId(new NodeSession(1, 2), 3);
  private static final MemberId Y = new MemberId(new NodeSession(1, 2), 4);
  private static final UUID ORDERS = new UUID(4, 5);
  private static final PartitionId FIRST = new PartitionId(ORDERS, "orders", 0);

  private final GroupState state = new GroupState(new GroupEvent.Created(GROUP, 0), () -> 0);

  @Test
  void everyEventMatchesTheGoldenFile() throws IOException {
    var partitions =
        List.of(
            FIRST,
            new PartitionId(ORDERS, "orders", 7),
            new PartitionId(new UUID(6, 7), "refunds", 1));
    var positions = new LinkedHashMap<PartitionId, LogPosition>();
    partitions.forEach(id -> positions.put(id, new LogPosition(100L + id.index(), 3)));
    var bookmarks = Map.of(FIRST, new Bookmark(new LogPosition(100, 3), "m"));
    var transactor = new Transactor("tx", 5, (short) 6);
    var tasks = Set.of(new TaskId("j", 2));
    var client =
        new ClassicMember(
            new Identity("m", Optional.of("i")),
            "c",
            "h",
            1,
            2,
            "consumer",
            List.of(new ClassicMember.Offer("range", ByteString.fromString("s"))));
    List<GroupEvent> events =
        List.of(
            new GroupEvent.Created(GROUP, 8),
            new GroupEvent.Deleted(GROUP),
            new GroupEvent.Joined(GROUP, X, "Väinö", List.of("orders", "refunds")),
            new GroupEvent.Left(GROUP, X),
            new GroupEvent.Evicted(GROUP, new GroupStatus.Eviction("1-2-3", "x", 1_000, "hung")),
            new GroupEvent.Granted(GROUP, X, 9, partitions),
            new GroupEvent.Revoked(GROUP, partitions),
            new GroupEvent.Released(GROUP, partitions),
            new GroupEvent.Committed(GROUP, 10, positions),
            new GroupEvent.TopicDropped(GROUP, ORDERS),
            new GroupEvent.Bookmarked(GROUP, bookmarks),
            new GroupEvent.Staged(GROUP, transactor, bookmarks),
            new GroupEvent.Settled(GROUP, 5, (short) 6, true, 7),
            new GroupEvent.Unstaged(GROUP, transactor, List.of(FIRST)),
            new GroupEvent.Tasked(
                GROUP, X, new TaskSpec(List.of(new TaskSet("j", List.of("a", "b"), 1)), tasks)),
            new GroupEvent.StandingBy(GROUP, X, tasks),
            new GroupEvent.Forgotten(GROUP, List.of(FIRST)),
            new GroupEvent.Classic(GROUP, new ClassicEvent.Enrolled(client)),
            new GroupEvent.Classic(GROUP, new ClassicEvent.Withdrawn("m")),
            new GroupEvent.Classic(GROUP, new ClassicEvent.Unsettled()),
            new GroupEvent.Classic(GROUP, new ClassicEvent.Formed(3, "consumer", "range", "m")),
            new GroupEvent.Classic(
                GROUP, new ClassicEvent.Assigned(Map.of("m", ByteString.fromString("a")))));
    assertThat(events)
        .hasSize(
            GroupEvent.class.getPermittedSubclasses().length
                - 1
                + ClassicEvent.class.getPermittedSubclasses().length);

    try (var file = requireNonNull(getClass().getResourceAsStream("events-v1.hex"))) {
      var golden = new String(file.readAllBytes(), UTF_8).lines().toList();
      for (int i = 0; i < events.size(); i++) {
        var bytes = new ByteArrayOutputStream();
        GroupEventCodec.write(events.get(i), new DataOutputStream(bytes));
        assertThat(HexFormat.of().formatHex(bytes.toByteArray())).isEqualTo(golden.get(i));
        assertThat(read(golden.get(i))).isEqualTo(events.get(i));
      }
    }
  }

  @Test
  void aLaterVersionOrAnUnknownTypeIsRefused() {
    assertThatThrownBy(() -> read("02020000")).hasMessageContaining("format version 2");
    assertThatThrownBy(() -> read("01630000")).hasMessageContaining("unknown type 99");
  }

  @Test
  void aSummaryRebuildsTheState() {
    holdAndCommit();
    state.apply(new GroupEvent.Revoked(GROUP, List.of(FIRST)));
    state.apply(new GroupEvent.Evicted(GROUP, new GroupStatus.Eviction("1", "z", 1, "hung")));
    var summary = new ArrayList<GroupEvent>();
    state.summarize(summary);

    var rebuilt = new GroupState((GroupEvent.Created) summary.get(0), () -> 0);
    summary.stream().skip(1).forEach(rebuilt::apply);
    assertThat(rebuilt.assignmentOf(X)).isEqualTo(state.assignmentOf(X));
    assertThat(rebuilt.ownership().tenures()).isEqualTo(state.ownership().tenures());
    assertThat(rebuilt.ownership().epoch()).isEqualTo(2);
    assertThat(rebuilt.roster().members()).containsExactlyElementsOf(state.roster().members());
    assertThat(rebuilt.roster().evictions()).hasSize(1);
  }

  @Test
  void onlyTheHolderCommitsInTheEpochOfItsGrantAndInOrder() {
    holdAndCommit();
    assertThat(decide(Y, 2, 6, Map.of()).fenced()).containsExactly(FIRST);
    assertThat(decide(X, 1, 6, Map.of()).fenced()).containsExactly(FIRST);
    assertThat(decide(X, 2, 4, Map.of()).positions()).isEmpty();
    assertThat(decide(X, 2, 6, Map.of()).positions()).containsEntry(FIRST, LogPosition.at(5));
  }

  @Test
  void aRepeatedLastCommitIsAcceptedUnlessItsMemberWasEvicted() {
    holdAndCommit();
    state.apply(new GroupEvent.Released(GROUP, List.of(FIRST)));
    var repeat = decide(X, 2, 6, Map.of(FIRST, 2L));
    assertThat(repeat.fenced()).isEmpty();
    assertThat(repeat.positions()).isEmpty();

    state.apply(new GroupEvent.Left(GROUP, X));
    assertThat(decide(X, 2, 6, Map.of(FIRST, 2L)).fenced()).containsExactly(FIRST);
  }

  private void holdAndCommit() {
    state.apply(new GroupEvent.Joined(GROUP, X, "x", List.of("orders")));
    state.apply(new GroupEvent.Granted(GROUP, X, 2, List.of(FIRST)));
    state.apply(new GroupEvent.Committed(GROUP, 5, Map.of(FIRST, LogPosition.at(9))));
  }

  private Commits.Verdict decide(
      MemberId member, long epoch, long sequence, Map<PartitionId, Long> releases) {
    var marks = Map.of(FIRST, new GroupCommand.Mark(epoch, LogPosition.at(5)));
    return Commits.decide(state, new GroupCommand.Commit(GROUP, member, sequence, marks, releases));
  }

  private static GroupEvent read(String hex) throws IOException {
    return GroupEventCodec.read(
        new DataInputStream(new ByteArrayInputStream(HexFormat.of().parseHex(hex))));
  }
}
