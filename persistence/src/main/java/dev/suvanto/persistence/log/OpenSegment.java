package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.storage.SegmentFile;
import dev.suvanto.persistence.storage.SegmentWriter;
import java.io.IOException;

/**
 * A segment with its file open for writing, from its creation until all of it is durable. One
 * thread appends; any may force.
 */
final class OpenSegment {
  private final LogFiles files;
  private final Segment segment;
  private final SegmentName name;
  private final SegmentWriter writer;
  private final Envelope envelope;
  private int batches;

  private long forcedPosition;
  private long markedPosition;
  private int markSlot;
  private boolean slotInUse;
  private boolean finished;

  private OpenSegment(LogFiles files, SegmentName name, long baseOffset, SegmentWriter writer) {
    this.files = files;
    this.name = name;
    this.writer = writer;
    segment = new Segment(files, Extent.empty(name, baseOffset));
    envelope = new Envelope(name);
  }

  static OpenSegment create(LogFiles files, SegmentName name, long baseOffset) throws IOException {
    var writer = files.folder().createSegment(name.file());
    try {
      for (int slot = 0; slot < DurableMark.SLOTS; slot++) {
        DurableMark.atEndOf(Extent.empty(name, baseOffset)).write(writer, name, slot);
      }
    } catch (IOException e) {
      writer.close();
      throw e;
    }
    return new OpenSegment(files, name, baseOffset, writer);
  }

  Segment segment() {
    return segment;
  }

  boolean hasRoomFor(Batch batch, long segmentBytes) {
    return batches < SegmentFile.MAX_EXCERPTS
        && segment.extent().sizeBytes() + Envelope.framedBytes(batch) <= segmentBytes;
  }

  void append(Batch batch, long firstAppendMs, long lastAppendMs) throws IOException {
    if (batch.sizeBytes() > Batch.MAX_BYTES) {
      throw new IllegalArgumentException(batch + " is over the limit of " + Batch.MAX_BYTES);
    }
    byte[] prefix = envelope.around(batch, segment.extent().endPosition(), lastAppendMs);
    writer.append(prefix, batch.array(), batch.start(), batch.sizeBytes());
    segment.add(batch, firstAppendMs, lastAppendMs);
    batches++;
  }

  void endAppends() {
    writer.endAppends();
  }

  /**
   * Makes the bytes before this position durable. Forces take turns, because the operating system
   * reports a lost write to only one of them.
   */
  synchronized void force(long position) throws IOException {
    files.requireSound();
    if (position <= forcedPosition) {
      return;
    }
    try {
      writer.force();
      if (forcedPosition == 0) {
        writer.forceName();
      }
    } catch (IOException e) {
      throw files.failed(e);
    }
    forcedPosition = position;
    if (slotInUse) {
      markSlot = (markSlot + 1) % DurableMark.SLOTS;
      slotInUse = false;
    }
  }

  /** Records that this much has been forced. */
  synchronized void mark(Extent forced) throws IOException {
    if (!finished && forced.endPosition() > markedPosition) {
      DurableMark.atEndOf(forced).write(writer, name, markSlot);
      markedPosition = forced.endPosition();
      slotInUse = true;
    }
  }

  /** Closes a segment that has stopped growing and is forced, and frees the zeros after its end. */
  synchronized void finish() throws IOException {
    if (!finished) {
      finished = true;
      try (writer) {
        writer.truncate(forcedPosition);
      }
      segment.indexStored();
    }
  }

  /** Makes the whole of a segment that no reader has yet durable, and closes it. */
  Segment complete() throws IOException {
    endAppends();
    force(segment.extent().endPosition());
    segment.unstoredIndex().store(files.folder(), segment.extent());
    mark(segment.extent());
    finish();
    return segment;
  }

  /** Closes the file without writing. A force that is under way may fail. */
  void release() {
    files.release(writer);
  }
}
