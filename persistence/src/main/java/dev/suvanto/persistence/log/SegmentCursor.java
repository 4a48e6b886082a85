package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.CorruptBatchException;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.SegmentFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a segment's batches in order and checks each. They are copied to the heap, many small ones
 * to an array, so they outlive the file and no fault of the file can harm the JVM.
 */
final class SegmentCursor implements Closeable {
  /** Small enough to stay in a processor's cache between the copy and the checksum. */
  private static final int CHUNK_BYTES = 128 << 10;

  /** From this size on a batch is read alone, so that no chunk ends in a large wasted part. */
  private static final int LONE_BATCH_BYTES = 24 << 10;

  private static final int LEAST_EXCERPT_BYTES = Envelope.BYTES + Batch.HEADER_BYTES;

  private final SegmentFile file;
  private final String location;
  private final Envelope envelope;
  private final long endPosition;
  private final long readableEnd;
  private ByteBuffer chunk = ByteBuffer.allocate(0);
  private long chunkPosition;
  private long position = SegmentFile.FIRST_EXCERPT_POSITION;
  private long nextOffset;
  private long appendMs;

  private SegmentCursor(SegmentFile file, String location, Extent extent) throws IOException {
    this.file = file;
    this.location = location;
    envelope = new Envelope(extent.name());
    endPosition = extent.endPosition();
    readableEnd = Math.min(endPosition, file.sizeBytes());
    nextOffset = extent.baseOffset();
  }

  /** Opens a cursor at the extent's first batch. */
  static SegmentCursor open(Folder folder, Extent extent) throws IOException {
    var file = openFile(folder, extent);
    try {
      return new SegmentCursor(file, folder.locateSegment(extent.name().file()), extent);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  static SegmentFile openFile(Folder folder, Extent extent) throws IOException {
    try {
      return folder.openSegment(extent.name().file());
    } catch (NoSuchFileException e) {
      throw missing(folder, extent);
    }
  }

  static DamagedLogException missing(Folder folder, Extent extent) {
    return new DamagedLogException(
        folder.locateSegment(extent.name().file()), extent.baseOffset(), "the file is missing");
  }

  /** Moves to the batch at this position, which starts at this offset or later. */
  SegmentCursor seek(long batchPosition, long offset) {
    position = batchPosition;
    nextOffset = offset;
    return this;
  }

  /** Whether the file ends before the extent does. */
  boolean isCut() {
    return readableEnd < endPosition;
  }

  /** Where the next batch lies. */
  long position() {
    return position;
  }

  /** The offset after the batch before the position. */
  long nextOffset() {
    return nextOffset;
  }

  /** When the batch last returned was appended. */
  long appendMs() {
    return appendMs;
  }

  /**
   * The next batch, or null at the end.
   *
   * @throws DamagedLogException with the cursor unmoved
   */
  @Nullable Batch next() throws IOException {
    if (position >= endPosition) {
      return null;
    }
    int length = lengthAt(load(Integer.BYTES));
    if (!isPossible(length)) {
      throw damaged("has an impossible length");
    }
    int framedBytes = SegmentFile.framedBytes(length);
    int start = load(framedBytes) + Integer.BYTES;
    if (!hasEnvelope(start)) {
      throw damaged("fails the checksum of its header");
    }
    Batch batch;
    try {
      batch = Batch.checked(chunk.array(), start + Envelope.BYTES, length - Envelope.BYTES);
    } catch (CorruptBatchException e) {
      throw damaged("fails its checksum");
    }
    appendMs = chunk.getLong(start);
    position += framedBytes;
    nextOffset = batch.nextOffset();
    return batch;
  }

  /** Moves past damage, to the next place where a batch's header is whole, or else to the end. */
  void skipDamage() throws IOException {
    int headerBytes = Integer.BYTES + LEAST_EXCERPT_BYTES;
    for (position += 4; position + headerBytes <= readableEnd; position += 4) {
      if (position + headerBytes > chunkPosition + chunk.limit()) {
        read(CHUNK_BYTES);
      }
      int at = (int) (position - chunkPosition);
      if (isPossible(lengthAt(at)) && hasEnvelope(at + Integer.BYTES)) {
        return;
      }
    }
    position = endPosition;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** Makes sure that the chunk holds these bytes from the position on, and says where. */
  private int load(int bytes) throws IOException {
    if (position + bytes > readableEnd) {
      throw damaged(isCut() ? "is cut short" : "overruns the segment");
    }
    if (position < chunkPosition || position + bytes > chunkPosition + chunk.limit()) {
      // Reading on into the next length lets the next call fetch its batch with one read.
      boolean alone = bytes == Integer.BYTES || bytes >= LONE_BATCH_BYTES;
      read(alone ? bytes + Integer.BYTES : CHUNK_BYTES);
    }
    return (int) (position - chunkPosition);
  }

  private void read(int maxBytes) throws IOException {
    chunk = ByteBuffer.wrap(file.read(position, (int) Math.min(maxBytes, readableEnd - position)));
    chunkPosition = position;
  }

  private int lengthAt(int at) {
    return Integer.reverseBytes(chunk.getInt(at));
  }

  private static boolean isPossible(int length) {
    return length >= LEAST_EXCERPT_BYTES && length <= SegmentFile.MAX_EXCERPT_BYTES;
  }

  private boolean hasEnvelope(int start) {
    return chunk.getInt(start + Long.BYTES)
        == envelope.checksum(position, chunk.getLong(start), chunk.array(), start + Envelope.BYTES);
  }

  private DamagedLogException damaged(String problem) {
    return new DamagedLogException(
        location, nextOffset, "the batch at byte " + position + " " + problem);
  }
}
