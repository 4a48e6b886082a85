package dev.suvanto.actors.group;

import dev.suvanto.actors.group.classic.ClassicError;
import dev.suvanto.actors.group.classic.ClassicWire;
import dev.suvanto.actors.group.classic.Phase;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.routing.Fields;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;

/** How a desk's words pass between nodes. */
final class WordWire implements Wire<Word> {
  @Override
  public void write(Encoder out, Word word) {
    if (word instanceof Word.Alive alive) {
      out.int8(0).int64(alive.sentMs());
    } else if (word instanceof Word.Assigned assigned) {
      GroupFields.byPartition(out.int8(1), assigned.grants(), WordWire::grant);
      out.list(assigned.standbys(), GroupFields::task);
    } else if (word instanceof Word.Stored stored) {
      out.int8(2).int64(stored.sequence()).list(stored.fenced(), Fields::partition);
    } else if (word instanceof Word.Refused refused) {
      out.int8(3).constant(refused.step()).fault(refused.fault());
    } else if (word instanceof Word.Described described) {
      var view = described.view();
      out.int8(4)
          .text(view.name())
          .list(view.members(), WordWire::member)
          .list(view.rows(), WordWire::row)
          .list(view.evictions(), WordWire::eviction)
          .list(described.activities(), GroupFields::activity)
          .list(described.awaited(), Encoder::text);
    } else if (word instanceof Word.Listed listed) {
      out.int8(5)
          .list(
              listed.groups(),
              (to, each) -> to.text(each.group()).text(each.protocolType()).constant(each.phase()));
    } else if (word instanceof Word.Reached reached) {
      GroupFields.byPartition(out.int8(9), reached.positions().committed(), GroupFields::bookmark);
      out.list(reached.positions().undecided(), Fields::partition);
    } else if (word instanceof Word.Located located) {
      out.int8(10).list(located.placements().entrySet(), WordWire::placement);
    } else if (word instanceof Word.Classic classic) {
      ClassicWire.answer(out.int8(11), classic.answer());
    } else if (word instanceof Word.Forgot forgot) {
      out.int8(12)
          .constant(forgot.forgetting().error())
          .list(forgot.forgetting().inUse(), Encoder::text);
    } else if (word instanceof Word.Welcome) {
      out.int8(6);
    } else {
      out.int8(word instanceof Word.Gone ? 7 : 8);
    }
  }

  @Override
  public Word read(Decoder in) {
    int type = in.int8();
    return switch (type) {
      case 0 -> new Word.Alive(in.int64());
      case 1 ->
          new Word.Assigned(GroupFields.byPartition(in, WordWire::grant), GroupFields.tasks(in));
      case 2 -> new Word.Stored(in.int64(), new LinkedHashSet<>(in.list(Fields::partition)));
      case 3 -> new Word.Refused(in.constant(Word.Step.class), in.fault());
      case 4 ->
          new Word.Described(
              new GroupView(
                  in.text(),
                  in.list(WordWire::member),
                  in.list(WordWire::row),
                  in.list(WordWire::eviction)),
              in.list(GroupFields::activity),
              in.list(Decoder::text));
      case 5 ->
          new Word.Listed(
              in.list(
                  from ->
                      new ClassicGroups.Listing(
                          from.text(), from.text(), from.constant(Phase.class))));
      case 6 -> new Word.Welcome();
      case 7 -> new Word.Gone();
      case 8 -> new Word.Done();
      case 9 ->
          new Word.Reached(
              new Positions(
                  GroupFields.byPartition(in, GroupFields::bookmark),
                  new LinkedHashSet<>(in.list(Fields::partition))));
      case 10 -> new Word.Located(placements(in));
      case 11 -> new Word.Classic(ClassicWire.answer(in));
      case 12 ->
          new Word.Forgot(
              new ClassicGroups.Forgetting(
                  in.constant(ClassicError.class), new LinkedHashSet<>(in.list(Decoder::text))));
      default -> throw Fields.unknown("word", type);
    };
  }

  private static void placement(Encoder out, Map.Entry<TaskId, Placement> placed) {
    GroupFields.task(out, placed.getKey());
    out.optional(placed.getValue().owner(), WordWire::host)
        .list(placed.getValue().standbys(), WordWire::host);
  }

  private static Map<TaskId, Placement> placements(Decoder in) {
    var placements = new LinkedHashMap<TaskId, Placement>();
    for (int left = in.count(); left > 0; left--) {
      placements.put(
          GroupFields.task(in),
          new Placement(in.optional(WordWire::host), in.list(WordWire::host)));
    }
    return placements;
  }

  private static void host(Encoder out, Placement.Host host) {
    out.int32(host.nodeId()).text(host.memberName());
  }

  private static Placement.Host host(Decoder in) {
    return new Placement.Host(in.int32(), in.text());
  }

  private static void grant(Encoder out, Notice.Grant grant) {
    out.int64(grant.epoch()).flag(grant.revoking()).optional(grant.committed(), Fields::position);
  }

  private static Notice.Grant grant(Decoder in) {
    return new Notice.Grant(in.int64(), in.flag(), in.optional(Fields::position));
  }

  private static void member(Encoder out, GroupStatus.Member member) {
    out.text(member.id())
        .text(member.name())
        .list(member.topics(), Encoder::text)
        .list(member.partitions(), Fields::partition);
  }

  private static GroupStatus.Member member(Decoder in) {
    return new GroupStatus.Member(
        in.text(), in.text(), in.list(Decoder::text), in.list(Fields::partition));
  }

  private static void row(Encoder out, GroupView.Row row) {
    Fields.partition(out, row.partition());
    out.optional(row.committed(), Fields::position)
        .optional(row.holder(), WordWire::holder)
        .optional(row.stagedBy(), Encoder::text);
    GroupFields.time(out, row.lastProgressMs());
    out.int64(row.standingSinceMs());
  }

  private static GroupView.Row row(Decoder in) {
    return new GroupView.Row(
        Fields.partition(in),
        in.optional(Fields::position),
        in.optional(WordWire::holder),
        in.optional(Decoder::text),
        GroupFields.time(in),
        in.int64());
  }

  private static void holder(Encoder out, GroupView.Holder holder) {
    out.text(holder.id())
        .text(holder.name())
        .flag(holder.revoking())
        .optional(holder.stay(), GroupFields::member);
  }

  private static GroupView.Holder holder(Decoder in) {
    return new GroupView.Holder(in.text(), in.text(), in.flag(), in.optional(GroupFields::member));
  }

  private static void eviction(Encoder out, GroupStatus.Eviction eviction) {
    out.text(eviction.memberId())
        .text(eviction.memberName())
        .int64(eviction.atMs())
        .text(eviction.why());
  }

  private static GroupStatus.Eviction eviction(Decoder in) {
    return new GroupStatus.Eviction(in.text(), in.text(), in.int64(), in.text());
  }
}
