package dev.suvanto.persistence.log;

import dev.suvanto.persistence.storage.Folder;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * What a log consists of. Replacing this file is the one step that commits a truncation, a deletion
 * or a swap.
 *
 * <pre>
 * manifest   = front, checkpoint ({@link Checksummed})
 * front      = start offset 8, history start 8, snapshot end 8, tombstone horizon 8,
 *              has an expiry 1, next tombstone expiry 8, extents of the snapshot
 * checkpoint = end offset 8, next segment number 8, last segment is open 1, extents of the tail,
 *              {@link WriterHistory}
 * extents    = count 4, each: kind 1, number 8, base offset 8, end offset 8, end position 8,
 *              latest timestamp 8, first append 8, last append 8
 * </pre>
 *
 * The halves change apart, the front on the log's thread and the checkpoint on the flushing one.
 */
record Manifest(Front front, Checkpoint checkpoint) {
  static final String FILE = "manifest";
  static final Manifest EMPTY =
      new Manifest(
          new Front(0, Long.MIN_VALUE, 0, 0, OptionalLong.empty(), List.of()),
          new Checkpoint(0, 0, false, List.of(), new WriterHistory().encode()));

  /** What retention and compaction have made of the log's old end. */
  record Front(
      long startOffset,
      long historyStartMs,
      long snapshotEndOffset,
      long tombstoneHorizon,
      OptionalLong nextTombstoneExpiryMs,
      List<Extent> snapshot) {

    /** Segments of the tail that end here or earlier are gone. */
    long tailStartOffset() {
      return Math.max(startOffset, snapshotEndOffset);
    }

    /** Without the segments, for a copy whose tail is to begin at this offset. */
    Front factsUpTo(long tailOffset) {
      return new Front(
          Math.min(startOffset, tailOffset),
          historyStartMs,
          snapshotEndOffset,
          tombstoneHorizon,
          nextTombstoneExpiryMs,
          List.of());
    }

    Front startingAt(long offset, long newHistoryStartMs) {
      var kept = endingAfter(offset, snapshot);
      return new Front(
          offset,
          Math.max(historyStartMs, newHistoryStartMs),
          snapshotEndOffset,
          tombstoneHorizon,
          kept.isEmpty() ? OptionalLong.empty() : nextTombstoneExpiryMs,
          kept);
    }
  }

  /**
   * A durable point of the tail, from which recovery scans.
   *
   * @param nextNumber a segment with a lower number that the manifest does not list is rubbish
   * @param open whether the last segment may have grown since
   */
  record Checkpoint(
      long endOffset, long nextNumber, boolean open, List<Extent> tail, ByteBuffer history) {}

  Manifest {
    var tail = endingAfter(front.tailStartOffset(), checkpoint.tail());
    checkpoint =
        new Checkpoint(
            checkpoint.endOffset(),
            checkpoint.nextNumber(),
            checkpoint.open() && !tail.isEmpty(),
            tail,
            checkpoint.history());
  }

  static Optional<Manifest> read(Folder folder) throws IOException {
    byte[] bytes = folder.read(FILE).orElse(null);
    if (bytes == null) {
      return Optional.empty();
    }
    return Optional.of(
        decode(bytes)
            .orElseThrow(
                () -> new DamagedLogException(folder.locate(FILE), 0, "it fails its checksum")));
  }

  static DamagedLogException missing(Folder folder) {
    return new DamagedLogException(folder.locate(FILE), 0, "the file is missing");
  }

  /** Empty if the bytes are damaged. */
  static Optional<Manifest> decode(byte[] bytes) {
    return Checksummed.unwrap(bytes).map(Manifest::readFrom);
  }

  private static Manifest readFrom(ByteBuffer in) {
    var front =
        new Front(
            in.getLong(), in.getLong(), in.getLong(), in.getLong(), readOptional(in), extents(in));
    var checkpoint =
        new Checkpoint(in.getLong(), in.getLong(), in.get() != 0, extents(in), in.slice());
    return new Manifest(front, checkpoint);
  }

  byte[] encode() throws IOException {
    return Checksummed.wrap(this::writeTo);
  }

  void store(Folder folder) throws IOException {
    folder.replace(FILE, encode());
  }

  /** The snapshot, then the tail. */
  List<Extent> segments() {
    return Stream.concat(front.snapshot().stream(), checkpoint.tail().stream()).toList();
  }

  private void writeTo(DataOutput out) throws IOException {
    out.writeLong(front.startOffset());
    out.writeLong(front.historyStartMs());
    out.writeLong(front.snapshotEndOffset());
    out.writeLong(front.tombstoneHorizon());
    out.writeBoolean(front.nextTombstoneExpiryMs().isPresent());
    out.writeLong(front.nextTombstoneExpiryMs().orElse(0));
    write(front.snapshot(), out);
    out.writeLong(checkpoint.endOffset());
    out.writeLong(checkpoint.nextNumber());
    out.writeBoolean(checkpoint.open());
    write(checkpoint.tail(), out);
    var history = new byte[checkpoint.history().remaining()];
    checkpoint.history().duplicate().get(history);
    out.write(history);
  }

  private static void write(List<Extent> extents, DataOutput out) throws IOException {
    out.writeInt(extents.size());
    for (var extent : extents) {
      extent.writeTo(out);
    }
  }

  private static List<Extent> extents(ByteBuffer in) {
    var extents = new ArrayList<Extent>();
    for (int left = in.getInt(); left > 0; left--) {
      extents.add(Extent.read(in));
    }
    return extents;
  }

  private static OptionalLong readOptional(ByteBuffer in) {
    boolean present = in.get() != 0;
    long value = in.getLong();
    return present ? OptionalLong.of(value) : OptionalLong.empty();
  }

  private static List<Extent> endingAfter(long offset, List<Extent> extents) {
    return extents.stream().filter(extent -> extent.endOffset() > offset).toList();
  }
}
