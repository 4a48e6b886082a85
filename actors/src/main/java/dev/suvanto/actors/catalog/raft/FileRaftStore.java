package dev.suvanto.actors.catalog.raft;

import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.persistence.RaftEndpointPersistentState;
import io.microraft.model.persistence.RaftTermPersistentState;
import io.microraft.persistence.RaftStore;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * MicroRaft's store. New entries are appended; any other change is rare, and takes a checkpoint.
 *
 * <p>Only {@link #flush} writes, which makes a whole start one checkpoint. That is safe because an
 * entry is applied only after a flush, and the voter flushes before it sends any message.
 */
final class FileRaftStore implements RaftStore {
  private final MirroredFile file;
  private final Contents contents;
  private boolean checkpointDue = true;
  private int unflushedEntries;
  private @Nullable IOException failure;

  FileRaftStore(MirroredFile file, Contents contents) {
    this.file = file;
    this.contents = contents;
  }

  @Override
  public void persistAndFlushLocalEndpoint(RaftEndpointPersistentState local) {
    contents.voting = local.isVoting();
    checkpointDue = true;
  }

  @Override
  public void persistAndFlushInitialGroupMembers(RaftGroupMembersView founders) {
    // The founder was stored with the seat.
  }

  @Override
  public void persistAndFlushTerm(RaftTermPersistentState term) {
    contents.term = term.getTerm();
    contents.votedFor = term.getVotedFor();
    checkpointDue = true;
  }

  @Override
  public void persistLogEntries(List<LogEntry> entries) {
    contents.entries.addAll(entries);
    unflushedEntries += entries.size();
  }

  @Override
  public void persistSnapshotChunk(SnapshotChunk whole) {
    contents.snapshot = whole;
    contents.entries.removeIf(entry -> entry.getIndex() <= whole.getIndex());
    checkpointDue = true;
  }

  @Override
  public void truncateLogEntriesFrom(long index) {
    contents.entries.removeIf(entry -> entry.getIndex() >= index);
    checkpointDue = true;
  }

  @Override
  public void truncateLogEntriesUntil(long index) {
    // They went with the snapshot that covers them.
  }

  @Override
  public void deleteSnapshotChunks(long index, int chunkCount) {
    // This is for snapshots that were left incomplete, and ours are a single chunk.
  }

  @Override
  public void flush() throws IOException {
    if (failure != null) {
      throw failure;
    }
    try {
      if (checkpointDue) {
        file.checkpoint(contents.checkpoint());
      } else if (unflushedEntries > 0) {
        file.append(contents.append(unflushedEntries));
      }
    } catch (IOException e) {
      failure = e;
      throw e;
    }
    checkpointDue = false;
    unflushedEntries = 0;
  }

  /** The contents were changed other than by MicroRaft. */
  void changed() {
    checkpointDue = true;
  }

  /** Why a flush failed. MicroRaft ends its node then, and does not pass the cause on. */
  @Nullable IOException failure() {
    return failure;
  }
}
