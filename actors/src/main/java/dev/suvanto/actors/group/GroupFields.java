package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.routing.Fields;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The fields that petitions, words and stored events have in common. */
final class GroupFields {
  /** Users' exceptions can say anything, and a heartbeat must stay small. */
  private static final int MAX_REASON_LENGTH = 1_000;

  private GroupFields() {}

  static void member(Encoder out, MemberId member) {
    out.int32(member.session().nodeId())
        .int64(member.session().incarnation())
        .int64(member.number());
  }

  static MemberId member(Decoder in) {
    return new MemberId(new NodeSession(in.int32(), in.int64()), in.int64());
  }

  static <V> void byPartition(
      Encoder out, Map<PartitionId, V> values, BiConsumer<Encoder, V> value) {
    out.int32(values.size());
    values.forEach(
        (partition, each) -> {
          Fields.partition(out, partition);
          value.accept(out, each);
        });
  }

  static <V> Map<PartitionId, V> byPartition(Decoder in, Function<Decoder, V> value) {
    var values = new LinkedHashMap<PartitionId, V>();
    for (int left = in.count(); left > 0; left--) {
      values.put(Fields.partition(in), value.apply(in));
    }
    return values;
  }

  static void bookmark(Encoder out, Bookmark bookmark) {
    Fields.position(out, bookmark.position());
    out.text(bookmark.metadata());
  }

  static Bookmark bookmark(Decoder in) {
    return new Bookmark(Fields.position(in), in.text());
  }

  static void transactor(Encoder out, Transactor transactor) {
    out.text(transactor.transactionalId()).int64(transactor.producerId()).int32(transactor.epoch());
  }

  static Transactor transactor(Decoder in) {
    return new Transactor(in.text(), in.int64(), (short) in.int32());
  }

  static void settled(Encoder out, GroupEvent.Settled verdict) {
    out.int64(verdict.producerId()).int32(verdict.epoch());
    out.flag(verdict.commit()).int32(verdict.coordinatorEpoch());
  }

  static GroupEvent.Settled settled(String group, Decoder in) {
    return new GroupEvent.Settled(group, in.int64(), (short) in.int32(), in.flag(), in.int32());
  }

  static void task(Encoder out, TaskId task) {
    out.text(task.set()).int32(task.index());
  }

  static TaskId task(Decoder in) {
    return new TaskId(in.text(), in.int32());
  }

  static Set<TaskId> tasks(Decoder in) {
    return new LinkedHashSet<>(in.list(GroupFields::task));
  }

  static void taskSpec(Encoder out, TaskSpec spec) {
    out.list(
        spec.sets(),
        (to, set) -> to.text(set.name()).list(set.topics(), Encoder::text).int32(set.standbys()));
    out.list(spec.warm(), GroupFields::task);
  }

  static TaskSpec taskSpec(Decoder in) {
    return new TaskSpec(
        in.list(from -> new TaskSet(from.text(), from.list(Decoder::text), from.int32())),
        tasks(in));
  }

  static void activity(Encoder out, PartitionActivity activity) {
    var why = activity.trouble();
    out.constant(activity.kind()).int64(activity.offset()).int64(activity.sinceMs());
    out.text(why.length() > MAX_REASON_LENGTH ? why.substring(0, MAX_REASON_LENGTH) + "..." : why);
    time(out, activity.uncommittedSinceMs());
  }

  static PartitionActivity activity(Decoder in) {
    return new PartitionActivity(
        in.constant(PartitionActivity.Kind.class), in.int64(), in.int64(), in.text(), time(in));
  }

  static void time(Encoder out, OptionalLong atMs) {
    out.optional(atMs.stream().boxed().findAny(), Encoder::int64);
  }

  static OptionalLong time(Decoder in) {
    return in.optional(Decoder::int64).map(OptionalLong::of).orElse(OptionalLong.empty());
  }
}
