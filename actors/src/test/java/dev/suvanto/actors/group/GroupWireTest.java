package dev.suvanto.actors.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.PartitionActivity.Kind;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.ClassicCall;
import dev.suvanto.actors.group.classic.ClassicError;
import dev.suvanto.actors.group.classic.ClassicMember;
import dev.suvanto.actors.group.classic.Identity;
import dev.suvanto.actors.group.classic.Phase;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.partition.LogPosition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.apache.pekko.util.ByteString;
import org.junit.jupiter.api.Test;

class GroupWireTest {
  private static final PartitionId FIRST = new PartitionId(new UUID(1, 2), "orders", 0);
  private static final PartitionId SECOND = new PartitionId(new UUID(3, 4), "refunds", 7);
  private static final MemberId MEMBER = new MemberId(new NodeSession(3, 5), 8);
  private static final TaskId TASK = new TaskId("joins", 3);
  private static final Identity WHO = new Identity("m", Optional.of("i"));
  private static final ByteString BYTES = ByteString.fromString("bytes");
  private static final List<ClassicAnswer.Seat> SEATS =
      List.of(new ClassicAnswer.Seat(WHO, "client", "host", BYTES, BYTES.drop(1)));
  private static final LogPosition POSITION = new LogPosition(120, 6);

  @Test
  void everyPetitionArrivesAsItWasSent() {
    var spec = new MemberSpec("mäiler", Set.of("orders", "refunds"), Duration.ofNanos(1_500));
    var marks = Map.of(FIRST, new GroupCommand.Mark(4, POSITION));
    List<Petition> petitions =
        List.of(
            new Petition.Attend("billing", MEMBER, spec),
            new Petition.Heartbeat(
                "billing",
                MEMBER,
                77,
                Map.of(
                    FIRST,
                    new PartitionActivity(Kind.HANDLER, 9, 10),
                    SECOND,
                    new PartitionActivity(Kind.PAUSED, -1, 3))),
            new Petition.Submit(
                new GroupCommand.Commit("billing", MEMBER, 11, marks, Map.of(SECOND, 2L))),
            new Petition.Submit(new GroupCommand.Leave("billing", MEMBER, Optional.of("it hung"))),
            new Petition.Describe("billing"),
            new Petition.Reset("billing", Map.of(FIRST, POSITION, SECOND, LogPosition.OLDEST)),
            new Petition.Delete("billing"),
            new Petition.Classic(
                "billing",
                new ClassicCall.Join(
                    new ClassicMember(
                        WHO,
                        "client",
                        "host",
                        1,
                        2,
                        "consumer",
                        List.of(new ClassicMember.Offer("range", BYTES))),
                    true,
                    false)),
            new Petition.Classic(
                "billing",
                new ClassicCall.Sync(
                    WHO, 3, Optional.of("consumer"), Optional.empty(), Map.of("m", BYTES))),
            new Petition.Classic("billing", new ClassicCall.Heartbeat(WHO, 3)),
            new Petition.Classic("billing", new ClassicCall.Leave(List.of(WHO, Identity.NONE))),
            new Petition.Classic("billing", new ClassicCall.Describe()),
            new Petition.ClassicCommit(
                "billing",
                WHO,
                3,
                Optional.of(new Transactor("tx", 5, (short) 6)),
                Map.of(FIRST, new Bookmark(POSITION, "note"))),
            new Petition.Forget("billing", List.of(FIRST)),
            new Petition.Attend(
                "billing",
                MEMBER,
                new MemberSpec(
                    "job",
                    new TaskSpec(List.of(new TaskSet("joins", List.of("b", "a"), 2)), Set.of(TASK)),
                    Duration.ofSeconds(1))),
            new Petition.Stage(
                new Tenures("billing", Optional.of(MEMBER), Map.of(FIRST, 4L)),
                new Transactor("tx", 5, (short) 6),
                Map.of(FIRST, POSITION)),
            new Petition.Settle(new GroupEvent.Settled("billing", 5, (short) 6, true, 7)),
            new Petition.ReadPositions("billing"),
            new Petition.Locate("billing"),
            new Petition.ListGroups());
    assertThat(petitions.stream().map(each -> trip(new PetitionWire(), each))).isEqualTo(petitions);
  }

  @Test
  void everyWordArrivesAsItWasSent() {
    var view =
        new GroupView(
            "billing",
            List.of(new GroupStatus.Member("3-5-8", "mailer", List.of("orders"), List.of(FIRST))),
            List.of(
                new GroupView.Row(
                    FIRST,
                    Optional.of(POSITION),
                    Optional.of(new GroupView.Holder("3-5-8", "mailer", true, Optional.of(MEMBER))),
                    Optional.empty(),
                    OptionalLong.of(12),
                    13),
                new GroupView.Row(
                    SECOND,
                    Optional.empty(),
                    Optional.empty(),
                    Optional.of("importer"),
                    OptionalLong.empty(),
                    14)),
            List.of(new GroupStatus.Eviction("1-1-1", "old", 99, "it hung")));
    List<Word> words =
        List.of(
            new Word.Welcome(),
            new Word.Alive(77),
            new Word.Assigned(
                Map.of(FIRST, new Notice.Grant(4, true, Optional.of(POSITION))), Set.of(TASK)),
            new Word.Stored(11, Set.of(SECOND)),
            new Word.Gone(),
            new Word.Described(
                view,
                List.of(
                    new PartitionActivity(Kind.STOPPED, 5, 7, "bad"),
                    PartitionActivity.IDLE.uncommittedSince(OptionalLong.of(8))),
                List.of("slow")),
            new Word.Listed(List.of(new ClassicGroups.Listing("a", "consumer", Phase.STABLE))),
            new Word.Forgot(new ClassicGroups.Forgetting(ClassicError.NONE, Set.of("orders"))),
            new Word.Classic(new ClassicAnswer.Verdict(ClassicError.ILLEGAL_GENERATION)),
            new Word.Classic(new ClassicAnswer.Named("m")),
            new Word.Classic(
                new ClassicAnswer.Joined(3, "consumer", "range", "l", "m", true, SEATS)),
            new Word.Classic(new ClassicAnswer.Synced("consumer", "range", BYTES)),
            new Word.Classic(
                new ClassicAnswer.Left(List.of(ClassicError.NONE, ClassicError.UNKNOWN_MEMBER_ID))),
            new Word.Classic(new ClassicAnswer.Described(Phase.STABLE, "consumer", "range", SEATS)),
            new Word.Reached(
                new Positions(Map.of(FIRST, new Bookmark(POSITION, "nöte")), Set.of(SECOND))),
            new Word.Located(
                Map.of(
                    TASK,
                    new Placement(
                        Optional.of(new Placement.Host(1, "a")),
                        List.of(new Placement.Host(2, "b"))))),
            new Word.Done());
    assertThat(words.stream().map(each -> trip(new WordWire(), each))).isEqualTo(words);

    var refused = new Word.Refused(Word.Step.COMMIT, new Fault(Fault.Kind.DISK_FULL, "No room."));
    assertThat(trip(new WordWire(), refused)).usingRecursiveComparison().isEqualTo(refused);
  }

  private static <M> M trip(Wire<M> wire, M message) {
    var out = new Encoder();
    wire.write(out, message);
    return wire.read(Decoder.of(out));
  }
}
