package dev.suvanto.actors.group;

import dev.suvanto.actors.group.classic.ClassicWire;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.routing.Fields;
import java.time.Duration;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/** How petitions pass between nodes. */
final class PetitionWire implements Wire<Petition> {
  @Override
  public void write(Encoder out, Petition petition) {
    out.text(petition instanceof Petition.OfGroup ofGroup ? ofGroup.group() : "");
    if (petition instanceof Petition.Attend attend) {
      var spec = attend.spec();
      GroupFields.member(out.int8(0), attend.member());
      out.text(spec.name()).list(spec.topics(), Encoder::text);
      out.int64(TimeUnit.NANOSECONDS.convert(spec.deadline()));
      out.optional(spec.tasks(), GroupFields::taskSpec);
    } else if (petition instanceof Petition.Heartbeat beat) {
      GroupFields.member(out.int8(1), beat.member());
      GroupFields.byPartition(out.int64(beat.sentMs()), beat.activities(), GroupFields::activity);
    } else if (petition instanceof Petition.Submit submit) {
      write(out, submit.command());
    } else if (petition instanceof Petition.Reset reset) {
      GroupFields.byPartition(out.int8(4), reset.positions(), Fields::position);
    } else if (petition instanceof Petition.Stage stage) {
      out.int8(8).optional(stage.claim().member(), GroupFields::member);
      GroupFields.byPartition(out, stage.claim().epochs(), Encoder::int64);
      GroupFields.transactor(out, stage.transactor());
      GroupFields.byPartition(out, stage.positions(), Fields::position);
    } else if (petition instanceof Petition.Settle settle) {
      GroupFields.settled(out.int8(9), settle.verdict());
    } else if (petition instanceof Petition.ReadPositions) {
      out.int8(10);
    } else if (petition instanceof Petition.Locate) {
      out.int8(11);
    } else if (petition instanceof Petition.Classic classic) {
      ClassicWire.call(out.int8(12), classic.call());
    } else if (petition instanceof Petition.ClassicCommit commit) {
      ClassicWire.identity(out.int8(13), commit.identity());
      out.int32(commit.generation()).optional(commit.transactor(), GroupFields::transactor);
      GroupFields.byPartition(out, commit.bookmarks(), GroupFields::bookmark);
    } else if (petition instanceof Petition.Forget forget) {
      out.int8(14).list(forget.partitions(), Fields::partition);
    } else if (petition instanceof Petition.Describe) {
      out.int8(5);
    } else {
      out.int8(petition instanceof Petition.Delete ? 6 : 7);
    }
  }

  private static void write(Encoder out, GroupCommand.ByMember command) {
    if (command instanceof GroupCommand.Commit commit) {
      GroupFields.member(out.int8(2), commit.member());
      GroupFields.byPartition(
          out.int64(commit.sequence()),
          commit.marks(),
          (to, mark) -> Fields.position(to.int64(mark.epoch()), mark.position()));
      GroupFields.byPartition(out, commit.releases(), Encoder::int64);
    } else {
      GroupFields.member(out.int8(3), command.member());
      out.optional(((GroupCommand.Leave) command).why(), Encoder::text);
    }
  }

  @Override
  public Petition read(Decoder in) {
    var group = in.text();
    int type = in.int8();
    return switch (type) {
      case 0 -> new Petition.Attend(group, GroupFields.member(in), spec(in));
      case 1 ->
          new Petition.Heartbeat(
              group,
              GroupFields.member(in),
              in.int64(),
              GroupFields.byPartition(in, GroupFields::activity));
      case 2 -> new Petition.Submit(commit(group, in));
      case 3 ->
          new Petition.Submit(
              new GroupCommand.Leave(group, GroupFields.member(in), in.optional(Decoder::text)));
      case 4 -> new Petition.Reset(group, GroupFields.byPartition(in, Fields::position));
      case 5 -> new Petition.Describe(group);
      case 6 -> new Petition.Delete(group);
      case 7 -> new Petition.ListGroups();
      case 8 ->
          new Petition.Stage(
              new Tenures(
                  group,
                  in.optional(GroupFields::member),
                  GroupFields.byPartition(in, Decoder::int64)),
              GroupFields.transactor(in),
              GroupFields.byPartition(in, Fields::position));
      case 9 -> new Petition.Settle(GroupFields.settled(group, in));
      case 10 -> new Petition.ReadPositions(group);
      case 11 -> new Petition.Locate(group);
      case 12 -> new Petition.Classic(group, ClassicWire.call(in));
      case 13 ->
          new Petition.ClassicCommit(
              group,
              ClassicWire.identity(in),
              in.int32(),
              in.optional(GroupFields::transactor),
              GroupFields.byPartition(in, GroupFields::bookmark));
      case 14 -> new Petition.Forget(group, in.list(Fields::partition));
      default -> throw Fields.unknown("petition", type);
    };
  }

  private static MemberSpec spec(Decoder in) {
    return new MemberSpec(
        in.text(),
        new TreeSet<>(in.list(Decoder::text)),
        Duration.ofNanos(in.int64()),
        in.optional(GroupFields::taskSpec));
  }

  private static GroupCommand.Commit commit(String group, Decoder in) {
    return new GroupCommand.Commit(
        group,
        GroupFields.member(in),
        in.int64(),
        GroupFields.byPartition(
            in, from -> new GroupCommand.Mark(from.int64(), Fields.position(from))),
        GroupFields.byPartition(in, Decoder::int64));
  }
}
