package dev.suvanto.actors.catalog.raft;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import io.microraft.RaftEndpoint;
import io.microraft.model.RaftModelFactory;
import io.microraft.model.impl.DefaultRaftModelFactory;
import io.microraft.model.log.BaseLogEntry;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.log.SnapshotEntry;
import io.microraft.persistence.RestoredRaftState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All that Raft keeps, and its bytes. A list is an int32 count and then its items.
 *
 * <pre>
 * checkpoint  uuid identity | flag voting | int64 run | members (the founders)
 *             int32 term | flag, uuid voted for | flag, snapshot | entries
 * append      entries
 * members     int64 log index | list of uuid (all) | list of uuid (voters)
 * snapshot    entry | members
 * entries     list of entry
 * entry       int64 index | int32 term | int32 length | bytes
 * </pre>
 */
final class Contents {
  static final RaftModelFactory MODELS = new DefaultRaftModelFactory();

  final Endpoint self;
  boolean voting = true;
  long run;
  RaftGroupMembersView founders;
  int term;
  @Nullable RaftEndpoint votedFor;
  @Nullable SnapshotChunk snapshot;

  /** Those after the snapshot. */
  final List<LogEntry> entries = new ArrayList<>();

  /** A new group with this node as its only member. */
  Contents(UUID identity) {
    self = new Endpoint(identity);
    founders = members(0, List.of(self), List.of(self));
  }

  /** Reads a checkpoint and the appends after it. */
  static Contents decode(List<byte[]> payloads) {
    var in = new Decoder(payloads.get(0));
    var contents = new Contents(in.uuid());
    contents.voting = in.flag();
    contents.run = in.int64();
    contents.founders = readMembers(in);
    contents.term = in.int32();
    contents.votedFor = in.flag() ? readEndpoint(in) : null;
    contents.snapshot = in.flag() ? readSnapshot(in) : null;
    contents.entries.addAll(in.list(Contents::readEntry));
    for (var append : payloads.subList(1, payloads.size())) {
      contents.entries.addAll(new Decoder(append).list(Contents::readEntry));
    }
    return contents;
  }

  byte[] checkpoint() {
    var out = new Encoder().uuid(self.identity()).flag(voting).int64(run);
    writeMembers(out, founders);
    out.int32(term).flag(votedFor != null);
    if (votedFor != null) {
      writeEndpoint(out, votedFor);
    }
    out.flag(snapshot != null);
    if (snapshot != null) {
      writeEntry(out, snapshot);
      writeMembers(out, snapshot.getGroupMembersView());
    }
    return writeEntries(out, entries);
  }

  /** The newest {@code count} entries. */
  byte[] append(int count) {
    return writeEntries(new Encoder(), entries.subList(entries.size() - count, entries.size()));
  }

  static byte[] bytesOf(BaseLogEntry entry) {
    return (byte[]) entry.getOperation();
  }

  RestoredRaftState restored() {
    return new RestoredRaftState(
        MODELS
            .createRaftEndpointPersistentStateBuilder()
            .setLocalEndpoint(self)
            .setVoting(voting)
            .build(),
        founders,
        MODELS.createRaftTermPersistentStateBuilder().setTerm(term).setVotedFor(votedFor).build(),
        snapshot == null ? null : whole(snapshot),
        List.copyOf(entries));
  }

  private static SnapshotEntry whole(SnapshotChunk only) {
    return MODELS
        .createSnapshotEntryBuilder()
        .setIndex(only.getIndex())
        .setTerm(only.getTerm())
        .setGroupMembersView(only.getGroupMembersView())
        .setSnapshotChunks(List.of(only))
        .build();
  }

  private static byte[] writeEntries(Encoder out, List<LogEntry> entries) {
    out.int32(entries.size());
    for (var entry : entries) {
      writeEntry(out, entry);
    }
    return out.toBytes();
  }

  private static void writeEntry(Encoder out, BaseLogEntry entry) {
    out.int64(entry.getIndex()).int32(entry.getTerm()).bytes(bytesOf(entry));
  }

  private static LogEntry readEntry(Decoder in) {
    return MODELS
        .createLogEntryBuilder()
        .setIndex(in.int64())
        .setTerm(in.int32())
        .setOperation(in.bytes())
        .build();
  }

  private static SnapshotChunk readSnapshot(Decoder in) {
    return MODELS
        .createSnapshotChunkBuilder()
        .setIndex(in.int64())
        .setTerm(in.int32())
        .setOperation(in.bytes())
        .setGroupMembersView(readMembers(in))
        .setSnapshotChunkIndex(0)
        .setSnapshotChunkCount(1)
        .build();
  }

  private static void writeMembers(Encoder out, RaftGroupMembersView members) {
    out.int64(members.getLogIndex());
    for (var endpoints : List.of(members.getMembers(), members.getVotingMembers())) {
      out.int32(endpoints.size());
      for (var endpoint : endpoints) {
        writeEndpoint(out, endpoint);
      }
    }
  }

  private static RaftGroupMembersView readMembers(Decoder in) {
    return members(in.int64(), in.list(Contents::readEndpoint), in.list(Contents::readEndpoint));
  }

  private static RaftGroupMembersView members(
      long logIndex, Collection<RaftEndpoint> all, Collection<RaftEndpoint> voters) {
    return MODELS
        .createRaftGroupMembersViewBuilder()
        .setLogIndex(logIndex)
        .setMembers(all)
        .setVotingMembers(voters)
        .build();
  }

  private static void writeEndpoint(Encoder out, RaftEndpoint endpoint) {
    out.uuid((UUID) endpoint.getId());
  }

  private static RaftEndpoint readEndpoint(Decoder in) {
    return new Endpoint(in.uuid());
  }
}
