package dev.suvanto.persistence.log;

import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Optional;

/**
 * How far a segment is known to have been forced. A bad batch before the mark is damage; one after
 * it is a write that never finished.
 *
 * <p>The mark is written after each force and before the acknowledgement, and reaches the disk with
 * the next force or the operating system's own write-back. It lies in the page that Chronicle
 * dirties with every append, so it costs the disk nothing. Two slots take turns, so that a torn
 * write leaves the older mark.
 *
 * <pre>
 * slot = position 8, offset 8, CRC-32C of the segment's number and those two 4, zeros 12
 * </pre>
 */
record DurableMark(long position, long offset) {
  static final int SLOTS = 2;
  private static final int SLOT_BYTES = 32;

  static DurableMark atEndOf(Extent extent) {
    return new DurableMark(extent.endPosition(), extent.endOffset());
  }

  void write(SegmentFile file, SegmentName name, int slot) throws IOException {
    var bytes =
        ByteBuffer.allocate(SLOT_BYTES).putLong(position).putLong(offset).putInt(checksum(name));
    file.write(SegmentFile.MARKS_POSITION + (long) slot * SLOT_BYTES, bytes.array());
  }

  /** The later of the slots that are whole. */
  static Optional<DurableMark> read(SegmentFile file, SegmentName name) throws IOException {
    var whole = new ArrayList<DurableMark>();
    if (file.sizeBytes() >= SegmentFile.FIRST_EXCERPT_POSITION) {
      var slots = ByteBuffer.wrap(file.read(SegmentFile.MARKS_POSITION, SLOTS * SLOT_BYTES));
      for (int slot = 0; slot < SLOTS; slot++) {
        var mark = new DurableMark(slots.position(slot * SLOT_BYTES).getLong(), slots.getLong());
        if (slots.getInt() == mark.checksum(name)) {
          whole.add(mark);
        }
      }
    }
    return whole.stream().max(Comparator.comparingLong(DurableMark::position));
  }

  private int checksum(SegmentName name) {
    var bytes = ByteBuffer.allocate(3 * Long.BYTES);
    bytes.putLong(name.number()).putLong(position).putLong(offset);
    return Checksummed.checksum(bytes.array(), bytes.limit());
  }
}
