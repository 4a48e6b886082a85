package dev.suvanto.actors.catalog.raft;

import static dev.suvanto.actors.catalog.raft.LogFormat.MODELS;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import io.microraft.RaftEndpoint;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.log.SnapshotEntry;
import io.microraft.persistence.RestoredRaftState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All that the catalog's files keep, and its bytes. See {@link LogFormat} for the parts.
 *
 * <pre>
 * checkpoint  seat (its last; number -1 if it never had one) | flag seated | flag voting
 *             int64 run | standing | seat (the founder's) | int32 term | flag, seat voted for
 *             flag, snapshot | list of entry
 * append      list of entry
 * standing    flag clustered | flag, uuid cluster | int32 node | int64 clean incarnation
 *             list of (uuid identity | text host | int32 port)
 * </pre>
 */
final class Contents {
  Seat self;
  boolean seated;
  boolean voting;
  long run;
  Standing standing = Standing.ALONE;
  Seat founder;
  int term;
  @Nullable RaftEndpoint votedFor;
  @Nullable SnapshotChunk snapshot;

  /** Those after the snapshot. */
  final List<LogEntry> entries = new ArrayList<>();

  /** A node that has no part in any group yet. */
  Contents(UUID identity) {
    this(new Seat(identity, -1));
  }

  private Contents(Seat self) {
    this.self = self;
    founder = self;
  }

  /** Reads a checkpoint and the appends after it. */
  static Contents decode(List<byte[]> payloads) {
    var in = new Decoder(payloads.get(0));
    var contents = new Contents(Seat.read(in));
    contents.seated = in.flag();
    contents.voting = in.flag();
    contents.run = in.int64();
    contents.standing = Standing.read(in);
    contents.founder = Seat.read(in);
    contents.term = in.int32();
    contents.votedFor = in.optional(Seat::read).orElse(null);
    contents.snapshot = in.optional(LogFormat::readSnapshot).orElse(null);
    contents.entries.addAll(in.list(LogFormat::readEntry));
    for (var append : payloads.subList(1, payloads.size())) {
      contents.entries.addAll(new Decoder(append).list(LogFormat::readEntry));
    }
    return contents;
  }

  byte[] checkpoint() {
    var out = new Encoder();
    Seat.write(out, self);
    standing.write(out.flag(seated).flag(voting).int64(run));
    Seat.write(out, founder);
    out.int32(term).optional(Optional.ofNullable(votedFor), Seat::write);
    out.optional(Optional.ofNullable(snapshot), LogFormat::writeSnapshot);
    return out.list(entries, LogFormat::writeEntry).toBytes();
  }

  /** The newest {@code count} entries. */
  byte[] append(int count) {
    var newest = entries.subList(entries.size() - count, entries.size());
    return new Encoder().list(newest, LogFormat::writeEntry).toBytes();
  }

  long lastIndex() {
    if (!entries.isEmpty()) {
      return entries.get(entries.size() - 1).getIndex();
    }
    return snapshot == null ? 0 : snapshot.getIndex();
  }

  /** Renumbers a log that nobody else has seen, so that its snapshot is at a multiple. */
  void alignSnapshot(int multiple) {
    if (snapshot == null) {
      return;
    }
    long shift = Math.floorMod(-snapshot.getIndex(), multiple);
    snapshot =
        LogFormat.snapshot(
            snapshot.getIndex() + shift,
            snapshot.getTerm(),
            LogFormat.bytesOf(snapshot),
            snapshot.getGroupMembersView());
    entries.replaceAll(
        entry -> LogFormat.entry(entry.getIndex() + shift, entry.getTerm(), entry.getOperation()));
  }

  /** Forgets all that Raft kept. */
  void vacate() {
    seated = false;
    voting = false;
    term = 0;
    votedFor = null;
    snapshot = null;
    entries.clear();
  }

  RestoredRaftState restored() {
    return new RestoredRaftState(
        MODELS
            .createRaftEndpointPersistentStateBuilder()
            .setLocalEndpoint(self)
            .setVoting(voting)
            .build(),
        LogFormat.members(0, List.of(founder), List.of(founder)),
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
}
