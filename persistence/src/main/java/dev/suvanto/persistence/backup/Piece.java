package dev.suvanto.persistence.backup;

import dev.suvanto.persistence.batch.Batch;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Locale;
import java.util.zip.CRC32C;

/**
 * A file with all the batches that one log had in a range of offsets. It never changes, and later
 * backups share it.
 *
 * <pre>
 * file    frames, one after another
 * frame   CRC-32C of the rest 4, length of the batch 4, first append of its segment 8, append 8,
 *         batch in Kafka's v2 format
 * </pre>
 *
 * @param backup the number of the backup that wrote it
 * @param toOffset where its last batch ends
 * @param digest the CRC-32C of its frames' checksums, which ties the file to this description
 * @param lastMark the {@link #markOf} its last batch
 */
public record Piece(
    int backup,
    int serial,
    long fromOffset,
    long toOffset,
    long sizeBytes,
    int digest,
    int lastMark) {
  static final String SUFFIX = ".piece";
  static final int FRAME_HEADER_BYTES = 24;

  /** Tells batches apart by their headers, which hold offset, leader epoch and checksum. */
  public static int markOf(Batch batch) {
    var crc = new CRC32C();
    crc.update(batch.array(), batch.start(), Batch.HEADER_BYTES);
    return (int) crc.getValue();
  }

  static int checksum(byte[] frameHeader, byte[] array, int start, int length) {
    var crc = new CRC32C();
    crc.update(frameHeader, Integer.BYTES, FRAME_HEADER_BYTES - Integer.BYTES);
    crc.update(array, start, length);
    return (int) crc.getValue();
  }

  static String file(int backup, int serial) {
    return String.format(Locale.ROOT, "%010d-%010d%s", backup, serial, SUFFIX);
  }

  static Piece read(DataInput in) throws IOException {
    return new Piece(
        in.readInt(),
        in.readInt(),
        in.readLong(),
        in.readLong(),
        in.readLong(),
        in.readInt(),
        in.readInt());
  }

  void writeTo(DataOutput out) throws IOException {
    out.writeInt(backup);
    out.writeInt(serial);
    out.writeLong(fromOffset);
    out.writeLong(toOffset);
    out.writeLong(sizeBytes);
    out.writeInt(digest);
    out.writeInt(lastMark);
  }

  public String file() {
    return file(backup, serial);
  }
}
