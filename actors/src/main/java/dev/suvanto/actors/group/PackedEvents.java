package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.classic.ClassicWire;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.routing.Fields;
import java.io.DataInput;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;

/**
 * The bodies of the events whose fields also travel between nodes, and so are written as an {@link
 * Encoder} writes them. A string is its length in 32 bits and then UTF-8; {@code x*} is a 32-bit
 * count and then that many.
 *
 * <pre>
 * 11 Bookmarked  bookmark*
 * 12 Staged      transactor  bookmark*
 * 13 Settled     producerId:i64  epoch:i32  commit:u8  coordinatorEpoch:i32
 * 14 Unstaged    transactor  partition*
 * 15 Tasked      member  (name:string  topic:string*  standbys:i32)*  task*
 * 16 StandingBy  member  task*
 * 17 Forgotten   partition*
 * 18 Classic     as {@link ClassicWire} has it
 *
 * partition  = topicId:u128  topic:string  index:i32
 * bookmark   = partition  offset:i64  leaderEpoch:i32  metadata:string
 * transactor = transactionalId:string  producerId:i64  epoch:i32
 * task       = set:string  index:i32
 * </pre>
 */
final class PackedEvents {
  private static final int BOOKMARKED = 11;
  private static final int STAGED = 12;
  private static final int SETTLED = 13;
  private static final int UNSTAGED = 14;
  private static final int TASKED = 15;
  private static final int STANDING_BY = 16;
  private static final int FORGOTTEN = 17;
  private static final int CLASSIC = 18;

  private PackedEvents() {}

  /** Gives the event's type. */
  static int write(GroupEvent event, Encoder out) {
    if (event instanceof GroupEvent.Bookmarked bookmarked) {
      GroupFields.byPartition(out, bookmarked.bookmarks(), GroupFields::bookmark);
      return BOOKMARKED;
    } else if (event instanceof GroupEvent.Staged staged) {
      GroupFields.transactor(out, staged.transactor());
      GroupFields.byPartition(out, staged.bookmarks(), GroupFields::bookmark);
      return STAGED;
    } else if (event instanceof GroupEvent.Settled settled) {
      GroupFields.settled(out, settled);
      return SETTLED;
    } else if (event instanceof GroupEvent.Unstaged unstaged) {
      GroupFields.transactor(out, unstaged.transactor());
      out.list(unstaged.partitions(), Fields::partition);
      return UNSTAGED;
    } else if (event instanceof GroupEvent.Tasked tasked) {
      GroupFields.member(out, tasked.member());
      GroupFields.taskSpec(out, tasked.tasks());
      return TASKED;
    } else if (event instanceof GroupEvent.Forgotten forgotten) {
      out.list(forgotten.partitions(), Fields::partition);
      return FORGOTTEN;
    } else if (event instanceof GroupEvent.Classic classic) {
      ClassicWire.event(out, classic.event());
      return CLASSIC;
    }
    var standingBy = (GroupEvent.StandingBy) event;
    GroupFields.member(out, standingBy.member());
    out.list(standingBy.tasks(), GroupFields::task);
    return STANDING_BY;
  }

  static GroupEvent read(int type, String group, DataInput from) throws IOException {
    Function<Decoder, GroupEvent> body =
        switch (type) {
          case BOOKMARKED -> in -> new GroupEvent.Bookmarked(group, bookmarks(in));
          case STAGED ->
              in -> new GroupEvent.Staged(group, GroupFields.transactor(in), bookmarks(in));
          case SETTLED -> in -> GroupFields.settled(group, in);
          case UNSTAGED ->
              in ->
                  new GroupEvent.Unstaged(
                      group, GroupFields.transactor(in), in.list(Fields::partition));
          case TASKED ->
              in -> new GroupEvent.Tasked(group, GroupFields.member(in), GroupFields.taskSpec(in));
          case STANDING_BY ->
              in -> new GroupEvent.StandingBy(group, GroupFields.member(in), GroupFields.tasks(in));
          case FORGOTTEN -> in -> new GroupEvent.Forgotten(group, in.list(Fields::partition));
          case CLASSIC -> in -> new GroupEvent.Classic(group, ClassicWire.event(in));
          default -> throw new IOException("a group event is of the unknown type " + type);
        };
    var bytes = new byte[from.readInt()];
    from.readFully(bytes);
    return body.apply(new Decoder(bytes));
  }

  private static Map<PartitionId, Bookmark> bookmarks(Decoder in) {
    return GroupFields.byPartition(in, GroupFields::bookmark);
  }
}
