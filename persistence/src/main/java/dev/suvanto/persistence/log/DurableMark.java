package dev.suvanto.persistence.log;

import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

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
 * slot = position 8, CRC-32C of segment number and position 4, zeros 4
 * </pre>
 */
final class DurableMark {
  static final int SLOTS = 2;
  private static final int SLOT_BYTES = 16;

  private DurableMark() {}

  static void write(SegmentFile file, SegmentName name, int slot, long position)
      throws IOException {
    var bytes = ByteBuffer.allocate(SLOT_BYTES).putLong(position).putInt(checksum(name, position));
    file.write(SegmentFile.MARKS_POSITION + (long) slot * SLOT_BYTES, bytes.array());
  }

  /** The later of the slots that are whole. */
  static OptionalLong read(SegmentFile file, SegmentName name) throws IOException {
    var mark = OptionalLong.empty();
    if (file.sizeBytes() >= SegmentFile.FIRST_EXCERPT_POSITION) {
      var slots = ByteBuffer.wrap(file.read(SegmentFile.MARKS_POSITION, SLOTS * SLOT_BYTES));
      for (int at = 0; at < slots.limit(); at += SLOT_BYTES) {
        long position = slots.getLong(at);
        if (slots.getInt(at + Long.BYTES) == checksum(name, position)
            && position > mark.orElse(0)) {
          mark = OptionalLong.of(position);
        }
      }
    }
    return mark;
  }

  private static int checksum(SegmentName name, long position) {
    byte[] bytes =
        ByteBuffer.allocate(2 * Long.BYTES).putLong(name.number()).putLong(position).array();
    return Checksummed.checksum(bytes, bytes.length);
  }
}
