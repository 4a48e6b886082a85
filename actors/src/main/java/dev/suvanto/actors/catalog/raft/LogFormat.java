package dev.suvanto.actors.catalog.raft;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import io.microraft.MembershipChangeMode;
import io.microraft.RaftEndpoint;
import io.microraft.model.RaftModelFactory;
import io.microraft.model.groupop.UpdateRaftGroupMembersOp;
import io.microraft.model.impl.DefaultRaftModelFactory;
import io.microraft.model.log.BaseLogEntry;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import java.util.Collection;
import java.util.List;

/**
 * The parts of a Raft log, as they are stored and sent. A list is an int32 count and then its
 * items.
 *
 * <pre>
 * entry     int64 index | int32 term | int8 kind | operation
 *   kind 0  int32 length | bytes (none at the start of a term)
 *   kind 1  add a learner, 2 promote, 3 remove:  seat | list of seat (all) | list of seat (voters)
 * snapshot  int64 index | int32 term | int32 length | bytes | members
 * members   int64 log index | list of seat (all) | list of seat (voters)
 * seat      uuid identity | int64 number
 * </pre>
 */
final class LogFormat {
  static final RaftModelFactory MODELS = new DefaultRaftModelFactory();

  private static final List<MembershipChangeMode> MODES =
      List.of(
          MembershipChangeMode.ADD_LEARNER,
          MembershipChangeMode.ADD_OR_PROMOTE_TO_FOLLOWER,
          MembershipChangeMode.REMOVE_MEMBER);

  private LogFormat() {}

  static byte[] bytesOf(BaseLogEntry entry) {
    return (byte[]) entry.getOperation();
  }

  static void writeEntry(Encoder out, LogEntry entry) {
    out.int64(entry.getIndex()).int32(entry.getTerm());
    if (entry.getOperation() instanceof UpdateRaftGroupMembersOp change) {
      Seat.write(out.int8(1 + MODES.indexOf(change.getMode())), change.getEndpoint());
      out.list(change.getMembers(), Seat::write).list(change.getVotingMembers(), Seat::write);
    } else {
      out.int8(0).bytes(bytesOf(entry));
    }
  }

  static LogEntry readEntry(Decoder in) {
    return entry(in.int64(), in.int32(), readOperation(in));
  }

  static LogEntry entry(long index, int term, Object operation) {
    return MODELS
        .createLogEntryBuilder()
        .setIndex(index)
        .setTerm(term)
        .setOperation(operation)
        .build();
  }

  private static Object readOperation(Decoder in) {
    int kind = in.int8();
    return kind == 0 ? in.bytes() : readChange(in, MODES.get(kind - 1));
  }

  private static UpdateRaftGroupMembersOp readChange(Decoder in, MembershipChangeMode mode) {
    return MODELS
        .createUpdateRaftGroupMembersOpBuilder()
        .setMode(mode)
        .setEndpoint(Seat.read(in))
        .setMembers(readSeats(in))
        .setVotingMembers(readSeats(in))
        .build();
  }

  static void writeSnapshot(Encoder out, SnapshotChunk whole) {
    out.int64(whole.getIndex()).int32(whole.getTerm()).bytes(bytesOf(whole));
    writeMembers(out, whole.getGroupMembersView());
  }

  static SnapshotChunk readSnapshot(Decoder in) {
    return snapshot(in.int64(), in.int32(), in.bytes(), readMembers(in));
  }

  static SnapshotChunk snapshot(long index, int term, byte[] state, RaftGroupMembersView members) {
    return MODELS
        .createSnapshotChunkBuilder()
        .setIndex(index)
        .setTerm(term)
        .setOperation(state)
        .setGroupMembersView(members)
        .setSnapshotChunkIndex(0)
        .setSnapshotChunkCount(1)
        .build();
  }

  static void writeMembers(Encoder out, RaftGroupMembersView members) {
    out.int64(members.getLogIndex());
    out.list(members.getMembers(), Seat::write).list(members.getVotingMembers(), Seat::write);
  }

  static RaftGroupMembersView readMembers(Decoder in) {
    return members(in.int64(), readSeats(in), readSeats(in));
  }

  static List<RaftEndpoint> readSeats(Decoder in) {
    return in.list(Seat::read);
  }

  static RaftGroupMembersView members(
      long logIndex, Collection<RaftEndpoint> all, Collection<RaftEndpoint> voters) {
    return MODELS
        .createRaftGroupMembersViewBuilder()
        .setLogIndex(logIndex)
        .setMembers(all)
        .setVotingMembers(voters)
        .build();
  }
}
