package dev.suvanto.actors.catalog.raft;

import dev.suvanto.persistence.storage.DiskFullException;
import io.microraft.RaftEndpoint;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.LoggerFactory;

/**
 * The catalog's files, open for writing: who this node is and, if it has a seat, its Raft log.
 * After any failure but a full disk in {@link #makeRoom}, close them and open them again.
 */
public final class RaftFiles implements Closeable {
  private static final int MIN_BYTES_WORTH_A_SNAPSHOT = 64 << 10;

  final Contents contents;
  final FileRaftStore store;
  private final MirroredFile file;
  private final long reservedBytes;

  private RaftFiles(MirroredFile file, Contents contents, long reservedBytes) {
    this.file = file;
    this.contents = contents;
    this.reservedBytes = reservedBytes;
    store = new FileRaftStore(file, contents);
  }

  /** Begins a new run, which is stored with the next write. */
  public static RaftFiles open(StoredLog stored, UUID identityIfNew, long reservedBytes)
      throws IOException {
    var weakness = stored.weakness();
    if (weakness.isPresent()) {
      LoggerFactory.getLogger(RaftFiles.class).warn("{} It is being rewritten.", weakness.get());
    }
    var contents = stored.contents().orElseGet(() -> new Contents(identityIfNew));
    contents.run++;
    return new RaftFiles(stored.openFile(), contents, reservedBytes);
  }

  /** The same for as long as the files last. */
  public UUID identity() {
    return contents.self.identity();
  }

  /** Higher than in any earlier run that wrote. The first is 1. */
  public long run() {
    return contents.run;
  }

  public Standing standing() {
    return contents.standing;
  }

  /** Durable when it returns, with all else that was unwritten. */
  public void record(Standing standing) throws IOException {
    contents.standing = standing;
    store.changed();
    store.flush();
  }

  public Optional<Seat> seat() {
    return contents.seated ? Optional.of(contents.self) : Optional.empty();
  }

  /** Whether this seat is this node's, and later than any that it has had. */
  public boolean isOffered(Seat seat) {
    return seat.identity().equals(identity()) && seat.number() > contents.self.number();
  }

  /** Becomes the only voter of a new group, unless it is one. It is stored with the next write. */
  public void found() {
    if (!contents.seated) {
      var first = new Seat(identity(), 0);
      sit(first, first);
      contents.voting = true;
    }
  }

  /** Likewise, for a group that others will join. */
  public void foundCluster() {
    found();
    contents.alignSnapshot(Voter.SNAPSHOT_EVERY);
  }

  /** Durably becomes the only voter of a new group, which starts from this state. */
  public void foundOn(byte[] snapshot) throws IOException {
    found();
    List<RaftEndpoint> self = List.of(contents.self);
    contents.term = 1;
    contents.snapshot = LogFormat.snapshot(1, 1, snapshot, LogFormat.members(0, self, self));
    record(contents.standing);
  }

  /** Becomes a learner with an empty log. It is stored with the next write. */
  public void sit(Seat seat, Seat founder) {
    contents.vacate();
    contents.self = seat;
    contents.founder = founder;
    contents.seated = true;
    store.changed();
  }

  /** Gives up the seat and its log for good. */
  public void vacate() throws IOException {
    contents.vacate();
    record(contents.standing);
  }

  /**
   * Makes room for this many more bytes, besides the reserve, unless the disk is full.
   *
   * @return whether there is that room
   */
  public boolean makeRoom(long bytes) throws IOException {
    try {
      file.reserve(file.usedBytes() + bytes + reservedBytes);
      return true;
    } catch (DiskFullException e) {
      return false;
    }
  }

  /** Whether the entries outweigh the snapshot, or have eaten into the reserve. */
  boolean needSnapshot() {
    long snapshotBytes =
        contents.snapshot == null ? 0 : LogFormat.bytesOf(contents.snapshot).length;
    long entryBytes = file.usedBytes() - snapshotBytes;
    return entryBytes > Math.max(snapshotBytes, MIN_BYTES_WORTH_A_SNAPSHOT)
        || file.freeBytes() < reservedBytes / 2;
  }

  /** Writes nothing, since all that was applied or sent is durable. */
  @Override
  public void close() throws IOException {
    file.close();
  }
}
